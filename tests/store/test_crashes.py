import subprocess
import sys
from pathlib import Path

import pytest

from tests.store.logs import GAMES, logs, move, opening
from tests.store.writer import MATCHES, store_at


def kill_writer(place, after):
    """The last move that a writer had acknowledged when it was killed."""
    command = [sys.executable, "-m", "tests.store.writer", place]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as writer:
        told = [writer.stdout.readline() for _ in range(after)]
        writer.kill()
        return int([*told, *writer.stdout][-1])


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_killed_writer_loses_nothing_that_it_acknowledged(kind, request, tmp_path, opened):
    place = str(tmp_path / "a.sqlite") if kind == "sqlite" else request.getfixturevalue("database")
    for after in (1, 8, 30):
        kill_writer(place, after)
    told = kill_writer(place, 20)
    assert told >= 59

    store = await opened(store_at(place))
    found = logs(await store.claim(GAMES, 1))
    # The batch in flight may be there too, but only as a whole.
    assert found in [
        {match: [opening(), *map(move, range(1, last + 1))] for match in MATCHES}
        for last in (told, told + 1)
    ]
