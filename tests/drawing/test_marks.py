from tictac import Board, Piece, Pos, View
from tictac.drawing.telnet import draw
from tictac.rules.view import Mark

NAMED = {"col_names": "abc", "row_names": "21"}


def test_the_board_is_turned_round_only_for_a_far_seat():
    view = View(board=Board(3, 2, far_seats=[1], **NAMED), pieces=[Piece("k", Pos(0, 1), "K")])
    assert draw(view, {}, seat=1) == ["1  . . K", "2  . . .", "   c b a"]
    assert draw(view, {}, seat=0) == draw(view, {}) == ["2  . . .", "1  K . .", "   a b c"]


def test_the_key_of_a_numbered_board_turns_with_it():
    view = View(board=Board(2, 2, first_number=1, far_seats=[1]), marks=[Mark(Pos(0, 0))])
    assert draw(view, {}, seat=1) == [" . .      4 3", " .(.)     2 1", "( ) last move"]


def test_the_last_move_and_an_alert_have_brackets_that_shift_no_cell():
    marks = [Mark(Pos(0, 0)), Mark(Pos(1, 0)), Mark(Pos(2, 1), "alert", label="check")]
    pieces = [Piece("r", Pos(1, 0), "R"), Piece("k", Pos(2, 1), "k")]
    view = View(board=Board(3, 2, **NAMED), pieces=pieces, marks=[*marks, Mark(Pos(9, 9))])
    assert draw(view, {}) == ["2 (. R).", "1  . .[k]", "   a b c", "( ) last move   [ ] check"]


def test_stars_territory_and_dead_stones_are_told_apart():
    black = [Mark(Pos(x, 0), "owned", "#000000", "territory of Black") for x in range(3)]
    white = [Mark(Pos(0, 1), "owned", "#ffffff", "territory of White")]
    stones = [Piece(str(x), Pos(x, 0), "O", faded=True) for x in (1, 2)]
    board = Board(3, 2, intersections=True, stars=[Pos(1, 1), Pos(7, 7)], **NAMED)
    assert draw(View(board=board, pieces=stones, marks=black + white), {}) == [
        "2  b O*O*",
        "1  w + .",
        "   a b c",
        "b territory of Black   w territory of White   * dead",
    ]


def test_a_board_without_gaps_names_its_marked_cells():
    view = View(board=Board(2, 1, terrain=["##"]), marks=[Mark(Pos(1, 0))])
    assert draw(view, {}) == ["##", "last move: 1,0"]


def test_a_player_with_many_kinds_of_piece_is_named_once():
    pieces = [Piece(it, Pos(x, 0), it, x // 3) for x, it in enumerate("KQRk")]
    assert (
        draw(View(board=Board(4, 1), pieces=pieces), {0: "ana", 1: "bob"})[1] == "KQR ana   k bob"
    )
