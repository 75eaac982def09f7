"""A large contest of quick bots through `tictac arena`, and the pairing of a large Swiss round."""

import argparse
import asyncio
import json
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from bench.bystander import bystanders
from bench.common import cpu_seconds, record, running
from tests.support.examples import EXAMPLES
from tests.support.nodes import NodeProcess
from tests.support.trouble import TROUBLE
from tictac.client import Client, Paired

Result = dict[str, object]

LONGEST = 1800
"""Seconds after which a part of the benchmark is given up."""


def contest(bots: int) -> Result:
    """A double round robin of tic-tac-toe. The time includes loading the bots, and the report."""
    with running(3, store="sqlite") as nodes, tempfile.TemporaryDirectory() as folder:
        files, results = [EXAMPLES / "bots" / "random_bot.py"] * bots, Path(folder, "r.json")
        flags = [f"--server=127.0.0.1:{nodes[0].port}", f"--jobs={bots}", "--seed=1"]
        flags += [f"--out={folder}/contest", f"--json={results}"]
        cpu, began = cpu_seconds(nodes), time.monotonic()
        ran = nodes[0].cluster.run("arena", "tictactoe", *files, *flags, timeout=LONGEST)
        seconds = time.monotonic() - began
        if ran.returncode:
            raise SystemExit(ran.stdout + ran.stderr)
        matches = json.loads(results.read_text())["matches"]
        return {
            "bots": bots,
            "matches": len(matches),
            "not_played_out": sum(it["reason"] not in ("win", "draw") for it in matches),
            "seconds": round(seconds, 1),
            "node_cpu_seconds": round(cpu_seconds(nodes) - cpu, 1),
        }


async def next_match(client: Client) -> str:
    async for event in client:
        if isinstance(event, Paired):
            return event.match
    raise SystemExit(f"{client.name} was given no match.")


async def swiss(nodes: Sequence[NodeProcess], entrants: int, rounds: int) -> list[Result]:
    """Times each round, from the end of its pause. One player of each match then resigns."""
    addresses, draw = [f"127.0.0.1:{node.port}" for node in nodes], random.Random(1)
    host = await Client.connect("host", addresses[0])
    clients = [await Client.connect(f"p{n}", addresses[n % len(nodes)]) for n in range(entrants)]
    tournaments, figures = host.tournaments, list[Result]()
    made = await tournaments.new("tictactoe", "swiss", rounds=rounds, pause=LONGEST, clock=LONGEST)
    await asyncio.gather(*(it.tournaments.join(made.id) for it in clients))
    for number in range(1, rounds + 1):
        result: Result = {"entrants": entrants, "round": number}
        with bystanders(nodes, result):
            began = time.monotonic()
            await tournaments.start(made.id)
            while (await tournaments.changes(made.id, str(1 << 62), top=0)).round < number:
                await asyncio.sleep(0.05)
            result["paired_seconds"] = round(time.monotonic() - began, 2)
            seats = await asyncio.gather(*map(next_match, clients))
            result["seated_seconds"] = round(time.monotonic() - began, 2)
        figures.append(result)
        losers = dict(draw.sample(list(zip(seats, clients, strict=True)), entrants))
        await asyncio.gather(*(client.resign(match) for match, client in losers.items()))
        while not ((it := await tournaments.standings(made.id)).due or it.phase == "finished"):
            await asyncio.sleep(0.2)
    await asyncio.gather(*(it.close() for it in (host, *clients)))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=100, help="0 leaves the contest out")
    parser.add_argument("--entrants", type=int, default=1000, help="0 leaves the Swiss out")
    parser.add_argument("--rounds", type=int, default=7, help="of the Swiss")
    given = parser.parse_args()
    if given.entrants % 2:
        parser.error("--entrants must be even, so that everybody has a match")
    if given.bots:
        record("tournaments-contest", contest(given.bots))
    if given.entrants:
        with running(3, *TROUBLE, store="sqlite") as nodes:
            rounds = asyncio.wait_for(swiss(nodes, given.entrants, given.rounds), LONGEST)
            record("tournaments-swiss", asyncio.run(rounds))


if __name__ == "__main__":
    main()
