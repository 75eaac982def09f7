import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from tictac import Chance, Setup
from tictac.openspiel import bindings
from tictac.plugins import configure
from tictac.system.errors import OperatorError
from tictac.testing import FakeTable, check


def test_the_table_has_every_game_that_can_be_hosted(pyspiel, games):
    left_out = Counter()
    for about in pyspiel.registered_games():
        if about.dynamics.name == "MEAN_FIELD":
            left_out["mean field"] += 1
        elif not about.default_loadable:
            left_out["needs another game or a file"] += 1
        elif about.chance_mode.name == "SAMPLED_STOCHASTIC":
            left_out["own dice"] += 1
        elif about.short_name != "crossword":
            game, loaded = games.pop(about.short_name), pyspiel.load_game(about.short_name)
            kind = "open" if game.open_information else game.pacing.value
            assert (game.max_seats, kind) == (loaded.num_players(), bindings.kind_of(loaded))
    assert not games
    assert left_out == {"mean field": 4, "needs another game or a file": 13, "own dice": 4}


def test_every_game_can_be_begun_played_shown_and_stored(games):
    assert len(games) == 104
    for game in games.values():
        table, chance = FakeTable(game), random.Random(0)
        assert table.turn[0] == "ana", game.name
        for _ in range(6):
            if table.turn:
                table.play(table.turn[0], chance.choice(table.legal(table.turn[0])))


@pytest.mark.parametrize("name", ["tic_tac_toe", "leduc_poker", "matrix_rps"])
def test_each_kind_passes_the_check(games, name):
    check(games[name], matches=8, slow=10)


def test_the_creator_is_white_and_check_marks_are_optional(games):
    table = FakeTable(games["chess"]).expect("""
        ana> 99999
        ana< ERROR illegal_move You can play: a3, a4, …
        ana> -1
        ana< ERROR illegal_move …
        ana> f3
        bob> E5
        ana> g4+
        bob> Qh4
    """)
    assert table.winners == ["bob"]
    assert table.view().status["first"] == 1


@pytest.mark.parametrize("name", ["leduc_poker", "hearts", "battleship", "dark_chess", "blackjack"])
def test_a_player_is_sent_their_own_observation_and_no_more(games, name):
    table = FakeTable(games[name], seed=1)
    state = table.state.position.state
    tell = state.information_state_string if name == "hearts" else state.observation_string
    assert table.view("ana").status["observation"] == tell(table.state.first) != str(state)
    assert table.view("ana").status["legal"] == state.legal_actions()
    assert table.view("bob").status["legal"] == []


@pytest.mark.parametrize("name", ["leduc_poker", "kuhn_poker", "gin_rummy", "hearts", "dark_chess"])
def test_what_an_observer_is_sent_does_not_depend_on_the_deal(games, name):
    views = [FakeTable(games[name], seed=seed).view() for seed in range(4)]
    assert len({re.sub("Upcard: ..", "", view.text) for view in views}) == 1
    assert bool(views[0].text) == (name not in ("hearts", "dark_chess"))
    assert (views[0].pieces, views[0].status["legal"]) == ((), [])


def test_nothing_is_shown_before_the_start_and_everything_after_the_end(games):
    game = games["leduc_poker"]
    assert game.view(game.setup(Setup()), 0).status == {}
    table = FakeTable(game).expect("ana> resign")
    assert table.view().status["observation"] == str(table.state.position.state)


def test_chance_follows_the_seed_and_the_odds(games):
    def new_tiles(seed):
        return games["2048"].setup(Setup({}, Chance(b"%d" % seed))).position.observation(0).split()

    assert new_tiles(1) == new_tiles(1) != new_tiles(2)
    tiles = Counter(tile for seed in range(500) for tile in new_tiles(seed))
    assert 70 < tiles["4"] < 130 and tiles["2"] + tiles["4"] == 1000


def test_a_match_that_goes_on_too_long_is_a_draw(games, monkeypatch):
    monkeypatch.setattr(bindings, "MAX_MOVES", 3)
    table = FakeTable(games["chess"]).expect("ana> e4\nbob> e5\nana> d4\nana< … reason=draw")
    assert table.finished


def test_a_stored_action_that_is_out_of_range_is_an_error_and_no_crash(games):
    game = games["connect_four"]
    state = game.setup(Setup())
    damaged = replace(state, position=replace(state.position, actions=(99999,)))
    with pytest.raises(ValueError, match="does not allow"):
        game.decode(game.encode(damaged))


def test_only_the_operator_sets_parameters_and_a_match_keeps_its_own(games):
    game = games["kuhn_poker"]
    with pytest.raises(ValueError, match="no option called players"):
        FakeTable(game, options={"players": "3"})
    stored = game.encode(FakeTable(game).state)
    configure({game.name: game}, {(game.name, "players"): "3"})
    assert (game.min_seats, game.capacity(FakeTable(game).state)) == (3, 3)
    assert game.capacity(game.decode(stored)) == 2


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("rows", "0", r"connect_four\(rows=0\)"),
        ("size", "9", "Unknown parameter 'size'. Available parameters are: .*rows"),
        ("rows", "six", "Wrong type for parameter rows"),
        ("rows", "6),x(", "can't hold a comma"),
    ],
)
def test_a_bad_parameter_is_a_sentence_and_no_crash(games, key, value, complaint):
    with pytest.raises(OperatorError, match=complaint):
        configure(games, {("connect_four", key): value})
