"""A bot meets organisers and bystanders whose every step the test decides."""

import asyncio
import contextlib

import pytest

from tests.support.examples import EXAMPLES
from tictac.arena import notes
from tictac.arena.brain import Brain
from tictac.arena.guest import Guest
from tictac.arena.hall import open_hall
from tictac.arena.listener import Listener
from tictac.arena.local import LocalEntrant
from tictac.arena.terms import Terms
from tictac.client import Client
from tictac.errors import OperatorError

TERMS = Terms("tictactoe", seats=2, clock=60, match_time=60)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


@pytest.fixture
async def log_in(embed):
    address = f"127.0.0.1:{embed().port}"
    async with contextlib.AsyncExitStack() as exits:

        async def connect(name):
            return await exits.enter_async_context(Listener(await Client.connect(name, address)))

        yield connect


@contextlib.asynccontextmanager
async def attending(listener, most_matches):
    said, brain = [], Brain(EXAMPLES / "bots" / "first_bot.py")
    entrant = LocalEntrant("ana", brain, listener, lambda *_: None)
    task = asyncio.create_task(
        Guest(listener, entrant, "arena", most_matches, said.append).attend()
    )
    try:
        yield task, said
    finally:
        task.cancel()
        await asyncio.wait([task])
        await entrant.close()


async def test_a_bot_heeds_only_its_organiser_and_only_so_often(log_in):
    ana, arena, other = [await log_in(name) for name in ("ana", "arena", "other")]
    async with open_hall(arena, "tictactoe", []) as hall, attending(ana, 1) as (task, said):
        await until(lambda: said)
        (match,) = arena.client.states
        await other.client.observe(match)
        assert await notes.Post(other.client, match).send("ana", notes.Sit(1, TERMS))
        await other.client.say(match, "{not a note")
        (entrant,) = hall.close_entries()
        ticket = await entrant.sit(TERMS, None, "")
        assert set(ana.client.states) == {match, ticket.match}
        await notes.Post(arena.client, match).send("ana", notes.Sit(2, TERMS))
        with pytest.raises(OperatorError, match="more matches"):
            await task
        assert set(ana.client.states) == {match}


async def test_a_late_bot_is_told_and_enters_the_next_contest(log_in):
    ana, arena = await log_in("ana"), await log_in("arena")
    async with contextlib.AsyncExitStack() as exits:
        async with open_hall(arena, "tictactoe", []) as hall:
            hall.close_entries()
            task, said = await exits.enter_async_context(attending(ana, 9))
            await until(lambda: said)
            assert (hall.late, hall.present) == (["ana"], [])
        await arena.client.bye()
        arena = await log_in("arena")
        async with open_hall(arena, "tictactoe", []):
            await until(lambda: len(said) == 2)
        await arena.client.bye()
        await task
    assert ["has begun" in said[0], "Entered" in said[1]] == [True, True]


def test_a_match_with_no_time_limit_is_no_invitation():
    sit = '{"type":"Sit","turn":1,"terms":{"game":"g","seats":2,"clock":%d,"match_time":9}}'
    assert notes.read(sit % 5).terms.clock == 5
    assert notes.read(sit % 0) is None
