from tictac import Board, Card, Piece, Pos, Tile, View, Zone
from tictac.rules.drawing import draw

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
