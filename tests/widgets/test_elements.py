import re

from msgspec.structs import replace
from rich.cells import cell_len

from tests.widgets.support import BASE, TableApp, click_on, sees, showing, shown
from tictac import (
    Action,
    Board,
    Card,
    Grid,
    Link,
    Map,
    Marker,
    Number,
    Pick,
    Piece,
    Place,
    Pos,
    Score,
    Table,
    Team,
    Text,
    Tile,
    Zone,
)
from tictac.client import Clock
from tictac.widgets.boards import MapView

TOWNS = Map(
    "Towns",
    [Place("ash", 0, 0), Place("elm", 2, 0), Place("oak", 1, 1)],
    [Link("ash", "elm", "road"), Link("elm", "oak", "ferry", 1)],
    [Marker("cart", "oak", "C", 0)],
)


def screen(app):
    return "\n".join(shown(app))


def ground(app, text):
    y, line = next((y, line) for y, line in enumerate(shown(app)) if text in line)
    return app.screen.get_style_at(cell_len(line[: line.index(text)]), y).bgcolor.name


async def test_places_links_and_markers_are_played_by_mouse_and_by_keys():
    actions = [
        Action("go ash", place="ash"),
        Action("buy", place="road"),
        Action("sell", piece="cart"),
    ]
    async with showing(replace(BASE, boards=[TOWNS], actions=actions)) as (app, pilot):
        towns = app.query_one(MapView)
        assert ground(app, "road") != ground(app, "ferry")
        await pilot.press("enter", "right", "enter", "down", "enter")
        for thing in ("elm", "ferry", "oak", "road", "cart"):
            await pilot.click(towns, towns.offset_of(thing))
        assert app.played == ["go ash", "buy", "sell", "buy", "sell"]
        assert not app.table.moves.display


async def test_a_map_replaces_the_board_and_a_list_replaces_a_picture_that_can_not_be_read():
    heap = Map(
        "Heap", [Place("a", 0, 0), Place("b", 0, 0)], [Link("a", "b", "ab")], replaces_board=True
    )
    state = replace(BASE, board=Board(2, 2), boards=[heap], actions=[Action("buy", place="ab")])
    async with showing(state) as (app, pilot):
        await click_on(pilot, "to b (ab)")
        assert (app.played, app.table.board.display) == (["buy"], False)


async def test_pieces_and_cells_of_the_main_board_fill_blanks_and_words_are_in_the_form():
    pieces = [Piece("ship", Pos(0, 0), "S", span=[Pos(1, 0)]), Piece("raft", Pos(2, 2), "R")]
    blanks = {
        "boat": Pick(["ship", "raft"]),
        "to": Pick(["5", "6", "port"], 2),
        "men": Number(1, 99),
    }
    state = replace(
        BASE,
        board=Board(3, 3, first_number=1),
        pieces={it.id: it for it in pieces},
        actions=[Action("wait", keys=["w"]), Action("sail {boat} {to} {men}", blanks=blanks)],
    )
    async with showing(state) as (app, pilot):
        board = app.table.board
        await click_on(pilot, "sail BOAT TO MEN…")
        await pilot.press("w", "escape")  # The game's keys rest while a form is being filled.
        await click_on(pilot, "sail BOAT TO MEN…")
        for cell in ((1, 0), (0, 2), (2, 1)):
            await pilot.click(board, board.offset_of(cell))
        await click_on(pilot, "port")
        await pilot.press("backspace", "backspace", "enter", "x", "4", "1", "up", "enter")
        assert app.played == ["sail ship 6 port 42"]
        assert app.table.refuse("sail ship 6 port 42", "Too many men.")
        for text in ("Too many men.", "Boat  ship", "To  6, port", "Men  42"):
            await sees(app, text)


