import pytest
from rich.cells import cell_len

from tictac import (
    Action,
    Board,
    Card,
    Grid,
    Map,
    Pick,
    Piece,
    Place,
    Pos,
    Score,
    Table,
    Team,
    Text,
    Tile,
    View,
    Zone,
    depending,
)
from tictac.drawing.prompts import move_lines
from tictac.drawing.telnet import draw

NAMES = {0: "ana", 1: "bob"}


def test_a_numbered_board_has_its_key_beside_it_and_a_legend_below():
    pieces = [Piece("a", Pos(3, 0), "X", 0), Piece("b", Pos(0, 1), "X", 0)]
    view = View(board=Board(4, 2, first_number=7), pieces=pieces, caption="Round 2")
    assert draw(view, NAMES) == [
        ". . . X      7  8  9 10",
        "X . . .     11 12 13 14",
        "X ana",
        "Round 2",
    ]


def test_terrain_is_drawn_without_gaps_under_the_pieces():
    board = Board(3, 2, terrain=["*.*", "..*"], tiles={".": Tile(" ")})
    view = View(board=board, pieces=[Piece("g", Pos(0, 1), "G", label="gold")])
    assert draw(view, NAMES) == ["* *", "G *", "G gold"]


def test_pieces_off_the_board_are_left_out():
    pieces = [Piece("a", Pos(-1, 0), "X"), Piece("b", Pos(0, 1), "O")]
    assert draw(View(board=Board(2, 1), pieces=pieces), NAMES) == [". ."]


def test_a_game_without_a_board_shows_its_text_and_cards():
    zones = [Zone("hand", [Card("K♠"), Card()], seat=1), Zone("pile")]
    lines = draw(View(text="one\ntwo", zones=zones), NAMES)
    assert lines == ["one", "two", "bob: hand  [K♠] [?]", "pile  -"]


def test_named_columns_and_rows_are_written_along_the_edges():
    board = Board(2, 2, col_names=["a", "b"], row_names=["10", "9"])
    assert draw(View(board=board), NAMES) == ["10  . .", " 9  . .", "    a b"]


def test_a_thick_pile_is_counted():
    assert draw(View(zones=[Zone("stock", [Card()] * 30)]), NAMES) == ["stock  [?] x 30"]


def test_boards_lie_side_by_side_while_they_fit():
    def grid(name, cols):
        return Grid(name, Board(cols, 1), [Piece("s", Pos(0, 0), "S", 0, label="ship")])

    assert draw(View(boards=[grid("海", 2), grid("two", 2), grid("wide", 35)]), NAMES) == [
        "海      two",
        "S .     S .",
        "wide",
        "S" + " ." * 34,
        "S ship",
    ]


def test_a_map_can_take_the_place_of_the_board():
    town = Map("Town", [Place("a", 0, 0)], replaces_board=True)
    view = View(board=Board(1, 1), pieces=[Piece("p", Pos(0, 0), "P", 0)], boards=[town])
    assert draw(view, NAMES) == ["Town", "(a)"]


def test_pieces_span_stack_and_carry_a_count():
    pieces = [
        Piece("long", Pos(0, 0), "L", span=[Pos(1, 0), Pos(9, 9)]),
        Piece("under", Pos(0, 1), "u"),
        Piece("over", Pos(0, 1), "王"),
        Piece("many", Pos(1, 1), "m", count=3),
    ]
    view = View(board=Board(2, 2, col_names="ab", row_names="12"), pieces=pieces)
    assert draw(view, NAMES) == ["1   L  L", "2  王 m3", "    a  b", "On a2: u 王"]


def test_text_stands_in_for_pictures():
    board = Board(2, 1, terrain=["tt"], tiles={"t": Tile(label="wood", picture="t.png")})
    pieces = [Piece("k", Pos(0, 0), "", label="King", picture="k.png")]
    cards = [Card(picture="deck/moon.png"), Card(text="Sun", picture="s.png"), Card.die(5)]
    assert draw(View(board=board, pieces=pieces, zones=[Zone("row", cards)]), NAMES) == [
        "Kw",
        "row  [moon] [Sun] [5]",
        "K King   w wood",
    ]


