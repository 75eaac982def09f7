"""One match at a time with 2,000 observers over three nodes, and ten moves a second."""

import argparse
import asyncio
import time
from typing import cast

import uvloop

from bench.common import record, running
from bench.tenfold import log_in, start_match
from tests.support.nodes import NodeProcess
from tictac.bench.histogram import Histogram
from tictac.bench.pairs import CELLS

PACE = 0.1
PATIENCE = 30


class Gallery:
    """Counts the lines that all observers together have yet to get."""

    def __init__(self) -> None:
        self.transports: list[asyncio.Transport] = []
        self.missing = 0
        self.served = asyncio.Event()

    def expect(self, lines: int) -> None:
        self.missing = lines
        self.served.clear()

    async def wait(self) -> None:
        await asyncio.wait_for(self.served.wait(), PATIENCE)


class Observer(asyncio.Protocol):
    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transports = self.gallery.transports
        transports.append(cast(asyncio.Transport, transport))
        transports[-1].write(b"CON o%d\r\n" % len(transports))

    def data_received(self, data: bytes) -> None:
        if b"ERROR" in data:
            raise SystemExit(data.decode())
        self.gallery.missing -= data.count(b"\n")
        if not self.gallery.missing:
            self.gallery.served.set()


async def measure(nodes: list[NodeProcess], observers: int, matches: int) -> dict[str, object]:
    loop, gallery = asyncio.get_running_loop(), Gallery()
    gallery.expect(observers)
    for number in range(observers):
        port = nodes[number % len(nodes)].port
        await loop.create_connection(lambda: Observer(gallery), "127.0.0.1", port)
    await gallery.wait()
    pair = [await log_in(nodes[0], "x"), await log_in(nodes[1], "o")]
    players, everybody = Histogram(), Histogram()
    for _ in range(matches):
        match = await start_match(pair)
        gallery.expect(observers)
        for transport in gallery.transports:
            transport.write(f"OBS o {match}\r\n".encode())
        await gallery.wait()
        for turn, cell in enumerate(CELLS):
            gallery.expect(observers * (2 if turn == len(CELLS) - 1 else 1))
            began, wanted = time.perf_counter(), f" seq={turn + 2} ".encode()
            await pair[turn % 2].ask(f"PLA m {match} {cell}")
            async with asyncio.timeout(PATIENCE):
                while wanted not in await pair[1 - turn % 2].reader.readline():
                    pass
            players.add(time.perf_counter() - began)
            await gallery.wait()
            everybody.add(time.perf_counter() - began)
            await asyncio.sleep(began + PACE - time.perf_counter())
    return {
        "observers": observers,
        "moves": len(players),
        "both_players_ms": percentiles(players),
        "last_observer_ms": percentiles(everybody),
    }


def percentiles(histogram: Histogram) -> dict[str, float]:
    return {f"p{n}": round(1000 * histogram.percentile(n / 100), 1) for n in (50, 99)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--observers", type=int, default=2000)
    parser.add_argument("--matches", type=int, default=45)
    args = parser.parse_args()
    with running(3, store="sqlite") as nodes:
        record("observers", uvloop.run(measure(nodes, args.observers, args.matches)))


if __name__ == "__main__":
    main()
