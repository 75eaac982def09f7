"""How long play stops when the node that owns every match is killed or paused, on PostgreSQL."""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.bystander import bystanders
from bench.common import record
from bench.go import MOVES, go_moves, play_everywhere, start_matches
from tests.support.nodes import Cluster, NodeProcess
from tests.support.players import PATIENCE, Player
from tests.support.postgres import Postgres
from tests.support.trouble import TROUBLE
from tictac.client import Client, StateChanged

PROBES = 6
"""How many of the matches are played by tictac.client, from all three nodes."""
LOADS = {
    "few": ("tictactoe", PROBES + 2, 1),
    "go": ("openspiel.go", 200, 2),
    "many": ("tictactoe", 7500, 100),
}
"""The game, how many matches the node has, and how many of the others a pair of players holds."""


@dataclass
class Pair:
    """Two players by name and token, their matches, and a legal move for the first of them."""

    players: list[tuple[str, str]]
    matches: list[str]
    move: int


@contextlib.contextmanager
def new_cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Cluster(Path(folder))) as made:
        yield made


def fill(url: str, game: str, count: int, each: int) -> list[Pair]:
    """Leave matches in mid-play in a database."""
    *moves, following = go_moves(MOVES + 1) if game == "openspiel.go" else [1, 2, 3, 5, 4]
    sizes = [1] * PROBES + [min(each, count - at) for at in range(PROBES, count, each)]
    pairs = []
    with new_cluster() as cluster:
        node = cluster.add("a", store=url).start()
        for number, size in enumerate(sizes):
            players = [node.player(f"p{number}{side}") for side in "xo"]
            matches = start_matches(players, game, size)
            play_everywhere(players, matches, moves)
            pairs.append(Pair([(it.name, it.token) for it in players], matches, following))
        node.stop()
    return pairs


async def probe(pair: Pair, clients: list[Client]) -> float:
    """Make a move, and return the time at which the opponent has it."""
    mover, opponent = clients
    state = await mover.play(pair.matches[0], pair.move)
    async for event in opponent:
        if isinstance(event, StateChanged) and event.state.seq >= state.seq:
            break
    return time.monotonic()


async def wait_for_states(player: Player, count: int) -> float:
    """Ask nothing, and return the time at which a new owner has sent each match's state."""
    reader, writer = await asyncio.open_connection(sock=player.socket.dup(), limit=1 << 20)
    heard: set[bytes] = set()
    with contextlib.closing(writer):
        while len(heard) < count:
            if b" node=a " not in (line := await reader.readuntil()):
                heard.add(line.split(b" ", 3)[2])
    return time.monotonic()


async def measure(nodes: list[NodeProcess], pairs: list[Pair], fault: str) -> dict[str, object]:
    victim, *survivors = nodes
    waiting, probes = [], []
    for pair in pairs[PROBES:]:
        for node, (name, token) in zip(survivors, pair.players, strict=True):
            (player := node.player(name, token)).ok("PNG")
            waiting.append(wait_for_states(player, len(pair.matches)))
    async with contextlib.AsyncExitStack() as stack:
        for number, pair in enumerate(pairs[:PROBES]):
            clients = []
            for at, (name, token) in enumerate(pair.players, number):
                address = f"127.0.0.1:{nodes[at % 3].port}"
                clients.append(await Client.connect(name, address, token=token))
                stack.push_async_callback(clients[-1].close)
            probes.append(probe(pair, clients))
        await asyncio.sleep(1 + time.monotonic() % 0.25)  # Anywhere between two heartbeats.
        began = time.monotonic()
        victim.kill() if fault == "kill" else victim.pause()
        async with asyncio.timeout(3 * PATIENCE):
            played, told = await asyncio.gather(asyncio.gather(*probes), asyncio.gather(*waiting))
    return {"play_resumes_s": max(played) - began, "all_states_s": max(told) - began}


def trial(server: Postgres, template: str, pairs: list[Pair], fault: str) -> dict[str, object]:
    server.sql(f"DROP DATABASE IF EXISTS trial (FORCE); CREATE DATABASE trial TEMPLATE {template}")
    result: dict[str, object] = {}
    with new_cluster() as cluster:
        nodes = [cluster.add("a", *TROUBLE, store=server.url("trial")).start()]
        for name in "bc":
            flags = (*TROUBLE, "--peers", nodes[0].address)
            nodes.append(cluster.add(name, *flags, store=server.url("trial")).start())
        cluster.await_mesh(nodes)
        time.sleep(2)  # A node fences nobody in the first term of its own lease.
        with bystanders(nodes[1:], result):
            result |= asyncio.run(measure(nodes, pairs, fault))
        if any("lost its lease" in node.log for node in nodes[1:]):
            raise SystemExit("A survivor lost its lease.")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", nargs="+", choices=LOADS, default=list(LOADS))
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    with Postgres(fsync=True) as server:
        for load in args.loads:
            pairs = fill(url := server.create_database(), *LOADS[load])
            for fault in ("kill", "pause"):
                template = url.rpartition("/")[2]
                runs = [trial(server, template, pairs, fault) for _ in range(args.runs)]
                figures = {key: [run[key] for run in runs] for key in runs[0]}
                summary = {
                    key: {"median": round(statistics.median(its), 2), "worst": round(max(its), 2)}
                    for key, its in figures.items()
                }
                record(f"takeover-{load}-{fault}", {"load": load, "fault": fault, **summary})


if __name__ == "__main__":
    main()
