"""A game in several editions. For `--game`, the variable LADDER names the one that is served."""

import os
from dataclasses import dataclass, replace

from tictac import Action, Game, Outcome, Refusal, View


@dataclass(frozen=True)
class Climb:
    heights: tuple[int, ...] = (0, 0)
    moves: int = 0
    marks: frozenset[str] = frozenset()
    """A set of strings, which each process encodes in another order."""


@dataclass(frozen=True)
class Ascent:
    rungs: tuple[int, ...] = (0, 0)
    moves: int = 0
    marks: frozenset[str] = frozenset()


class First(Game[Climb, int]):
    """Two players climb one to three rungs in turn. The first to reach six wins."""

    stride, top, field = 1, 6, "heights"

    def setup(self, setup):
        return Climb()

    def turn(self, state):
        return (state.moves % 2,)

    def parse(self, text):
        return int(text) if text in ("1", "2", "3") else Refusal("Climb 1, 2 or 3.")

    def position(self, move):
        assert isinstance(move, int)

    def legal_moves(self, state, seat):
        return [Action(it) for it in "123"]

    def play(self, state, seat, move):
        heights = list(getattr(state, self.field))
        heights[seat] += move * self.stride
        marks = state.marks | {f"{it}{state.moves}" for it in "abcdefgh"}
        return replace(state, moves=state.moves + 1, marks=marks, **{self.field: tuple(heights)})

    def outcome(self, state):
        won = [seat for seat, at in enumerate(getattr(state, self.field)) if at >= self.top]
        return Outcome(won) if won else None

    def view(self, state, seat):
        return View({"at": "-".join(map(str, getattr(state, self.field)))})


class Doubled(First):
    stride = 2


class Lowered(First):
    top = 2


class Stricter(First):
    def parse(self, text):
        return 1 if text == "1" else Refusal("Climb 1.")


class Renamed(Game[Ascent, int]):
    stride, top, field = 1, 6, "rungs"
    turn, parse, position, legal_moves = First.turn, First.parse, First.position, First.legal_moves
    play, outcome, view = First.play, First.outcome, First.view

    def setup(self, setup):
        return Ascent()


class Unmigrated(Renamed):
    version, stride = 2, 2


class Second(Unmigrated):
    def migrate_state(self, version, data):
        assert version == 1 and type(data) is dict and type(data["heights"]) is list
        return Ascent(data["heights"], data["moves"], data["marks"])


class Raising(Unmigrated):
    def migrate_state(self, version, data):
        raise KeyError("sesame")


class Mistyped(Unmigrated):
    def migrate_state(self, version, data):
        return data


@dataclass(frozen=True)
class Wrapped:
    ascent: Ascent


class Forgetful(Game[Wrapped, int]):
    """Its migration leaves `heights` in a part of the state that now has `rungs`."""

    version = 2
    setup, legal_moves, play = First.setup, First.legal_moves, First.play
    outcome, view = First.outcome, First.view

    def migrate_state(self, version, data):
        return Wrapped(data)


class Hanging(Unmigrated):
    def migrate_state(self, version, data):
        while True:
            pass


def edition(kind):
    """The class of a game called `ladder` that has these rules."""
    return type("Ladder", (kind,), {"name": "ladder", "__module__": __name__})


if "LADDER" in os.environ:
    Ladder = edition(globals()[os.environ["LADDER"]])
