import asyncio
import os
import signal

import psutil
import pytest

from tests.bots import ponder
from tictac import Action, View
from tictac.bots.pool import BotPool
from tictac.bots.requests import MoveRequest, WorkerConfig


@pytest.fixture
async def pool(monkeypatch):
    monkeypatch.setattr("tictac.bots.pool.THINK_SECONDS", 60)
    made = BotPool(WorkerConfig([ponder.__file__], []))
    yield made
    await made.close()


def ask(pool, order="pid"):
    return pool.find_move(MoveRequest("ponder", 0, View(caption=order), [Action("1")]))


async def gone(pid):
    async with asyncio.timeout(20):
        while psutil.pid_exists(int(pid)):
            await asyncio.sleep(0.01)
    await asyncio.sleep(0.001)  # One more turn of the loop, in which it sees the pipe close.


async def test_a_process_is_reused_survives_a_failing_bot_and_ends_with_the_pool(pool):
    pid = await ask(pool)
    assert int(pid) != os.getpid()
    assert await ask(pool, "raise") is None
    assert await ask(pool) == pid
    await pool.close()
    assert not psutil.pid_exists(int(pid))


async def test_a_process_that_died_while_idle_costs_no_move(pool):
    pid = await ask(pool)
    os.kill(int(pid), signal.SIGKILL)
    await gone(pid)
    assert await ask(pool) not in (None, pid)
    assert await ask(pool, "exit") is None


async def test_a_process_that_thinks_too_long_is_killed(pool, monkeypatch, tmp_path):
    pid = await ask(pool)
    monkeypatch.setattr("tictac.bots.pool.THINK_SECONDS", 0.1)
    assert await ask(pool, f"wait {tmp_path}") is None
    assert not psutil.pid_exists(int(pid))


async def test_an_idle_process_ends(pool, monkeypatch):
    monkeypatch.setattr("tictac.bots.pool.IDLE_SECONDS", 0.01)
    await gone(await ask(pool))
