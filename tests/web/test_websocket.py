import json

import aiohttp
import pytest

from tests.support.players import PATIENCE
from tictac.config.settings import Limits
from tictac.web.websocket import MAX_MESSAGE


@pytest.fixture
async def dial():
    async with aiohttp.ClientSession() as session:

        def dial(node, **settings):
            timeout = aiohttp.ClientWSTimeout(ws_receive=PATIENCE)
            return session.ws_connect(
                f"http://127.0.0.1:{node.port}/ws", timeout=timeout, **settings
            )

        yield dial


async def say(socket, line):
    await socket.send_str(line)
    return await socket.receive_str()


async def rest(socket):
    """The lines that come before the server closes."""
    return [message.data async for message in socket]


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        (None, True),
        ("http://127.0.0.1:{port}", True),
        ("https://127.0.0.1:{port}", True),
        ("https://games.example", True),
        ("http://games.example", False),
        ("https://games.example:8443", False),
        ("https://games.example.other.example", False),
        ("http://127.0.0.1:1", False),
        ("http://[", False),
        ("null", False),
        ("", False),
    ],
)
async def test_only_our_own_pages_may_connect(embed, dial, origin, allowed):
    node = embed(public_url="https://Games.example:443/club")
    headers = {} if origin is None else {"Origin": origin.format(port=node.port)}
    if allowed:
        assert await say(await dial(node, headers=headers), "PNG 1") == "OK 1"
    else:
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await dial(node, headers=headers)
        assert refusal.value.status == 403


async def test_each_message_is_a_line_in_json_mode(embed, dial):
    socket = await dial(embed())
    reply = await say(socket, "CON 1 mia")
    assert json.loads(reply.removeprefix("OK 1 "))["name"] == "mia"
    await socket.send_bytes(b"PNG 2 \xff")
    assert (await socket.receive_str()).split()[2] == "bad_command"
    await socket.send_bytes(bytes.fromhex("fffd06"))  # Telnet would be sent a timing mark.
    assert (await socket.receive_str()).split()[2] == "bad_command"
    await socket.send_str("BYE 3")
    assert await rest(socket) == ["OK 3"]


async def test_a_long_line_is_refused_and_a_huge_message_ends_the_connection(embed, dial):
    socket = await dial(embed())
    assert (await say(socket, "HLP 1 " + "x" * 5000)).split()[2] == "too_long"
    assert await say(socket, "PNG 2") == "OK 2"
    await socket.send_str("x" * (MAX_MESSAGE + 1))
    assert await rest(socket) == []
    assert socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


async def test_a_socket_that_never_logs_in_is_closed(embed, dial):
    [last] = await rest(await dial(embed(limits=Limits(login_seconds=1))))
    assert '"reason":"limit"' in last


async def test_a_flood_is_refused_and_then_cut_off(embed, dial):
    socket = await dial(embed(limits=Limits(commands=10, loopback=True)))
    await say(socket, "CON 1 mia")
    await socket.send_str("PNG 2\n" * 2000)
    lines = await rest(socket)
    assert any(line.startswith("ERROR 2 limit") for line in lines)
    assert '"reason":"limit"' in lines[-1]


async def test_sockets_count_toward_the_limit_of_an_address(embed, dial):
    node = embed(limits=Limits(per_address=1, loopback=True))
    first = await dial(node)
    with pytest.raises(aiohttp.ClientError):
        await dial(node)
    assert await say(first, "PNG 1") == "OK 1"
