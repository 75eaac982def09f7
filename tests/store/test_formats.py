"""Every release must open what each earlier format stored. The files in fixtures/ never change."""

import math
import shutil
from pathlib import Path

import pytest

from tictac.games.tictactoe import TicTacToe
from tictac.matches.replay import rebuild
from tictac.store.choose import make_store
from tictac.store.events import Played
from tictac.store.postgres import schema
from tictac.store.sqlite import file

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("version", range(1, file.VERSION + 1))
async def test_a_stored_file_opens(version, tmp_path, opened):
    shutil.copy(FIXTURES / f"sqlite-v{version}.sqlite", tmp_path / "ann.sqlite")
    await check(await opened(make_store("sqlite", node="ann", data=tmp_path, keep=math.inf)))


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
async def test_a_stored_database_opens(version, postgres, database, opened):
    postgres.sql((FIXTURES / f"postgres-v{version}.sql").read_text(), database)
    await check(await opened(make_store(database, node="ann", data=None, keep=math.inf)))


async def check(store):
    game = TicTacToe()
    claimed = await store.claim([game.name], 1)
    tables = {chapter.match: rebuild(game, chapter.events) for chapter in claimed}
    assert {match: (table.phase, table.state) for match, table in tables.items()} == {
        "waiting": ("waiting", "........."),
        "running": ("playing", "O.O.X...X"),
    }
    assert tables["running"].has_accepted("id-bob", "key1")
    assert rebuild(game, (await store.read("running", 0)).events).state == "O...X...."

    await store.commit([("running", Played(0, "2"))])
    assert rebuild(game, (await store.read("running")).events).state == "OXO.X...X"

    endings = {"won": ("win", (0,)), "resigned": ("resigned", (1,)), "late": ("timeout", (1,))}
    for match, ending in endings.items():
        chapter = await store.read(match)
        table = rebuild(game, chapter.events)
        assert chapter.closed
        assert (table.reason, table.winners) == ending