def test_each_layout_of_a_zone():
    queen, ten = Card.standard("QH"), Card.standard("10S", seat=1)
    words = [Card("灯台", text="lit", faded=True), Card("b"), Card("c")]
    zones = [
        Zone("pile", [Card(), queen], layout="pile"),
        Zone("trick", [ten, Card("2", text="reed")], layout="row"),
        Zone("hand", [queen, Card.standard("2C")], 0),
        Zone("grid", words, layout="grid", cols=2),
    ]
    assert draw(View(zones=zones), NAMES, typed={"2C"}) == [
        "pile  [Q♥] x 2",
        "trick  [10♠] [2 reed]",
        "        bob",
        "ana: hand  [Q♥] [2♣]",
        "                 2C",
        "grid",
        "(灯台) [b]",
        " lit",
        "[c]",
    ]


def test_a_card_carries_a_count():
    cards = [Card(count=3), Card("oak", count=12)]
    zones = [Zone("goods", cards), Zone("heap", cards, layout="pile")]
    assert draw(View(zones=zones), NAMES) == ["goods  [? x3] [oak x12]", "heap  [oak x12] x 15"]


def test_scores_teams_tables_and_the_end_of_the_log():
    view = View(
        scores=[Score("Gold", 12, 0), Score("Gold", 3, 1), Score("Round", "2 of 5")],
        tables=[Table("Prices", ["Good", "Cost"], [["茶", 5], ["salt", 10]])],
        log=list("abcde"),
        caption="e",
    )
    assert draw(view, NAMES, [Team("Red", [0]), Team("Blue", [1])], {0: "spy", 1: "Blue spy"}) == [
        "               Gold     Prices",
        "ana  Red spy     12     Good  Cost",
        "bob  Blue spy     3     茶       5",
        "Round: 2 of 5           salt    10",
        *("> b", "> c", "> d", "> e"),
    ]


@pytest.mark.parametrize(
    "text", ["\x1b[2J\r\nOK 1\u202e", "長" * 90, "many words " * 20], ids=range(3)
)
def test_hostile_and_long_text_is_escaped_and_fits(text):
    cards = [Card(text, text=text, id=text, seat=0)] * 3
    view = View(
        boards=[Grid(text, Board(1, 1), [Piece("p", Pos(0, 0), text[0], 0, label=text)])],
        zones=[Zone(text, cards, 0, layout) for layout in ("hand", "pile", "row", "grid")],
        scores=[Score(text, text), Score(text, text, 0), Score("n", 1, 0)],
        tables=[Table(text, [text], [[text, text, 1], []])],
        log=[text],
        caption=text + ".",
    )
    blanks = {"it": Pick([text], names={text: text}, label=text)}
    lines = draw(view, NAMES, [Team(text, [0])], {0: text}, {text})
    lines += move_lines([Action("go {it}", text, blanks=blanks)], board_shows_moves=False)
    assert all(line.isprintable() and cell_len(line) <= 77 for line in lines)


def test_the_main_move_comes_first_and_each_blank_says_what_it_takes():
    to = depending("army", {"a": Pick(["x", "y"], names={"x": "Exeter"}), "b": Pick(["z"])})
    actions = [
        Action("wait"),
        Action("sell {goods}", blanks={"goods": Pick.amounts({"tea": 2, "salt": 1})}),
        Action("say {text}", blanks={"text": Text()}),
        Action("send {army} {to}", "March", blanks={"army": Pick("ab"), "to": to}, main=True),
    ]
    assert move_lines(actions, board_shows_moves=True) == [
        "You can play:",
        "  send ARMY TO   (March)",
        "    ARMY: one of a, b",
        "    TO: depends on ARMY. For a: one of x (Exeter), y",
        "    Such as: send a x",
        "  sell GOODS",
        "    GOODS: 1 to 3 in all (at most 2 tea, 1 salt)",
        "    Such as: sell tea:1",
        "  say TEXT",
        "    TEXT: text of your own",
        "  wait",
    ]


def test_a_long_list_keeps_the_moves_that_the_table_does_not_show():
    actions = [*(Action(f"c{n}", piece=f"c{n}") for n in range(30)), Action("stop")]
    assert move_lines(actions, board_shows_moves=False)[0].startswith("You can play: stop, c0,")
