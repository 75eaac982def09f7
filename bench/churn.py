"""Memory while strangers come, play every game, watch, talk, drop, resume and go, on three nodes.

No name, token or match is used twice, so anything kept for one of them shows as growth.
"""

import argparse
import asyncio
import collections
import contextlib
import itertools
import random
import statistics
import time

import uvloop

from bench.common import mebibytes, record, running
from tests.support.nodes import NodeProcess
from tictac.client import Client, Refused, State

GAMES = ("tictactoe", "tictactoe", "scotland", "goldchase")
MOVES = 12
GRACE = 3
SAMPLE_EVERY = 15
WARM_UP = 1 / 3


class Churn:
    def __init__(self, nodes: list[NodeProcess]) -> None:
        self.counts: collections.Counter[str] = collections.Counter()
        self._addresses = [f"127.0.0.1:{node.port}" for node in nodes]
        self._names = (f"p{number}" for number in itertools.count())
        self._random = random.Random(1)

    async def run(self, until: float, pace: float) -> None:
        while (began := time.monotonic()) < until:
            async with contextlib.AsyncExitStack() as exits:
                try:
                    await self._visit(exits)
                except Refused as refusal:
                    self.counts[refusal.code] += 1
            await asyncio.sleep(began + pace - time.monotonic())

    async def _visit(self, exits: contextlib.AsyncExitStack) -> None:
        first, second, watcher = [await self._connect(exits) for _ in range(3)]
        match = (await first.new(self._random.choice(GAMES))).match
        await second.accept(match)
        await watcher.observe(match)
        await watcher.say(match, "Good luck.")
        await watcher.matches(limit=10)
        self.counts["matches"] += 1
        if self._random.random() < 0.3:
            await second.close()
            second = await self._connect(exits, second.name, second.token)
        for _, player in zip(range(MOVES), itertools.cycle((first, second))):
            state: State = await player.observe(match)
            if state.actions:
                await player.play(match, self._random.choice(state.actions))
                self.counts["moves"] += 1
        await watcher.history(match)

    async def _connect(
        self, exits: contextlib.AsyncExitStack, name: str = "", token: str | None = None
    ) -> Client:
        address = self._random.choice(self._addresses)
        client = await Client.connect(name or next(self._names), address, token=token)
        exits.push_async_callback(self._random.choice((client.bye, client.close)))
        self.counts["connections"] += 1
        return client


async def measure(nodes: list[NodeProcess], minutes: float, rate: float) -> dict[str, object]:
    churn, began, samples = Churn(nodes), time.monotonic(), []
    work = asyncio.gather(*(churn.run(began + 60 * minutes, 10 / rate) for _ in range(10)))
    while not work.done():
        samples.append([round((time.monotonic() - began) / 60, 2), *map(mebibytes, nodes)])
        await asyncio.wait([work], timeout=SAMPLE_EVERY)
    await work
    await asyncio.sleep(3 * GRACE)
    when, *sizes = zip(*samples[int(len(samples) * WARM_UP) :], strict=True)
    return {
        **churn.counts,
        "mib_after_warm_up": [size[0] for size in sizes],
        "mib_at_end": [size[-1] for size in sizes],
        "mib_per_hour": [round(60 * statistics.linear_regression(when, it)[0], 1) for it in sizes],
        "left": {
            key: sum(report[key] for report in nodes[0].reports().values())
            for key in ("matches", "subscriptions")
        },
        "samples": samples,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=float, default=20, help="matches a second")
    args = parser.parse_args()
    with running(3, "--grace", GRACE, store="sqlite") as nodes:
        record("churn", uvloop.run(measure(nodes, args.minutes, args.rate)))


if __name__ == "__main__":
    main()
