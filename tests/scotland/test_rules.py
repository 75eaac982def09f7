import pytest

from scotland.state import FEATS
from tests.scotland.games import YARD, Match
from tictac import Pos, Setup
from tictac.engine.events import Left, TimedOut

ROOK_FROM_0 = {0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 24, 32, 40, 48, 56}
QUEEN_FROM_42 = {*range(40, 48), *range(2, 64, 8), 24, 33, 51, 60, 56, 49, 35, 28, 21, 14, 7}


@pytest.mark.parametrize(("seat", "squares"), [(0, QUEEN_FROM_42), (1, ROOK_FROM_0)])
def test_the_moves_offered_are_the_moves_accepted(seat, squares):
    assert {int(action.move) for action in Match().legal(seat)} == squares
    assert {square for square in range(64) if Match().move(seat, square) is None} == squares


def test_lines_do_not_wrap_around_the_edge():
    match = Match().play((47, 7))
    assert match.move(0, 48).code == match.move(0, 56).code == match.move(1, 8).code
    assert match.move(1, 8).reason == "You are on 7, and 8 is not on its row or column."


@pytest.mark.parametrize("text", ["64", "-1", "x", "4 2", "4.0", "\u0664", "\xb2", "9" * 5000])
def test_what_is_no_square_is_refused_and_uses_no_turn(text):
    match = Match()
    assert "0 to 63" in match.move(1, text).reason
    assert match.current.turn == (0, 1)


@pytest.mark.parametrize(
    "option", ["detectives=0", "detectives=6", "detectives=", "rounds=0", "rounds=1001", "idle=x"]
)
def test_a_bad_option_is_named(option):
    name, value = option.split("=")
    assert YARD.setup(Setup({name: value})).reason.startswith(f"{name} is ")


def test_the_option_sets_the_number_of_seats():
    match = Match(1, detectives="2")
    assert match.status["detectives"] == (0, -1)
    assert match.join() is None
    assert match.join().code == Match(5).join().code == "full"


def test_nothing_moves_until_everybody_has_moved():
    match = Match(2).play((43, 1))
    assert (match.status["fugitive"], match.status["detectives"][:2]) == (42, (0, 0))
    assert match.move(1, 2).code == "not_your_turn"
    match.move(2, 8)
    assert (match.status["fugitive"], match.status["detectives"][:2]) == (43, (1, 8))


def test_detectives_win_together():
    assert Match(2).play((2, 2, 8)).ending == ((1, 2), "win")


def test_swapping_squares_is_no_capture():
    assert Match().play((2, 1), (1, 2)).current.phase == "playing"


def test_the_fugitive_wins_after_25_rounds():
    match = Match().play(*[(42, 0)] * 24)
    assert match.current.phase == "playing"
    assert match.play((42, 0)).ending == ((0,), "win")


def test_a_capture_in_the_last_round_counts():
    assert Match(rounds="1").play((2, 2)).ending == ((1,), "win")


def test_a_lone_fugitive_moves_but_no_round_counts():
    match = Match(0, rounds="1").play((43,), (44,))
    assert (match.status["round"], match.status["fugitive"]) == (0, 44)


def test_a_round_whose_only_detective_left_does_not_count():
    match = Match().play((43,))
    match.apply(Left(1, "resign"))
    assert (match.status["round"], match.status["fugitive"], match.current.turn) == (0, 43, (0,))


def test_a_late_joiner_shows_on_0_and_captures_nobody_until_the_next_round():
    match = Match().play((2, 8), (0,))
    match.join()
    assert (match.status["detectives"], match.current.turn) == ((8, 0, -1, -1, -1), (1,))
    match.move(1, 9)
    assert (match.current.phase, match.current.turn) == ("playing", (0, 1, 2))
    assert match.play((0, 9, 0)).ending == ((1, 2), "win")


def test_a_leavers_move_goes_with_them_and_their_seat_is_the_next_one_taken():
    match = Match(2)
    match.move(1, 2)
    match.apply(Left(1, "resign"))
    assert match.status["detectives"] == (-1, 0, -1, -1, -1)
    match.join()
    assert "plan" not in [piece.id for piece in match.view(1).pieces]
    match.move(0, 2)
    match.move(2, 8)
    assert (match.current.phase, match.status["detectives"]) == ("playing", (0, 8, -1, -1, -1))


def test_the_fugitive_loses_by_leaving_and_is_shown():
    match = Match(2).play((43, 1, 1))
    match.apply(Left(0, "resign"))
    assert match.ending == ((1, 2), "resign")
    assert match.view(None).status["fugitive"] == 43


@pytest.mark.parametrize(("idle", "second"), [("stay", 0), ("leave", -1)])
def test_whoever_is_too_late_stays_put_or_leaves(idle, second):
    match = Match(2, idle=idle).play((43, 1))
    match.apply(TimedOut())
    assert (match.status["round"], match.status["detectives"][:2]) == (1, (1, second))


@pytest.mark.parametrize("seat", [1, None])
def test_the_fugitive_shows_after_rounds_3_8_13_18_23_and_at_the_end(seat):
    match = Match()
    shown = [n for n in range(1, 26) if "fugitive" in match.play((42, 0)).view(seat).status]
    assert shown == [3, 8, 13, 18, 23, 25]


def test_a_faded_piece_stays_where_the_fugitive_was_last_seen():
    match = Match().play((43, 0), (44, 0))
    assert not [piece for piece in match.view(None).pieces if piece.faded]
    match.play((45, 0), (46, 0), (47, 0))
    assert [piece.pos for piece in match.view(None).pieces if piece.faded] == [Pos(5, 5)]


def test_a_sealed_move_shows_to_its_player_alone():
    match = Match(2)
    before = [match.view(seat) for seat in (0, 2, None)]
    match.move(1, 7)
    assert [piece.pos for piece in match.view(1).pieces if piece.faded] == [Pos(7, 0)]
    assert [match.view(seat) for seat in (0, 2, None)] == before


def test_a_state_survives_the_store():
    state = Match(2).play((2, 1, 0), (1, 2, 0), (9, 2, 0), (10, 3)).current.state
    assert state.plans and state.feats
    assert YARD.decode(YARD.encode(state)) == state


EARNINGS = [
    ([(2, 2)], {(1, "Nicked"), (1, "Lone wolf")}),
    ([(2, 2, 2, 0)], {(1, "Nicked"), (1, "Pincer"), (2, "Nicked"), (2, "Pincer")}),
    ([(42, 0, 2), (2, 0, 2)], {(2, "Nicked"), (2, "Stakeout")}),
    ([(2, 1), (1, 2)], {(0, "Ships in the night")}),
    ([(42, 0)] * 3, set()),
    ([(42, 0)] * 4, {(0, "In plain sight")}),
    ([(40 + n, 0) for n in range(5)], {(0, "Clean getaway")}),
    ([(40 + n, 0, 0, 0, 0, 0) for n in range(5)], {(0, "Clean getaway"), (0, "Most wanted")}),
]


@pytest.mark.parametrize(("rounds", "earned"), EARNINGS)
def test_achievements(rounds, earned):
    state = Match(len(rounds[0]) - 1, rounds="5").play(*rounds).current.state
    assert {(feat.seat, feat.title) for feat in YARD.achievements(state)} == earned


def test_every_achievement_can_be_earned():
    assert {title for _, earned in EARNINGS for _, title in earned} == set(FEATS)
