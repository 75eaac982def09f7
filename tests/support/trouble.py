"""A game whose rules misbehave on request. Serve it with `--game`."""

import contextlib
import ctypes
import importlib
import itertools
import os
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from tictac import Action, Game, View

TROUBLE = ["--game", __file__]
MENDED = "TROUBLE_MENDED"
"""An environment variable that names a file. While that exists, nothing misbehaves."""


def spin():
    while True:
        pass


def swallow():
    try:
        spin()
    except BaseException:
        return


def resist(depth=3):
    """It nests, because an interrupt may come just as the one before is being caught."""
    while True:
        with contextlib.suppress(BaseException):
            resist(depth - 1) if depth else spin()


def leave():
    raise SystemExit(3)


def interrupt():
    raise KeyboardInterrupt


FAULTS = {
    "spin": spin,
    "sleep": lambda: time.sleep(3600),
    "slow": lambda: time.sleep(0.01),
    "swallow": swallow,
    "resist": resist,
    "native": lambda: sum(itertools.repeat(1)),
    "deadlock": lambda: ctypes.PyDLL(None).sigwait(bytes(128), ctypes.byref(ctypes.c_int())),
    "segfault": lambda: ctypes.string_at(0),
    "exit": leave,
    "interrupt": interrupt,
}


HELPERS = {"__name__": "helpers"}
"""Another module of the game's, with a generator that never yields."""
exec("def moves():\n    while True:\n        pass\n    yield", HELPERS)


def misbehave(fault):
    if fault in FAULTS and not Path(os.environ.get(MENDED, "/nowhere")).exists():
        FAULTS[fault]()


@dataclass(frozen=True)
class Count:
    total: int
    rule: str
    fault: str

    def enter(self, rule):
        if rule == self.rule:
            misbehave(self.fault)


class Trouble(Game[Count, str]):
    """Counts moves for ever. A move that names a fault causes it."""

    name = "trouble"
    min_seats, max_seats = 1, 3
    late_join = True
    clock = 0
    options = {"rule": "A rule that misbehaves.", "fault": "How it does."}  # noqa: RUF012

    def setup(self, setup):
        state = Count(0, setup.options.get("rule", ""), setup.options.get("fault", "spin"))
        state.enter("setup")
        return state

    def evaluate(self, state, seat, move):
        if move.startswith("wait:"):  # It waits until a file exists.
            Path(move[5:] + "-begun").touch()
            while not Path(move[5:]).exists():
                pass
        if move.startswith("import:"):  # It imports `slow` from that folder.
            sys.path.append(move[7:])
            importlib.import_module("slow")
        misbehave(move)
        return replace(state, total=state.total + 1)

    def legal_moves(self, state, seat):
        state.enter("legal_moves")
        if state.rule == "generator":
            return HELPERS["moves"]()
        return [Action("add")]

    def time_out(self, state, seat):
        state.enter("time_out")
        return state

    def leave(self, state, seat):
        state.enter("leave")
        return state

    def finish(self, state):
        state.enter("finish")
        return state

    def decode(self, data):
        state = super().decode(data)
        state.enter("decode")
        return state

    def outcome(self, state):
        return None

    def view(self, state, seat):
        if seat is None:
            state.enter("view")
        return View({"total": state.total})
