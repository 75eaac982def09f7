import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from goldchase import maps
from goldchase.rules import GoldChase
from tests.goldchase.boards import FOOL, REAL, Arranged
from tictac import Chance, Joiner, Pos, Setup
from tictac.engine import referee
from tictac.engine.events import Joined, Played
from tictac.engine.notices import notices
from tictac.engine.renderer import Renderer
from tictac.engine.state import Player

GAME = Arranged()


def output(match, before, seat):
    """Every byte that one viewer gets for a change."""
    renderer = Renderer(GAME, match, "a")
    private = [
        item for item in notices(GAME, before.state, match) if seat is not None and item[0] == seat
    ]
    public = [item for item in notices(GAME, before.state, match) if item[0] is None]
    modes = ("text", "json", "board")
    return private + public + [renderer.reply(seat, mode, arriving=True) for mode in modes]


@settings(max_examples=60)
@given(st.lists(st.sampled_from("hjklll"), max_size=12), st.sampled_from(["llll", "lllj", ""]))
def test_others_can_not_tell_which_gold_is_real_even_once_it_is_taken(wandering, opening):
    first = referee.create(GAME, "m", Player("1", "ana"), Setup())
    matches = [first, replace(first, state=replace(first.state, real=FOOL))]
    for change in [Joined("2", "bob"), *(Played(0, step) for step in [*opening, *wandering])]:
        after = [referee.apply(GAME, match, change) for match in matches]
        if any(match.phase == "finished" for match in after):
            break
        for viewer in (1, None):
            assert output(after[0], matches[0], viewer) == output(after[1], matches[1], viewer)
        if after[0].state.real is not None and after[1].state.real is not None:
            assert output(after[0], matches[0], 0) == output(after[1], matches[1], 0)
        matches = after


def test_the_real_gold_has_no_favourite_place_in_the_list():
    game = GoldChase()
    states = [game.setup(Setup({"map": "burrow"}, Chance(b"%d" % n))) for n in range(300)]
    ranks = [state.gold.index(state.real) for state in states]
    assert all(70 < ranks.count(rank) < 130 for rank in range(3))


def test_only_a_gateway_match_shows_the_real_gold():
    assert "real" not in GAME.view(GAME.setup(Setup()), None).status
    assert GAME.view(GAME.setup(Setup({"gateway": "yes"})), None).status["real"] == REAL


def test_the_four_steps_have_keys_and_cells():
    state = GAME.join(GAME.setup(Setup()), 0, Joiner("ana"))
    assert [(action.move, action.keys, action.to) for action in GAME.legal_moves(state, 0)] == [
        ("h", ("h", "left"), Pos(0, 1)),
        ("j", ("j", "down"), Pos(1, 2)),
        ("k", ("k", "up"), Pos(1, 0)),
        ("l", ("l", "right"), Pos(2, 1)),
    ]


def test_the_default_map_leaves_room_in_a_small_terminal():
    board = GoldChase().view(GoldChase().setup(Setup()), None).board
    assert board.rows <= 16 and 2 * board.cols <= 80
    assert set("".join(board.terrain)) == set(board.tiles)


def steps_to_win(game, state):
    for count in range(1, 1000):
        action = game.suggest(game.view(state, 0), 0, game.legal_moves(state, 0), Chance())
        before, state = state, game.evaluate(state, 0, action.move)
        assert state is not before, "the bot walked into a wall"
        if game.outcome(state):
            return count
    raise AssertionError("the bot never got out")


@pytest.mark.parametrize("name", maps.shipped())
def test_the_bot_finds_the_gold_and_gets_out(name):
    game = GoldChase()
    state = game.join(game.setup(Setup({"map": name}, Chance(b"bot"))), 0, Joiner("bot"))
    assert steps_to_win(game, state) > 1


def test_the_bot_takes_the_shortest_way():
    state = GAME.join(GAME.setup(Setup()), 0, Joiner("bot"))
    assert steps_to_win(GAME, replace(state, gold=(REAL,))) == 4 + 4 + 1


def test_the_bot_picks_up_gold_that_was_dropped_under_it():
    state = GAME.join(GAME.setup(Setup()), 0, Joiner("bot"))
    assert steps_to_win(GAME, replace(state, gold=(10,), real=10)) == 2 + 2 + 1


def test_the_bot_has_no_advice_once_the_gold_is_gone():
    state = replace(GAME.join(GAME.setup(Setup()), 0, Joiner("bot")), gold=(), real=None)
    assert GAME.suggest(GAME.view(state, 0), 0, GAME.legal_moves(state, 0), Chance()) is None
