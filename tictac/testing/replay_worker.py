"""The child process of restarting.py: it replays matches, and reports the first that differs."""

import contextlib
import importlib
import pickle
import sys
from pathlib import Path

from tictac.engine import replay
from tictac.engine.state import MatchState
from tictac.plugins import import_file
from tictac.rules.game import AnyGame
from tictac.system.process import take_pipes
from tictac.testing.restarting import ReplayCase
from tictac.testing.table import alike


def main() -> None:
    request, reply = take_pipes()
    sys.path, module, file, made = pickle.load(request)
    try:
        importlib.import_module(module)
    except ImportError:
        sys.modules[module] = import_file(Path(file))
    cls, fields = pickle.loads(made)
    game = cls.__new__(cls)
    vars(game).update(fields)
    differences = (
        (number, count)
        for number, it in enumerate(pickle.load(request))
        if (count := _changes_until_it_differs(game, it))
    )
    with reply:
        pickle.dump(next(differences, None), reply)


def _changes_until_it_differs(game: AnyGame, record: ReplayCase) -> int:
    replayed: list[MatchState] = []
    with contextlib.suppress(Exception):  # A change that fails to replay is a difference too.
        for _, match in replay.replay(game, record.events):
            replayed.append(match)

    def holds(count: int) -> bool:
        expected = replay.rebuild(game, [record.snapshots[count - 1]])
        return count < len(replayed) and alike(game, replayed[count], expected)

    last = len(record.snapshots)
    if not last or holds(last):
        return 0
    return next(count for count in range(1, last + 1) if not holds(count))


if __name__ == "__main__":
    main()
