"""compose.yaml: containers are replaced, and the volumes keep everything."""

import asyncio

import pytest

from tests.deploy.load import DRAW, match_on, moves_in, playing
from tests.deploy.stack import NODES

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
