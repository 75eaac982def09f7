"""15,000 players on one node, each match moving once in two seconds, with metrics scraped."""

import argparse
import asyncio

import aiohttp
import uvloop

from bench.common import cpu_seconds, mebibytes, places, record, running
from tests.support.nodes import NodeProcess
from tictac.bench.load import LoadOptions, LoadRun
from tictac.cli.bench import summarise

SCRAPE_EVERY = 5


async def scrape(node: NodeProcess, seconds: int) -> None:
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        for _ in range(seconds // SCRAPE_EVERY):
            async with session.get(f"http://127.0.0.1:{node.port}/metrics") as response:
                await response.read()
            await asyncio.sleep(SCRAPE_EVERY)


async def measure(node: NodeProcess, plan: LoadOptions, seconds: int) -> dict[str, object]:
    async with LoadRun(plan) as crowd:
        before = cpu_seconds([node])
        result, _ = await asyncio.gather(crowd.measure(seconds), scrape(node, seconds))
        busy = (cpu_seconds([node]) - before) / result.seconds
        return {**summarise(plan, result), "node_cpu": round(busy, 2), "mib": mebibytes(node)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=15_000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--pace", type=float, default=2, help="seconds between a match's moves")
    parser.add_argument("--store", default="sqlite")
    parser.add_argument("--together", action="store_true", help="all matches end at once")
    args = parser.parse_args()
    with running(1, store=args.store) as (node,):
        plan = LoadOptions(
            places([node]), args.players, args.pace, public=True, together=args.together
        )
        result = uvloop.run(measure(node, plan, args.seconds))
    record(f"crowd-{args.store.partition(':')[0]}{'-together' * args.together}", result)


if __name__ == "__main__":
    main()
