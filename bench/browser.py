"""The browser's path: a node's CPU and bytes for a move, over WebSocket with JSON states.

    python -m bench.browser [--tictac COMMAND] [--against COMMAND] [--compress] [GAME…]

Tables of two play seeded random moves flat out on one `memory` node, alone and then each with 20
observers. CPU includes making and joining the matches. With `--against`, the two servers take
turns, and each ratio is the median over the pairs of runs. Needs Linux.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import random
import secrets
import socket
import statistics
import struct
import sys
import tempfile
from collections.abc import Awaitable, Iterator
from pathlib import Path
from typing import Any

import aiohttp
import msgspec
import psutil
import uvloop

from bench import common
from bench.yardstick import free_ports, running
from tictac.rules.random_moves import random_moves
from tictac.rules.view import Action

RELEASED = {"tictactoe": 600, "scotland": 300, "openspiel.chess": 240, "openspiel.go": 200}
"""The games that the first release has, each with the moves that a table makes in a run."""
ADDED = {"chess": 240, "go": 200, "thorns": 240, "fogbound": 240}
EXAMPLES = Path(__file__).parents[1] / "examples"
OBSERVERS, TABLES = 20, 8
LONGEST_MATCH = 200
BYTES_RECEIVED = struct.Struct("128xQ")
"""Where Linux's TCP_INFO has that count."""

Cases = dict[str, dict[str, float]]
"""The figures of each case, which is a game and a number of observers."""


class Seen(msgspec.Struct):
    """What a player reads of a state."""

    seq: int = -1
    phase: str = ""
    minSeats: int = 2
    actions: list[Action] = []


class Page:
    """One connection, which acknowledges no update, like the real page."""

    def __init__(self, ws: aiohttp.ClientWebSocketResponse[Any]) -> None:
        self.ws, self.state = ws, Seen()

    async def ask(self, line: str) -> tuple[str, bool]:
        """The match that the reply names, and whether it is an OK."""
        await self.ws.send_str(line)
        while True:
            kind, _, match, _ = await self._read()
            if kind != "UPD":
                return match, kind == "OK"

    async def catch_up(self, seq: int) -> None:
        while self.state.seq < seq:
            await self._read()

    async def watch(self, match: str) -> Awaitable[None]:
        async def until_the_end() -> None:
            while '"matchFinished"' not in (await self.ws.receive_str(timeout=60))[:80]:
                pass

        await self.ask(f"OBS 1 {match}")
        return asyncio.create_task(until_the_end())

    def received(self) -> int:
        info = self.ws.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 256)
        return int(BYTES_RECEIVED.unpack_from(info)[0])

    async def _read(self) -> list[str]:
        words = [*(await self.ws.receive_str(timeout=60)).split(" ", 3), "", ""][:4]
        if '"actions":' in words[3] and '"matchFinished"' not in words[3][:40]:
            self.state = msgspec.json.decode(words[3], type=Seen)
        return words


async def connect(session: aiohttp.ClientSession, port: int, compress: bool) -> Page:
    page = Page(await session.ws_connect(f"ws://127.0.0.1:{port}/ws", compress=15 * compress))
    await page.ask(f"CON p{secrets.token_hex(6)}")
    return page


async def play_match(
    players: list[Page], observers: list[Page], game: str, most: int, draw: random.Random
) -> int:
    """Returns how many moves were made."""
    first, *others = players
    match, made = await first.ask(f"NEW 1 {game} clock=0")
    if not made:
        raise SystemExit(f"The server makes no match of {game}.")
    players = [first, *others[: max(1, first.state.minSeats - 1)]]
    for other in players[1:]:
        await other.ask(f"ACC 1 {match}")
    await first.ask(f"BGN 1 {match}")
    watching = [await it.watch(match) for it in observers]
    moves, seq = 0, max(it.state.seq for it in players)
    while moves < most:
        for player in players:
            await player.catch_up(seq)
        if (mover := next((it for it in players if it.state.actions), None)) is None:
            break
        for move in random_moves(mover.state.actions, draw.randrange):
            if (await mover.ask(f"PLA 1 {match} {move} key=k{moves}"))[1]:
                break
        moves, seq = moves + 1, mover.state.seq
    for player in players:
        await player.ask(f"PLA 1 {match} resign")
    await asyncio.gather(*watching)
    return moves


