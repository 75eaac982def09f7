import math
import random
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
import pytest

from bench.strong_bot import play
from tests.support.examples import CRAZY_EIGHTS, FOGBOUND, LANTERNS, SKERRIES, THORNS
from tests.testing.blanks import Sevens
from tests.testing.support import variant
from tictac import Action, Chance, Game, Number, Outcome, Pacing, Team, View
from tictac.bots.requests import MoveRequest
from tictac.bots.worker import think
from tictac.rules.sampling import with_chance
from tictac.testing import FakeTable


def choice(game, match, seat=0, seed=0, playouts=120):
    request = MoveRequest.of(game, match, seat, list(game.legal_moves(match.state, seat)))
    sent = msgspec.msgpack.decode(msgspec.msgpack.encode(request), type=MoveRequest)
    return think(game, sent, random.Random(seed), math.inf, playouts)


def opening(game, **options):
    return FakeTable(game, **options)._match


@dataclass(frozen=True)
class Wager:
    chance: Chance
    winner: int | None = None


class Bet(Game[Wager, str]):
    """Bet that two dice come to `seven` or to `twelve`. Its resample_hidden forgets the Chance."""

    name = "bet"

    def setup(self, setup):
        return Wager(setup.chance)

    def turn(self, state):
        return [0]

    def legal_moves(self, state, seat):
        return [Action("seven"), Action("twelve")]

    def play(self, state, seat, move):
        total = 2 + state.chance.below(6) + state.chance.next().below(6)
        return replace(state, winner=0 if total == {"seven": 7, "twelve": 12}[move] else 1)

    def outcome(self, state):
        return None if state.winner is None else Outcome([state.winner])

    def view(self, state, seat):
        return View()

    def resample_hidden(self, state, seat, chance):
        return state


def test_it_plays_the_odds_even_if_the_true_dice_say_otherwise():
    game = Bet()
    seed = next(
        it for it in range(999) if not game.play(Wager(Chance(b"%d" % it)), 0, "twelve").winner
    )
    assert choice(game, opening(game, seed=seed), playouts=400) == "seven"


def test_its_move_does_not_depend_on_the_true_secrets():
    match = opening(THORNS, options={"deals": 1})
    other = msgspec.structs.replace(match, state=THORNS.resample_hidden(match.state, 0, Chance()))
    assert other.state.hands != match.state.hands
    moves = [choice(THORNS, it, seed=seed, playouts=30) for seed in (1, 2) for it in (match, other)]
    assert moves[0] == moves[1] != moves[2] == moves[3]
    FakeTable(THORNS, options={"deals": 1}).play("ana", moves[0])


@pytest.mark.parametrize("open_information", [False, True])
def test_a_teammates_win_is_its_own(open_information):
    game = variant(
        Bet(),
        min_seats=4,
        max_seats=4,
        open_information=open_information,
        legal_moves=lambda *_: [Action("crown {seat}", blanks={"seat": Number(1, 3)})],
        teams=lambda *_: [Team("odd", [1, 3]), Team("even", [0, 2])],
    )
    type(game).play = lambda self, state, seat, move: replace(state, winner=int(move[-1]))
    assert {choice(game, opening(game), seed=seed) for seed in range(5)} == {"crown 2"}


def test_it_searches_sealed_rounds():
    class Bids(Bet):
        pacing = Pacing.ROUNDS
        turn = Game.turn
        play = Game.play

        def legal_moves(self, state, seat):
            return [Action("bid {n}", blanks={"n": Number(1, 3)})]

        def close_round(self, state, moves):
            return replace(state, winner=int(moves[1] >= moves[0]))

    assert choice(Bids(), opening(Bids())) == "bid 3"


def test_where_the_fewest_points_win_it_takes_few():
    class Golf(Bet):
        def play(self, state, seat, move):
            return replace(state, winner={"seven": 7, "twelve": 12}[move])

        def outcome(self, state):
            return state.winner and Outcome([1], {0: state.winner, 1: 3})

    assert {choice(Golf(), opening(Golf()), seed=seed) for seed in range(4)} == {"seven"}


@pytest.mark.parametrize("open_information", [False, True])
def test_refused_fillings_are_left_out_and_a_suggestions_blanks_are_searched(open_information):
    game = variant(Sevens(), open_information=open_information, blank=Number(13, 21))
    type(game).resample_hidden = lambda self, state, seat, chance: state
    match = msgspec.structs.replace(opening(game), state=2 * 21)
    assert choice(game, match) == "add 21"
    type(game).suggest = lambda *_: Action("add {n}", blanks={"n": Number(13, 15)})
    assert choice(game, match) == "add 14"


def test_a_suggestions_blanks_are_filled_where_there_is_no_search():
    game = variant(Sevens(), open_information=False, suggest=lambda _, *given: given[2][0])
    assert int(choice(game, opening(game)).removeprefix("add ")) in range(1, 22)


def test_every_chance_in_a_state_is_replaced():
    class Pair(NamedTuple):
        chance: Chance
        cards: tuple

    class Box(msgspec.Struct, frozen=True):
        inside: object

    def state(chance):
        return Box([{"a": Wager(chance)}, (Pair(chance, ("x",)), 1)])

    before = state(Chance(b"old"))
    after = with_chance(before, lambda: Chance(b"new"))
    assert (before, after) == (state(Chance(b"old")), state(Chance(b"new")))
    assert after.inside[1][0].cards == ("x",)


@pytest.mark.parametrize(
    "game", [SKERRIES, LANTERNS, FOGBOUND, CRAZY_EIGHTS], ids=lambda it: it.name
)
def test_the_strong_bot_finishes_each_example(game):
    assert play(game, seed=0, strong=0, playouts=2).reason == "win"
