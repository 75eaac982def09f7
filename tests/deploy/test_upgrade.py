"""compose.yaml: containers are replaced, and the volumes keep everything."""

import asyncio
from contextlib import closing

import pytest

from tests.deploy.backups import log_in
from tests.deploy.load import DRAW, match_on, moves_in, playing
from tests.deploy.stack import NODES
from tests.support.club import register, start_match
from tests.support.players import Player

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def stack(start):
    return start("sqlite")


async def test_a_rolling_upgrade_loses_nothing(stack):
    async with playing(stack):
        for node in NODES:
            await asyncio.to_thread(stack.up, "--no-deps", "--force-recreate", node)
    await stack.expect_members(*NODES)


async def test_matches_and_the_cookie_outlive_every_container(stack):
    cookie = await stack.execute("a", "cat", "/secrets/node/cookie")
    async with await stack.connect() as x, await stack.connect() as o:
        match = await match_on("a", x, o)
        await asyncio.to_thread(stack.compose, "stop")
        for service in (*NODES, "demo"):
            assert (await stack.inspect(service))["State"]["ExitCode"] == 0
        await asyncio.to_thread(stack.compose, "down")
        await asyncio.to_thread(stack.up)
        await o.play(match, DRAW[1])
        assert await moves_in(o, match) == DRAW[:2]
    assert await stack.execute("c", "cat", "/secrets/node/cookie") == cookie


def test_the_club_is_transferred_to_the_postgresql_stack(stack):
    """This is the recipe in docs/deploy.md. It changes the stack, so it comes last."""
    with closing(Player(stack.port)) as ana, closing(Player(stack.port)) as bob:
        match = start_match(register(ana.log_in("ana")), bob.log_in("bob"), "grace=600")
        ana.ok("PLA", match, 5)

    stack.compose("stop")
    stack.prepare("postgres")
    stack.compose("up", "--detach", "--wait", "db1")
    volumes = [f"--volume={stack.name}_data-{node}:/{node}" for node in "bc"]
    command = ["tictac", "transfer", "--data=/data", "--data=/b", "--data=/c"]
    stack.compose("run", "--rm", "--no-deps", *volumes, "a", *command)
    stack.up()

    assert log_in(stack, "ana") == "OK"
    with closing(Player(stack.port)) as again:
        again.log_in("bob", bob.token).update("stateChanged")
        assert again.ok("PLA", match, 1)["board"] == "O../.X./..."
