"""compose.yaml: three nodes with SQLite, HAProxy and the demo players."""

import contextlib
import json
import re

import aiohttp
import pytest

from tests.deploy.backups import check_backup_and_restore
from tests.deploy.load import DRAW, match_on, moves_in, others, playing
from tests.deploy.stack import NODES, until
from tictac.client import Client, Refused

pytestmark = pytest.mark.timeout(900)

PER_ADDRESS = 30


@pytest.fixture(scope="module")
def stack(start):
    return start("sqlite", TICTAC_LIMIT=f"per-address={PER_ADDRESS}")


async def test_players_on_different_containers_play_a_match_that_a_third_owns(stack):
    await stack.expect_members(*NODES)
    async with await stack.connect("a") as x, await stack.connect("b") as o:
        match = await match_on("c", x, o)
        for number, move in enumerate(DRAW[1:]):
            state = await (o, x)[number % 2].play(match, move)
        assert (state.node, state.reason) == ("c", "draw")


async def test_telnet_and_a_websocket_meet_on_the_one_port(stack):
    reader, writer = await stack.dial()

    async def type_in(line):
        writer.write(line.encode() + b"\r\n")
        return (await reader.readline()).decode()

    assert (await type_in("CON typist")).startswith("OK typist")
    match = (await type_in("NEW 1")).split()[2]
    site = f"http://127.0.0.1:{stack.port}"
    async with aiohttp.ClientSession(site) as web, web.ws_connect("/ws", origin=site) as socket:
        for line in ("CON surfer", f"ACC 1 {match}"):
            await socket.send_str(line)
            reply = await socket.receive_str()
        assert "typist" in reply
        assert "surfer" in (await reader.readline()).decode()
        await socket.send_str("BYE")
    writer.write(b"BYE\r\n")
    await reader.read()
    writer.close()


async def test_the_same_port_serves_http(stack):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{stack.port}") as web:
        async with web.get("/api/status") as answer:
            assert {node["name"] for node in (await answer.json())["nodes"]} == {*NODES}
        async with web.get("/readyz") as answer:
            assert await answer.text() == "ready\n"


async def test_demo_players_keep_matches_going(stack):
    async with await stack.connect() as watcher:
        watched = {}

        async def seen_enough():
            for listed in (await watcher.matches(status="playing")).matches:
                if listed.players[0].startswith("demo-") and listed.match not in watched:
                    watched[listed.match] = await watcher.observe(listed.match)
            ended = [match for match in watched if match not in watcher.states]
            return ended and {state.game for state in watched.values()} >= {"tictactoe", "scotland"}

        await until(seen_enough)
    log = await stack.docker("logs", "demo")
    players = re.findall(r"(\S+) is playing", log)
    assert len(players) == 5
    assert not any(f"{name} will start again" in log for name in players)


async def test_nothing_runs_as_root_and_only_the_proxy_is_published(stack):
    for service in (*NODES, "proxy", "demo"):
        assert await stack.execute(service, "id", "-u") != "0"
        published = await stack.docker("port", service)
        assert published == (f"8000/tcp -> 127.0.0.1:{stack.port}" if service == "proxy" else "")


async def test_the_image_is_the_compiled_build_and_has_no_compiler(stack):
    assert "(compiled, " in await stack.execute("a", "tictac", "--version")
    assert await stack.execute("a", "sh", "-c", "command -v cc gcc mypyc || true") == ""


async def test_the_cookie_is_in_its_volume_and_nowhere_else(stack):
    cookie = await stack.execute("a", "cat", "/secrets/node/cookie")
    assert len(cookie) == 64
    assert cookie not in await stack.docker("inspect", *NODES) + stack.compose("logs")
    assert await stack.execute("demo", "find", "/secrets", "-type", "f") == ""
    status = json.loads(await stack.execute("a", "tictac", "status", "--json"))
    assert [node["state"] for node in status["nodes"]] == ["up"] * 3


async def test_limits_count_the_client_and_not_the_proxy(stack):
    async with contextlib.AsyncExitStack() as crowd:
        refused = 0
        for number in range(3 * PER_ADDRESS + 10):
            try:
                client = await Client.connect(f"crowd{number}", opener=stack.dial)
                await crowd.enter_async_context(client)
            except ConnectionError:
                refused += 1
        assert 10 <= refused < PER_ADDRESS
        log_in = "exec 3<>/dev/tcp/proxy/8000; echo CON elsewhere >&3; head -1 <&3"
        assert (await stack.execute("demo", "bash", "-c", log_in)).startswith("OK elsewhere")


async def test_a_killed_node_comes_back_with_its_matches(stack):
    async with playing(stack), await stack.connect("b") as x, await stack.connect("a") as o:
        match = await match_on("b", x, o)
        await stack.docker("kill", "b")
        await stack.expect_members("a", "c")
        async with await Client.connect("hasty", opener=stack.dial, patience=0) as hasty:
            with pytest.raises(Refused) as refusal:
                await hasty.observe(match)
            assert refusal.value.code == "unavailable"
            assert (await hasty.new()).node in ("a", "c")
        await stack.docker("start", "b")
        await o.play(match, DRAW[1])
        assert (await x.play(match, DRAW[2])).node == "b"
        assert await moves_in(x, match) == DRAW[:3]
        await stack.expect_members(*NODES)


async def test_a_backup_is_private_and_restores_the_matches(stack, tmp_path):
    files = [f"{node}.{ending}" for ending in ("keeper", "sqlite") for node in NODES]
    await check_backup_and_restore(stack, tmp_path, [*files, "a.records.sqlite"])
    assert await stack.execute("a", "stat", "-c", "%U %a", "a.sqlite") == "tictac 600"


@pytest.mark.parametrize("moved", [False, True], ids=["same address", "new address"])
async def test_a_node_that_was_cut_off_joins_again(stack, moved):
    address = f"{stack.subnet}.200" if moved else await stack.address("c")
    started = (await stack.inspect("c"))["State"]["StartedAt"]
    async with playing(stack), await stack.connect("c") as x, await stack.connect("a") as o:
        match = await match_on("c", x, o)
        await stack.cut_off("c")
        await stack.expect_members(*others("c"))
        assert (await x.request("STA", repeatable=True)).data["node"] != "c"
        await stack.heal("c", address)
        await o.play(match, DRAW[1])
        assert (await x.play(match, DRAW[2])).node == "c"
        await stack.expect_members(*NODES)
    assert await stack.address("c") == address
    assert (await stack.inspect("c"))["State"]["StartedAt"] == started
