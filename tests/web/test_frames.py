"""The frames that a node writes past aiohttp, read by aiohttp's own client."""

import json

import aiohttp
import pytest

from tests.support.players import PATIENCE, eventually
from tictac import Game, View
from tictac.config.settings import Limits
from tictac.plugins import load_games
from tictac.web.compression import CompressorPool
from tictac.web.frames import FrameWriter

STATE = b'UPD u1 m {"currentBoard":{},"text":"' + b"abcdefghij" * 100 + b'"}\r\n'


class Banner(Game):
    """A move is a number, and the view is that many characters."""

    name, min_seats, open_information = "banner", 1, True

    def setup(self, setup):
        return 0

    def legal_moves(self, state, seat):
        return []

    def evaluate(self, state, seat, move):
        return int(move)

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View(text="é" * state)


@pytest.fixture
async def dial():
    async with aiohttp.ClientSession() as session:

        async def dial(node, name, **settings):
            timeout = aiohttp.ClientWSTimeout(ws_receive=PATIENCE)
            address = f"http://127.0.0.1:{node.port}/ws"
            socket = await session.ws_connect(address, timeout=timeout, **settings)
            await ask(socket, f"CON {name}")
            return socket

        yield dial


async def ask(socket, line):
    await socket.send_str(line)
    while (reply := await socket.receive_str()).startswith("UPD"):
        pass
    assert reply.startswith("OK"), reply
    return json.loads("{" + reply.partition("{")[2]) if "{" in reply else {}


@pytest.mark.parametrize("compress", [0, 9, 15])
async def test_lines_of_every_length_arrive_whole_while_compressors_are_replaced(
    embed, dial, compress
):
    node = embed(Banner(), limits=Limits(compressors=1))
    players = [await dial(node, name, compress=compress) for name in ("ana", "bob")]
    for player in players:
        assert bool(player.compress) == bool(compress)
        await ask(player, "NEW 1 banner")
    for size in 1, 32_000, 32_001, 40_000, 200_000, 2:
        for player in players:
            for more in 0, 7:
                assert (await ask(player, f"PLA 1 . {size + more}"))["text"] == "é" * (size + more)
    pool = node.node.parts.http.websockets.compressors
    assert len(pool) == bool(compress)
    for player in players:
        await player.close()
    eventually(lambda: not len(pool))


async def test_an_operator_can_turn_compression_off(embed, dial):
    assert (await dial(embed(limits=Limits(compressors=0)), "ana", compress=15)).compress == 0


@pytest.mark.parametrize(
    ("size", "header"),
    [(125, "817d"), (126, "817e007e"), (65535, "817effff"), (65536, "817f0000000000010000")],
)
def test_a_length_takes_its_shortest_form(size, header):
    line = b"x" * size
    frames = FrameWriter(CompressorPool(1), 15, True).frames(line + b"\r\nOK 1\r\n")
    assert frames == bytes.fromhex(header) + line + b"\x81\x04OK 1"


@pytest.mark.parametrize("remembers", [True, False])
def test_earlier_states_are_used_only_if_the_client_keeps_them(remembers):
    writer = FrameWriter(CompressorPool(1), 15, remembers)
    first, second = writer.frames(STATE), writer.frames(STATE.replace(b" m ", b" n "))
    assert len(first) < len(STATE) / 10 and (len(second) < len(first)) == remembers


def test_the_states_of_go_take_under_a_tenth_of_their_bytes(embed):
    node = embed(load_games({})["go"])
    ana, bob = node.player("ana"), node.player("bob")
    ana.ok("MOD", "json")
    bob.ok("ACC", ana.ok("NEW", "go").match)
    for row in range(1, 20):
        (bob, ana)[row % 2].ok("PLA", ".", f"K{row}")
    lines = "".join(f"{it.text}\r\n" for it in ana.heard).encode()
    assert len(FrameWriter(CompressorPool(1), 15, True).frames(lines)) < len(lines) / 10
