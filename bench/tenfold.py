"""What ten times the matches costs: CPU a move, a page of LSG, and recovery for each match.

The same 200 connections play the same number of moves at both sizes, spread over all matches.
"""

import argparse
import asyncio
import contextlib
import statistics
import time

import uvloop

from bench.common import cpu_seconds, record, running
from tests.support.nodes import NodeProcess
from tests.support.players import Player
from tictac.bench.pairs import CELLS

PAIRS = 100
PAGES = 300


class Talker:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    async def ask(self, line: str) -> list[str]:
        self.writer.write(line.encode() + b"\r\n")
        while (reply := await self.reader.readline()).startswith(b"UPD"):
            pass
        if not reply.startswith(b"OK"):
            raise SystemExit(f"{line} got {reply!r}")
        return reply.decode().split(" ", 3)


async def log_in(node: NodeProcess, name: str) -> Talker:
    talker = Talker(*await asyncio.open_connection("127.0.0.1", node.port))
    await talker.ask(f"CON {name}")
    return talker


async def start_match(pair: list[Talker]) -> str:
    match = (await pair[0].ask("NEW n"))[2]
    await pair[1].ask(f"ACC a {match}")
    return match


async def play(pair: list[Talker], matches: list[str], moves: range) -> None:
    """Make these moves in every match in turn. One that ends is replaced at once."""
    for move in moves:
        turn = move % len(CELLS)
        for index, match in enumerate(matches):
            await pair[turn % 2].ask(f"PLA m {match} {CELLS[turn]}")
            if turn == len(CELLS) - 1:
                matches[index] = await start_match(pair)


async def load(node: NodeProcess, size: int, moves: int) -> dict[str, float]:
    """Leaves `size` matches unfinished, each with four moves made."""
    pairs = [[await log_in(node, f"p{n}{side}") for side in "xo"] for n in range(PAIRS)]

    async def fill(pair: list[Talker]) -> list[str]:
        return [await start_match(pair) for _ in range(size // PAIRS)]

    held = await asyncio.gather(*map(fill, pairs))
    await asyncio.gather(*map(play, pairs, held, [range(4)] * PAIRS))
    before = cpu_seconds([node])
    await asyncio.gather(*map(play, pairs, held, [range(4, 4 + moves // size)] * PAIRS))
    used, pages = cpu_seconds([node]) - before, []
    for _ in range(PAGES):
        began = time.perf_counter()
        await pairs[0][0].ask("LSG l")
        pages.append(time.perf_counter() - began)
    node.kill()
    return {"cpu_us_per_move": used / moves * 1e6, "lsg_ms": statistics.median(pages) * 1e3}


def start_up_seconds(node: NodeProcess, matches: int) -> float:
    """From listening to answering, between which a node recovers: the best of five starts."""
    times = []
    for _ in range(5):
        node.launch()
        player, began = connect_at_once(node), time.perf_counter()
        player.ok("PNG")
        times.append(time.perf_counter() - began)
        if (found := node.reports()[node.name]["matches"]) != matches:
            raise SystemExit(f"{found} matches of {matches} came back")
        node.kill()
    return min(times)


def connect_at_once(node: NodeProcess) -> Player:
    deadline = time.monotonic() + 30
    while node.running and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            return node.connect()
        time.sleep(0.001)
    raise SystemExit(node.log)


def measure(size: int, moves: int) -> dict[str, float]:
    with running(1, store="sqlite") as (node,):
        node.kill()
        empty = start_up_seconds(node, 0)
        figures = uvloop.run(load(node.start(), size, moves))
        figures["recovery_us_per_match"] = (start_up_seconds(node, size) - empty) / size * 1e6
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="the smaller size")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    sizes, moves = (args.matches, 10 * args.matches), 10 * args.matches * len(CELLS)
    runs = [[measure(size, moves) for size in sizes] for _ in range(args.runs)]
    result = {
        key: {
            str(sizes[0]): round(statistics.median(few[key] for few, _ in runs), 2),
            str(sizes[1]): round(statistics.median(many[key] for _, many in runs), 2),
            "ratio": round(statistics.median(many[key] / few[key] for few, many in runs), 2),
        }
        for key in runs[0][0]
    }
    record("tenfold", result)


if __name__ == "__main__":
    main()
