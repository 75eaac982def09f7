"""What a large club costs one SQLite node: profiles, the archive, leaderboards and logins.

Two nodes run side by side, one with a tenth of the members and matches of the other. Requests go to
each in turn, so that noise falls on both alike.
"""

import argparse
import asyncio
import contextlib
import itertools
import random
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.bystander import bystanders
from bench.club_records import SHARES, SPAN, fill_records, name_of
from bench.common import mebibytes, percentiles, record
from bench.sleeping import ask
from tests.support.club import PASSWORD, another_device, member, start_match
from tests.support.nodes import Cluster, NodeProcess
from tests.support.players import Player, eventually
from tests.support.trouble import TROUBLE
from tictac.archive.lists import POSITIONS_A_MILLISECOND

BUSIEST = 10
WARM_UP = 20
MODELS = {
    "tictactoe": "5 1 9 3 2 8 7",
    "chess": "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5"
    " Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+",
    "go": " ".join(f"{column}{row}" for column in "abcdefg" for row in (2, 8, 3, 7, 4, 6)),
}
"""The moves of one match of each game, after which the second player resigns."""


@dataclass
class Subject:
    """A node with its filled records, and the busiest member's connection to it."""

    node: NodeProcess
    members: int
    matches: int
    reader: Player = field(init=False)
    chance: random.Random = field(default_factory=lambda: random.Random(1))
    cursor: str = ""
    """What `next` said in the latest reply."""

    def prepare(self, folder: Path) -> dict[str, Any]:
        """Play one match of each game, and then have the records filled with more like them."""
        pair = member(self.node.start(), "first"), self.node.player("second")
        for game, moves in MODELS.items():
            match = start_match(*pair, game)
            for player, move in zip(itertools.cycle(pair), moves.split()):
                player.ok("PLA", match, move)
            pair[1].ok("PLA", match, "resign")
        eventually(lambda: int(pair[0].ok("ARC")["total"]) == len(MODELS))
        self.node.stop()
        for file in folder.glob(f"{self.node.name}.sqlite*"):  # It would archive them again.
            file.unlink()
        path, began = folder / f"{self.node.name}.records.sqlite", time.monotonic()
        fill_records(path, self.members, self.matches)
        took, size = round(time.monotonic() - began), round(path.stat().st_size / 2**20)
        return {"members": self.members, "matches": self.matches, "fill_s": took, "file_mib": size}

    def start(self) -> None:
        self.reader = another_device(self.node.start(), name_of(0))
        self.reader.ok("MOD", "json")

    def anybody(self) -> str:
        return name_of(self.chance.randrange(self.members))

    def busy(self) -> str:
        return name_of(self.chance.randrange(BUSIEST))

    def game(self) -> str:
        return self.chance.choice(list(SHARES))

    def some_time_ago(self) -> int:
        """A cursor of ARC, anywhere in the archive."""
        return (int(1000 * time.time()) - self.chance.randrange(SPAN)) * POSITIONS_A_MILLISECOND


REQUESTS: dict[str, Callable[[Subject], str]] = {
    "profile": lambda it: f"PRF 1 {it.anybody()}",
    "profile_busy": lambda it: f"PRF 1 {it.busy()}",
    "archive": lambda _: "ARC 1",
    "archive_deep": lambda it: f"ARC 1 after={it.some_time_ago()}",
    "archive_game_deep": lambda it: f"ARC 1 game={it.game()} after={it.some_time_ago()}",
    "archive_player": lambda it: f"ARC 1 player={it.anybody()}",
    "archive_busy_deep": lambda it: f"ARC 1 player={it.busy()} after={it.some_time_ago()}",
    "archive_busy_won": lambda it: f"ARC 1 player={it.busy()} game={it.game()} result=won",
    "leaderboard": lambda it: f"TOP 1 {it.game()}",
    "leaderboard_deep": lambda it: "TOP 1 chess" + (it.cursor and f" after={it.cursor}"),
}
"""A page has the default 100 entries. `leaderboard_deep` goes through one page after another."""


def time_request(subjects: list[Subject], name: str, count: int) -> list[dict[str, float]]:
    times: list[list[float]] = [[] for _ in subjects]
    for subject in subjects:
        subject.cursor = ""
    for _ in range(WARM_UP + count):
        for subject, took in zip(subjects, times, strict=True):
            line, began = REQUESTS[name](subject), time.perf_counter()
            reply = subject.reader.say(line)
            took.append(time.perf_counter() - began)
            if reply.kind != "OK":
                raise SystemExit(f"{line} got {reply.text}")
            subject.cursor = reply.fields.get("next", "")
            subject.reader.heard.clear()
    return [percentiles(name, took[WARM_UP:]) for took in times]


def log_in_at_once(subject: Subject, count: int) -> dict[str, object]:
    """Have that many members send their passwords together, while a guest plays."""

    async def log_in(stream: Any, name: str, began: float) -> float:
        await ask(stream, f"CON 1 {name} password={PASSWORD}")
        return time.perf_counter() - began

    async def log_in_all() -> list[float]:
        address = "127.0.0.1", subject.node.port
        streams = [await asyncio.open_connection(*address) for _ in range(count)]
        names = map(name_of, subject.chance.sample(range(subject.members), count))
        began = time.perf_counter()
        took = await asyncio.gather(*map(log_in, streams, names, itertools.repeat(began)))
        for _, writer in streams:
            writer.close()
        return took

    result: dict[str, object] = {"logins": count}
    with bystanders([subject.node], result):
        result |= percentiles("login", asyncio.run(log_in_all()))
    return result


def measure(folder: Path, members: int, matches: int, requests: int, logins: int) -> dict[str, Any]:
    with contextlib.closing(Cluster(folder)) as cluster:
        subjects, results = [], []
        for name, share in ("tenth", 10), ("all", 1):
            node = cluster.add(name, *TROUBLE, "--data", folder, store="sqlite")
            subjects.append(Subject(node, members // share, matches // share))
            results.append(subjects[-1].prepare(folder))
            print(results[-1], file=sys.stderr, flush=True)
        for subject in subjects:
            subject.start()
        ratios = {}
        for name in REQUESTS:
            tenth, full = figures = time_request(subjects, name, requests)
            print(*figures, file=sys.stderr, flush=True)
            for key in "p50", "p99":
                figure = f"{name}_{key}_ms"
                ratios[f"{name}_{key}_ratio"] = round(full[figure] / tenth[figure], 2)
            results = [result | it for result, it in zip(results, figures, strict=True)]
        for subject, result in zip(subjects, results, strict=True):
            result["mib"] = mebibytes(subject.node)
        return {**ratios, **log_in_at_once(subjects[-1], logins), "nodes": results}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=100_000)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--requests", type=int, default=2000, help="of each kind, on each node")
    parser.add_argument("--logins", type=int, default=200)
    args = parser.parse_args()
    if min(args.members, args.matches) < 10 * BUSIEST:
        parser.error(f"--members and --matches must be at least {10 * BUSIEST}.")
    if args.requests < 1 or not 1 <= args.logins <= args.members:
        parser.error("--requests must be at least 1, and --logins from 1 to --members.")
    with tempfile.TemporaryDirectory() as folder:
        sizes = args.members, args.matches, args.requests, args.logins
        record("club", measure(Path(folder), *sizes))


if __name__ == "__main__":
    main()
