"""Games that work, though what they return is not of the types that Game declares."""

from enum import IntEnum, StrEnum
from fractions import Fraction

import numpy as np

from tictac import (
    Achievement,
    Action,
    Board,
    Game,
    Notice,
    Outcome,
    Pacing,
    Piece,
    Pos,
    Refusal,
    View,
    name_of,
)


class Side(IntEnum):
    FIRST, SECOND = 0, 1


class Word(StrEnum):
    ADD = "add"


class Objection(Refusal, frozen=True):
    pass


class Plain(Game[int, str]):
    """Two players add one in turn, and the first wins at five."""

    name = "plain"

    def setup(self, setup):
        return 0

    def turn(self, state):
        return (state % 2,)

    def legal_moves(self, state, seat):
        return [Action("add")]

    def play(self, state, seat, move):
        return state + 1

    def outcome(self, state):
        return Outcome([0]) if state >= 5 else None

    def view(self, state, seat):
        return View({"count": state})


def _many(items):
    return staticmethod(lambda *_: items)


def _ends(outcome):
    return lambda _, state: outcome if state >= 5 else None


def _shows(**fields):
    return lambda *_: View(**fields)


_ODDITIES = {
    "turn_list": {"turn": lambda _, state: [state % 2]},
    "turn_set": {"turn": lambda _, state: {0, 1}},
    "turn_range": {"turn": lambda _, state: range(2)},
    "turn_enum": {"turn": lambda _, state: [Side(state % 2)]},
    "turn_bool": {"turn": lambda _, state: [state % 2 == 1]},
    "turn_array": {"turn": lambda _, state: np.array([state % 2])},
    "on_the_clock": {"turn": _many(None), "on_the_clock": _many(np.array([0]))},
    "winners": {"outcome": _ends(Outcome({np.int64(0)}))},
    "scores": {"outcome": _ends(Outcome([False], {0: np.int64(3), 1: Fraction(1, 4)}))},
    "scores_bool": {"outcome": _ends(Outcome(range(1), {0: True, 1: np.float32(0.5)}))},
    "no_caption": {"view": _shows(caption=None)},
    "status_keys": {"view": _shows(status={1: 2, Word.ADD: {3: 4.0}}, fixed={5: True})},
    "piece_ids": {"view": _shows(board=Board(2, 2), pieces=[Piece(7, Pos(0, 1), "x", True)])},
    "parse": {"parse": lambda _, text: [text], "position": _many([1, 2])},
    "respell": {"respell": _many(Word.ADD)},
    "refusal": {
        "evaluate": lambda _, state, seat, move: state + 1 if move == "add" else Objection("No.")
    },
    "notices": {"notices": _many([Notice(np.int64(1), 7, {1: 2})])},
    "named": {"notices": _many([Notice(None, f"Hello, {name_of(0)}.")])},
    "achievements": {"achievements": lambda _, state: [Achievement(np.int64(0), state, None)]},
    "flags": {"open_information": 1, "late_join": 0},
    "no_flags": {"open_information": None, "late_join": None},
    "capacity": {"capacity": _many(np.int64(2))},
    "choose_seat": {"min_seats": 1, "late_join": 1, "choose_seat": _many(np.int64(1))},
    "no_clock": {"clock": 0},
    "float_clock": {"clock": 7.5},
    "encode": {"encode": lambda _, state: bytearray([state]), "decode": lambda _, data: data[0]},
    "rounds": {
        "pacing": Pacing.ROUNDS,
        "turn": _many({0, 1}),
        "play": Game.play,
        "close_round": lambda _, state, moves: state + len(moves),
    },
}
GAMES = [type(name, (Plain,), {"name": name, **rules}) for name, rules in _ODDITIES.items()]
