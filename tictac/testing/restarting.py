"""Replaying matches in a new process, as a node does after a restart.

That shows what one process hides: the order of a set of strings, `hash`, and whatever the rules
have put by in a global or on `self`.
"""

import contextlib
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tictac.matches import replay
from tictac.matches.table import Table
from tictac.plugins import import_file
from tictac.rules.game import AnyGame
from tictac.store.events import Change, Event, Snapshot
from tictac.testing.table import alike

SECONDS = 300


class Record(NamedTuple):
    """A match's log, and a snapshot of the table after each change in it."""

    events: list[Event]
    tables: list[Snapshot]


def record(game: AnyGame, opening: Table, log: Sequence[tuple[Change, Table]]) -> Record:
    events: list[Event] = [replay.snapshot(game, opening, 0), *(change for change, _ in log)]
    return Record(events, [replay.snapshot(game, table, 0) for _, table in log])


def freeze(game: AnyGame) -> bytes | None:
    """The game as it is now, for another process; None if pickle can't carry it."""
    module = sys.modules.get(type(game).__module__)
    if module is None or module.__name__ == "__main__":
        return None
    try:
        fields = {key: value for key, value in vars(game).items() if key != "_decoder"}
        made = pickle.dumps((type(game), fields))
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return pickle.dumps((sys.path, module.__name__, module.__file__, made))


def first_difference(frozen: bytes, records: list[Record]) -> tuple[int, int] | None:
    """A record that replays differently, and how many of its changes it takes to show that."""
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    ran = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        input=frozen + pickle.dumps(records),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONHASHSEED": seed},
        timeout=SECONDS,
        check=True,
    )
    found: tuple[int, int] | None = pickle.loads(ran.stdout)
    return found


def serve() -> None:
    # Keep the pipe to ourselves: a game's `print` must not land in it.
    answer = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.path, module, file, made = pickle.load(sys.stdin.buffer)
    try:
        importlib.import_module(module)
    except ImportError:
        sys.modules[module] = import_file(Path(file))
    cls, fields = pickle.loads(made)
    game = cls.__new__(cls)
    vars(game).update(fields)
    differences = (
        (number, count)
        for number, it in enumerate(pickle.load(sys.stdin.buffer))
        if (count := _changes_until_it_differs(game, it))
    )
    answer.write(pickle.dumps(next(differences, None)))


def _changes_until_it_differs(game: AnyGame, record: Record) -> int:
    tables: list[Table] = []
    with contextlib.suppress(Exception):  # What it can't replay at all is a difference too.
        for _, table in replay.replay(game, record.events):
            tables.append(table)

    def holds(count: int) -> bool:
        expected = replay.rebuild(game, [record.tables[count - 1]])
        return count < len(tables) and alike(game, tables[count], expected)

    last = len(record.tables)
    if not last or holds(last):
        return 0
    return next(count for count in range(1, last + 1) if not holds(count))
