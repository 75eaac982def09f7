"""Every release must open what each earlier format stored. The files in fixtures/ never change."""

import asyncio
import math
import shutil
from pathlib import Path

import pytest

from tests.store.fixtures.make import TOKEN
from tictac.engine.events import Played
from tictac.engine.replay import rebuild
from tictac.games.tictactoe import TicTacToe
from tictac.sleep import summary
from tictac.store.base import Sleeper, SleepSchedule
from tictac.store.factory import make_store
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


@pytest.mark.parametrize("version", range(1, file.VERSION + 1))
def test_a_stored_files_sleepers_wake(version, tmp_path, embed):
    shutil.copy(FIXTURES / f"sqlite-v{version}-sleepers.sqlite", tmp_path / "ann.sqlite")
    check_sleepers(embed, lambda: make_store("sqlite", node="ann", data=tmp_path, keep=math.inf))


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_stored_databases_sleepers_wake(version, postgres, database, embed):
    postgres.sql((FIXTURES / f"postgres-v{version}-sleepers.sql").read_text(), database)
    check_sleepers(embed, lambda: make_store(database, node="ann", data=None, keep=math.inf))


def check_sleepers(embed, make):
    async def look():
        await (store := make()).open()
        try:
            assert await store.claim(["tictactoe"], 1) == []
            assert (await store.read_schedule(["tictactoe"], 1)).count == 2
            [challenge] = await store.find_sleepers(["bob"], invited=True)
            assert summary.decode(challenge.summary).listing.players == ["ann"]
            return challenge.match
        finally:
            await store.close()

    challenge = asyncio.run(look())
    bob = embed(store=make()).player("bob", TOKEN)
    match = bob.update("stateChanged", board=".../.X./...").match
    assert bob.ok("PLA", match, 1)["board"] == "O../.X./..."
    assert bob.ok("ACC", challenge)["turn"] == "ann"


async def check(store):
    game = TicTacToe()
    claimed = await store.claim([game.name], 1)
    states = {chapter.match: rebuild(game, chapter.events) for chapter in claimed}
    assert {match: (state.phase, state.state) for match, state in states.items()} == {
        "waiting": ("waiting", "........."),
        "running": ("playing", "O.O.X...X"),
    }
    assert states["running"].has_accepted("id-bob", "key1")
    assert rebuild(game, (await store.read("running", 0)).events).state == "O...X...."

    await store.commit([("running", Played(0, "2"))])
    assert rebuild(game, (await store.read("running")).events).state == "OXO.X...X"

    await store.sleep([Sleeper("running", 7, {"id-bob": "bob"}, (), b"")])
    assert await store.read_schedule([game.name], 5) == SleepSchedule(1, [("running", 7)])
    [woken] = await store.wake(["running"], [game.name])
    assert rebuild(game, woken.events).state == "OXO.X...X"

    endings = {"won": ("win", (0,)), "resigned": ("resigned", (1,)), "late": ("timeout", (1,))}
    for match, ending in endings.items():
        chapter = await store.read(match)
        state = rebuild(game, chapter.events)
        assert chapter.closed
        assert (state.reason, state.winners) == ending
