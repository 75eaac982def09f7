"""Replaying matches in a new process, as a node does after a restart.

A replay in the same process would miss rules that depend on the order of a set of strings, on
`hash`, or on something that they have kept in a global or on `self`.
"""

import os
import pickle
import sys
from collections.abc import Sequence
from typing import NamedTuple

from tictac.engine import replay
from tictac.engine.events import Change, LogEntry, Snapshot
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame
from tictac.system.process import run_module

SECONDS = 300
"""How long the child process may take for all its replays."""


class ReplayCase(NamedTuple):
    """A match's log, and a snapshot of the match after each change in it."""

    events: list[LogEntry]
    snapshots: list[Snapshot]


def record(
    game: AnyGame, opening: MatchState, log: Sequence[tuple[Change, MatchState]]
) -> ReplayCase:
    events: list[LogEntry] = [replay.snapshot(game, opening, 0), *(change for change, _ in log)]
    return ReplayCase(events, [replay.snapshot(game, match, 0) for _, match in log])


def freeze(game: AnyGame) -> bytes | None:
    """The game, pickled for another process, or None if it can't be pickled."""
    module = sys.modules.get(type(game).__module__)
    if module is None or module.__name__ == "__main__":
        return None
    try:
        fields = {key: value for key, value in vars(game).items() if key != "_decoder"}
        made = pickle.dumps((type(game), fields))
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return pickle.dumps((sys.path, module.__name__, module.__file__, made))


def first_difference(frozen: bytes, records: list[ReplayCase]) -> tuple[int, int] | None:
    """The index of a case that replays differently, and after how many changes it differs."""
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    env = os.environ | {"PYTHONHASHSEED": seed}
    ran = run_module("tictac.testing.replay_worker", frozen + pickle.dumps(records), SECONDS, env)
    if ran.returncode:
        raise RuntimeError(f"The replay failed to run:\n{ran.stderr.decode(errors='replace')}")
    found: tuple[int, int] | None = pickle.loads(ran.stdout)
    return found