async def test_pieces_span_stack_and_count_on_terrain_that_changes():
    pieces = [
        Piece("long", Pos(0, 0), "L", span=[Pos(1, 0)], shape="disc"),
        Piece("under", Pos(0, 1), "u"),
        Piece("over", Pos(0, 1), "王"),
        Piece("many", Pos(1, 1), "m", count=12),
    ]
    tiles = {".": Tile("."), "f": Tile(label="fire", color="#ff0000", picture="f.png")}
    board = Board(3, 2, terrain=["...", "..."], tiles=tiles, col_names="abc", row_names="12")
    async with showing(replace(BASE, boards=[Grid("Sea", board, pieces)])) as (app, _):
        assert re.search(r"1 +L +L +\.(?s:.*)2 +王u +m12 +\.", screen(app))
        burnt = replace(board, terrain=["..f", "..."])
        app.show(replace(BASE, boards=[Grid("Sea", burnt, pieces)]))
        await sees(app, " f ")
        assert ground(app, " f ") == "#ff0000"


async def test_zones_of_each_layout_are_large_with_room_and_small_without():
    zones = [
        Zone("Pile", [Card("hidden"), Card(picture="moon.png")], layout="pile"),
        Zone("Trick", [Card.standard("QH", seat=1), Card.die(5)], layout="row"),
        Zone("Grid", [Card("灯台", text="lit"), Card("two"), Card("end")], layout="grid", cols=2),
    ]
    async with showing(replace(BASE, zones=zones), (80, 30)) as (app, pilot):
        assert re.search(r"Q♥ +●   ●.*\n +♥ +● .*\n +Q♥ +●   ●.*\n bob", screen(app))
        assert "hidden" not in screen(app)
        await pilot.resize_terminal(80, 9)
        await pilot.pause()
        expected = r"Pile +moon +2 cards.*\n Trick +bob +Q♥ +5.*\n.*\n +灯台 +two.*\n +lit.*\n +end"
        assert re.search(expected, screen(app))


async def test_scores_teams_clocks_tables_and_the_log():
    state = replace(
        BASE,
        turn=["a", "b"],
        clock=Clock(6000, 5999, {"a": 5999, "b": 0}),
        teams=[Team("Red", [1], "#ff0000"), Team("Blue", [0])],
        scores=[Score("Gold", 12, 0), Score("Gold", 3, 1), Score("Round", "2 of 5")],
        tables=[Table("Prices", ["Good", "Cost"], [["茶", 5], ["salt", 10]])],
        log=[f"line {n}." for n in range(50)],
    )
    async with showing(state) as (app, _):
        await sees(app, "line 49.")
        assert re.search(r"Gold│\n.*bob 0:00 Red +3│\n.*ana 1:3\d:\d\d Blue +12│", screen(app))
        for text in ("Round  2 of 5", "Good  Cost", "茶       5", "salt    10"):
            assert text in screen(app)


async def test_hostile_and_wide_text_stays_text_in_every_element_at_any_size():
    evil = "[b]港[/]\x1b"
    blanks = {"a": Pick([evil], names={evil: evil}, label=evil), "b": Text(label=evil)}
    state = replace(
        BASE,
        boards=[
            Map(
                evil,
                [Place("p", 0, 0, evil, evil)],
                markers=[Marker("m", "p", "\x1b", color=evil)],
                color=evil,
            ),
            Grid(evil, Board(1, 1, col_names=[evil], row_names=[evil])),
        ],
        zones=[
            Zone(
                "z",
                [Card("c", evil, text=evil, fill=evil, seat=7, face=evil)],
                layout="grid",
                cols=0,
            )
        ],
        scores=[Score(evil, evil, 0, evil), Score(evil, evil, color=evil)],
        teams=[Team(evil, [0], evil)],
        tables=[Table(evil, [evil], [[evil]])],
        log=[evil],
        actions=[Action("do {a} {b}", evil, blanks=blanks)],
    )
    async with showing(state, (160, 50)) as (app, pilot):
        assert screen(app).count("[b]港[/]\\u001b") >= 17
        for size in ((160, 50), (80, 24), (50, 16), (12, 5)):
            await pilot.resize_terminal(*size)
            await pilot.pause()
            assert "\x1b" not in screen(app)
            assert {cell_len(line) for line in shown(app)} == {size[0]}


async def test_a_state_can_be_shown_before_the_table_is_mounted():
    app = TableApp()
    app.table.show(replace(BASE, boards=[TOWNS]))
    async with app.run_test():
        await sees(app, "ferry")
