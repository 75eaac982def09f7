"""Playing on a board: which way up it is, dragging, promotions, marks, and stones."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.players import eventually
from tests.web.gallery import exhibit
from tests.web.gestures import drag, listed_moves, middle, play, seat_of, swipe
from tests.web.seats import Seat, go_to, host
from tests.web.tabs import DESKTOP, PHONE
from tictac import Board, Piece, Pos
from tictac.games.go import Go

PROMOTING = "7k/P7/8/8/8/8/p7/7K b - - 0 1"


@pytest.fixture
def black(embed, browse):
    """Seats a tab as Black in chess, against a White that plays by protocol."""
    pytest.importorskip("chess")
    from tictac.games.chess.rules import Chess

    def sit(device=DESKTOP, **options):
        node = embed(Chess())
        tab = browse(node, "mia", device=device)
        options = {"match_seat": 1, "clock_bank": 600, **options}
        return tab, Seat(node, "leo", host(tab, "chess", **options))

    return sit


def is_above(one, other):
    return middle(one)[1] < middle(other)[1]


def marked_cells(tab, kind):
    """The names of the cells on which a kind of mark is drawn."""
    points = [middle(it) for it in tab.page.locator(f".marks .{kind}").all()]
    name = "([x, y]) => document.elementFromPoint(x, y).dataset.name"
    return sorted(tab.page.evaluate(name, point) for point in points)


def test_the_board_faces_its_player_and_everything_follows_a_flip(black):
    tab, white = black()
    white.play("e4")
    expect(tab.page.locator("[aria-live]", has_text="played e4")).to_have_count(1)
    assert is_above(tab.cell("h1"), tab.cell("h8"))
    assert is_above(seat_of(tab, "leo"), seat_of(tab, "mia"))
    assert middle(tab.page.locator(".corner", has_text="h"))[0] < middle(tab.cell("g8"))[0]
    assert marked_cells(tab, "recent") == ["e2", "e4"]
    tab.cell("e7").click()
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        tab.page.keyboard.press(key)
    expect(listed_moves(tab)).to_have_text(["e4", "e5"])

    tab.page.keyboard.press("f")
    assert is_above(tab.cell("h8"), tab.cell("h1"))
    assert is_above(seat_of(tab, "mia"), seat_of(tab, "leo"))
    assert marked_cells(tab, "recent") == ["e5", "e7"]
    white.play("Nf3")
    expect(tab.headline).to_have_text("Your move")
    drag(tab, "b8", "c6")
    expect(tab.cell("c6")).to_have_accessible_name(re.compile(r"^c6, black knight \(mia\)", re.I))
    tab.button("Flip the board").click()
    assert is_above(tab.cell("h1"), tab.cell("h8"))
    assert tab.barriers() == []


def test_a_piece_that_is_dropped_where_it_cannot_go_returns(black):
    tab, white = black()
    white.play("e4")
    expect(tab.headline).to_have_text("Your move")
    drag(tab, "e7", "e4")
    expect(tab.page.locator(".lifted, .dragged .piece, .selected")).to_have_count(0)
    play(tab, "d7", "d5")
    expect(listed_moves(tab)).to_have_text(["e4", "d5"])


def test_a_finger_drags_a_piece_and_scrolls_from_anywhere_else(black):
    tab, white = black(PHONE)
    white.play("e4")
    expect(tab.headline).to_have_text("Your move")
    for it in (tab.page.locator(".board"), *tab.players.get_by_role("timer").all()):
        expect(it).to_be_in_viewport(ratio=0.99)
    swipe(tab, "e7", "e5")
    expect(listed_moves(tab)).to_have_text(["e4", "e5"])
    assert tab.page.evaluate("scrollY") == 0
    white.play("d4")
    expect(tab.headline).to_have_text("Your move")
    swipe(tab, "a6", "a3")
    eventually(lambda: tab.page.evaluate("scrollY") > 0)


def test_no_win_on_time_without_the_pieces_to_mate(black):
    tab, _ = black(fen="7k/8/8/8/8/8/p7/7K b - - 0 1", clock_bank=1)
    expect(tab.headline).to_have_text("Draw on time")
    expect(seat_of(tab, "mia").get_by_role("timer")).to_have_text("0:00.0")
    expect(tab.caption).not_to_contain_text("moves first")


def test_a_promotion_is_chosen_on_the_board_and_can_be_called_off(black):
    tab, _ = black(fen=PROMOTING)
    options = tab.page.get_by_role("group", name="Which move?").get_by_role("button")
    expect(tab.headline).to_have_text("Your move")
    drag(tab, "a2", "a1")
    expect(options.locator(".loaded image")).to_have_count(4)
    assert middle(options.first) == pytest.approx(middle(tab.cell("a1")), abs=2)
    assert tab.barriers() == []
    tab.page.keyboard.press("Escape")
    expect(options).to_have_count(0)
    expect(tab.page.locator(".lifted")).to_have_count(0)
    play(tab, "a2", "a1")
    tab.button("Rook").click()
    expect(listed_moves(tab)).to_have_text(["a1=R+"])
    assert marked_cells(tab, "alert") == ["h1"]


def test_a_game_without_marks_has_its_last_move_marked_also_after_a_reload(embed, browse):
    node = embed()
    tab = browse(node, "mia")
    other = Seat(node, "leo", host(tab, "tictactoe"))
    tab.move(5)
    expect(tab.headline).to_have_text("Waiting for leo")
    other.play(9)
    expect(tab.headline).to_have_text("Your move")
    assert marked_cells(tab, "recent") == ["9"]
    other.play("resign")
    tab.reload()
    expect(listed_moves(tab)).to_have_text(["5", "9", "You won by resignation!"])
    assert marked_cells(tab, "recent") == ["9"]


def test_a_player_is_listed_at_the_end_where_their_pieces_are(embed, browse):
    pieces = [Piece("a", Pos(0, 0), "A", 0), Piece("b", Pos(0, 3), "B", 1)]
    game = exhibit("ends", board=Board(4, 4, "checkered"), pieces=pieces)
    game.min_seats = game.max_seats = 2
    node = embed(game)
    tab = browse(node, "mia")
    Seat(node, "leo", host(tab, "ends"))
    expect(seat_of(tab, "leo")).to_be_visible()
    assert is_above(seat_of(tab, "mia"), seat_of(tab, "leo"))


def test_a_stone_is_aimed_first_on_a_phone_and_follows_the_mouse(embed, browse):
    node = embed(Go())
    phone, desk = browse(node, "mia", device=PHONE), browse(node, "leo")
    go_to(desk, "join", host(phone, "go", size=19))
    expect(phone.headline).to_have_text("Your move")
    expect(phone.page.locator(".star")).to_have_count(9)
    expect(phone.page.locator(".target")).to_have_count(0)
    phone.cell("D5").tap()
    expect(phone.button("Play D5")).to_be_in_viewport(ratio=1)
    phone.cell("D4").tap()
    phone.button("Play D4").tap()
    expect(listed_moves(desk)).to_have_text(["D4"])
    assert marked_cells(desk, "recent-stone") == ["D4"]

    desk.cell("D4").hover()
    expect(desk.page.locator(".ghost")).to_have_count(0)
    desk.cell("Q16").hover()
    assert middle(desk.page.locator(".ghost")) == pytest.approx(middle(desk.cell("Q16")), abs=1)
    play(desk, "Q16")
    expect(phone.headline).to_have_text("Your move")
    for _ in range(2):
        phone.cell("C16").tap()
    expect(listed_moves(desk)).to_have_text(["D4", "Q16", "C16"])