async def measure(
    port: int, pid: int, game: str, watchers: int, compress: bool
) -> dict[str, float]:
    server, wanted = psutil.Process(pid), (RELEASED | ADDED)[game]

    async def play(table: list[Page], moves: int, seed: int) -> None:
        draw = random.Random(seed)
        while moves > 0:
            moves -= await play_match(table[:4], table[4:], game, min(moves, LONGEST_MATCH), draw)

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        tables = [
            [await connect(session, port, compress) for _ in range(4 + watchers)]
            for _ in range(TABLES)
        ]
        await asyncio.gather(*(play(it, 20, -n) for n, it in enumerate(tables, 1)))
        players = [page for table in tables for page in table[:4]]
        observers = [page for table in tables for page in table[4:]]

        def totals() -> dict[str, float]:
            found = {"cpu_us": sum(server.cpu_times()[:2]) * 1e6}
            found["players_bytes"] = sum(it.received() for it in players)
            if watchers:
                found["observer_bytes"] = sum(it.received() for it in observers) / watchers
            return found

        before = totals()
        await asyncio.gather(*(play(it, wanted, n) for n, it in enumerate(tables)))
        return {key: (it - before[key]) / (TABLES * wanted) for key, it in totals().items()}


@contextlib.contextmanager
def serving(command: str, games: list[str]) -> Iterator[tuple[int, int]]:
    """Runs a node, and gives its port and its process id."""
    port, link = free_ports(2)
    files = [f"--game={file}" for it in games if (file := EXAMPLES / f"{it}.py").exists()]
    with tempfile.TemporaryDirectory() as data:
        flags = f"--name n@127.0.0.1:{link} --port {port} --store memory --data {data} --cookie"
        words = [command, "node", *flags.split(), secrets.token_hex(16), *files]
        with running([words], [port]) as pids:
            yield port, pids[0]


def run_cases(commands: list[str], games: list[str], compress: bool) -> list[Cases]:
    """The servers take turns at each case, so that the machine's speed has little time to drift."""
    results: list[Cases] = [{} for _ in commands]
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(serving(it, games)) for it in commands]
        for game, watchers in itertools.product(games, (0, OBSERVERS)):
            for (port, pid), cases in zip(servers, results, strict=True):
                cases[f"{game} {watchers}"] = uvloop.run(
                    measure(port, pid, game, watchers, compress)
                )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", nargs="*", metavar="GAME", help=f"of {', '.join(RELEASED | ADDED)}"
    )
    parser.add_argument("--tictac", default=str(Path(sys.executable).with_name("tictac")))
    parser.add_argument("--against", help="another tictac command, such as the first release's")
    parser.add_argument("--compress", action="store_true", help="ask for it, as browsers do")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    games = args.games or list(RELEASED if args.against else RELEASED | ADDED)
    commands = [args.tictac, *filter(None, [args.against])]
    runs = [run_cases(commands, games, args.compress) for _ in range(args.runs)]

    report: dict[str, Any] = {}
    for case, figures in runs[0][0].items():
        row = report[case] = {}
        for key in figures:
            row[key] = round(statistics.median(pair[0][case][key] for pair in runs))
            if args.against:
                ratios = [ours[case][key] / theirs[case][key] for ours, theirs in runs]
                row[f"{key}_ratio"] = round(statistics.median(ratios), 3)
        print(case, json.dumps(row), file=sys.stderr)
    if args.against:
        ratios = [it["cpu_us_ratio"] for it in report.values()]
        report["cpu_ratio"] = round(statistics.geometric_mean(ratios), 3)
    common.record("browser", report)


if __name__ == "__main__":
    main()
