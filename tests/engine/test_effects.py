"""A match read from its log with no rules."""

from random import Random

import pytest
from msgspec.structs import replace

from goldchase.rules import GoldChase
from scotland.rules import ScotlandYard
from tests.matches.games import Nim, Sealed, Tally
from tictac import Chance, Refusal, Setup
from tictac.engine import effects, referee, replay
from tictac.engine.events import (
    Begun,
    Joined,
    Left,
    Played,
    TimedOut,
    decode_events,
    encode_events,
)
from tictac.engine.state import Player
from tictac.games.tictactoe import TicTacToe


def some_change(game, match, random):
    number, key = random.randrange(9), random.choice(["", f"k{match.seq}"])
    changes = [Joined(str(number), f"p{number}")] * 6 + [Begun()] * 2
    changes.append(Left(random.choice(match.taken()), "resign", key))
    if match.turn:
        seat = random.choice(match.turn)
        moves = [action.move for action in game.legal_moves(match.state, seat)]
        changes += [Played(seat, random.choice([*moves, "wait"]), key)] * 25
        changes.append(TimedOut(random.choice([(), (seat,)])))
    return random.choice(changes)


@pytest.mark.parametrize("kind", [TicTacToe, Nim, Tally, Sealed, GoldChase, ScotlandYard])
def test_the_effects_alone_give_every_step_as_it_was_played(kind):
    game, random, changes = kind(), Random(1), 0
    for seed in range(15):
        match = referee.create(game, "m", Player("0", "p0"), Setup({}, Chance(bytes([seed]))))
        log, played = [replay.snapshot(game, match, 0)], [match]
        for _ in range(60):
            change = some_change(game, match, random)
            if not isinstance(after := referee.apply(game, match, change), Refusal):
                states = game.encode(after.state), game.encode(match.state)
                log.append(effects.with_effect(change, after, *states))
                played.append(match := after)

        stored = decode_events(encode_events(log))
        for step, match in zip(effects.steps(stored), played, strict=True):
            assert step.exact and step.data == game.encode(match.state)
            assert step.match == replace(match, state=None, departed=step.match.departed)
            assert set(step.match.departed) == set(match.departed)
        assert effects.is_finished(stored) == (match.phase == "finished")
        changes += len(log)
    assert changes > 80
