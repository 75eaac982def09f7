"""What sleeping matches cost one node: its start, its memory, waking one, and their deadlines.

Three nodes run side by side, with no sleepers, a tenth of them and all of them. Every match is
played over the protocol, so the stores hold real logs.
"""

import argparse
import asyncio
import contextlib
import itertools
import random
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import asyncpg

from bench.bystander import bystanders
from bench.common import mebibytes, percentiles, record
from tests.support.nodes import Cluster, NodeProcess
from tests.support.players import Line, Player, eventually
from tests.support.postgres import Postgres
from tests.support.trouble import TROUBLE
from tictac.store.base import Uptime
from tictac.store.factory import make_store

CLOCK = 3 * 24 * 3600
SHORT_CLOCK = 15
MOVES = (5, 1, 9)
MATCHES_A_PAIR = 10
PAIRS_AT_ONCE = 100
PACE = 0.005
"""Seconds between two wakes. Woken matches fall asleep again meanwhile, as they would in use."""
LATER = (
    "import sys, time; real = time.time_ns; time.time_ns = lambda: real() + {seconds} * 10**9;"
    "import runpy; runpy.run_module('tictac', run_name='__main__')"
)
"""A `tictac` command for which it is that many seconds later."""


@dataclass
class Subject:
    """A node, its store, and the sleepers and players that it has been given."""

    node: NodeProcess
    store: str
    folder: Path
    matches: list[str] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)

    def await_sleep(self) -> None:
        """Wait until all of its matches sleep."""
        count = len(self.matches)
        eventually(lambda: self.node.reports()[self.node.name]["asleep"] == count, 120)

    async def first_deadline(self) -> float:
        """The earliest of the sleepers' deadlines, in seconds since 1970."""
        if self.store == "sqlite":
            uri = (self.folder / f"{self.node.name}.sqlite").as_uri() + "?mode=ro"
            with contextlib.closing(sqlite3.connect(uri, uri=True)) as db:
                [(due,)] = db.execute("SELECT min(due) FROM sleepers WHERE due IS NOT NULL")
        else:
            connection = await asyncpg.connect(self.store)
            due = await connection.fetchval(
                "SELECT min(due) FROM tictac_sleepers WHERE game = 'tictactoe'"
            )
            await connection.close()
        return float(due or 0) / 1000


async def ask(stream: tuple[asyncio.StreamReader, asyncio.StreamWriter], line: str) -> Line:
    reader, writer = stream
    writer.write(f"{line}\n".encode())
    while (reply := await reader.readuntil()).startswith(b"UPD"):
        pass
    if not reply.startswith(b"OK"):
        raise SystemExit(f"{line} got {reply.decode()}")
    return Line(reply.decode().rstrip())


async def play_pair(subject: Subject, prefix: str, count: int, clock: int) -> None:
    """Have two new players begin that many matches, and then close their connections."""
    pair = [await asyncio.open_connection("127.0.0.1", subject.node.port) for _ in range(2)]
    for stream, name in zip(pair, (f"{prefix}x", f"{prefix}o"), strict=True):
        subject.tokens[name] = (await ask(stream, f"CON {name}"))["token"]
    for _ in range(count):
        match = (await ask(pair[0], f"NEW 1 match.slow=yes clock={clock}")).match
        await ask(pair[1], f"ACC 1 {match}")
        for stream, move in zip(itertools.cycle(pair), MOVES):
            await ask(stream, f"PLA 1 {match} {move}")
        subject.matches.append(match)
    for _, writer in pair:
        writer.close()


def fill(subject: Subject, count: int, clock: int) -> list[str]:
    """Add that many sleepers, and return their ids."""
    before = len(subject.matches)
    starts = iter(range(0, count, MATCHES_A_PAIR))

    async def work() -> None:
        for start in starts:
            await play_pair(
                subject, f"p{before + start}", min(MATCHES_A_PAIR, count - start), clock
            )

    async def work_together() -> None:
        await asyncio.gather(*(work() for _ in range(PAIRS_AT_ONCE)))

    asyncio.run(work_together())
    subject.await_sleep()
    return subject.matches[before:]


def restart(subject: Subject) -> dict[str, float]:
    subject.node.stop()
    began = time.monotonic()
    subject.node.start()
    took = time.monotonic() - began
    subject.await_sleep()
    return {"start_s": round(took, 2), "started_mib": mebibytes(subject.node)}


def wake_by_command(subjects: list[Subject], count: int) -> list[dict[str, float]]:
    """Time OBS of random sleepers, on each node in turn, so that noise falls on both alike."""
    watchers = [it.node.player("watcher") for it in subjects]
    chosen = [random.Random(1).sample(it.matches, count) for it in subjects]
    times: list[list[float]] = [[] for _ in subjects]
    for number in range(count):
        for watcher, matches, took in zip(watchers, chosen, times, strict=True):
            began = time.perf_counter()
            watcher.ok("OBS", matches[number])
            took.append(time.perf_counter() - began)
            watcher.ok("LEA", matches[number])
            time.sleep(PACE)
    return [percentiles("wake", took) for took in times]


def wake_by_login(subject: Subject, count: int) -> dict[str, float]:
    """Time logins until each has the states of its matches, of which there are MATCHES_A_PAIR."""
    took = []
    for name in random.Random(2).sample([it for it in subject.tokens if it.endswith("x")], count):
        with contextlib.closing(Player(subject.node.port)) as player:
            began = time.perf_counter()
            player.log_in(name, subject.tokens[name]).ok("PNG")
            took.append(time.perf_counter() - began)
        time.sleep(PACE)
    return percentiles("login", took)


def timeouts(subject: Subject, matches: list[str]) -> Iterator[tuple[float, float]]:
    """When each match had its last move, and when it timed out, by its history."""
    with contextlib.closing(Player(subject.node.port)) as reader:
        reader.ok("MOD", "json")
        reader.log_in("reader")
        for match in matches:
            *_, moved, ended = reader.ok("HIS", match)["steps"]
            if ended["change"] != "timedOut":
                raise SystemExit(f"Match {match} did not time out.")
            yield moved["at"], ended["at"]
            time.sleep(2 * PACE)  # HIS has a rate limit.


def time_out_some(subject: Subject, count: int) -> dict[str, float]:
    """Let some sleepers come due among the others, with nobody asking. How late do they end?"""
    matches = fill(subject, count, SHORT_CLOCK)
    time.sleep(SHORT_CLOCK + 5)
    late = [ended - moved - SHORT_CLOCK for moved, ended in timeouts(subject, matches)]
    if min(late) < -0.01:
        raise SystemExit("A match timed out early.")
    return percentiles("late", late)


def time_out_all(subject: Subject) -> dict[str, object]:
    """Make every sleeper due at once: restart the node days later, as if it had been up since."""
    node, later = subject.node, CLOCK + 3600
    subject.await_sleep()
    node.stop()

    async def note_uptime() -> None:
        store, now = make_store(subject.store, node.name, subject.folder, CLOCK), time.time()
        await store.open()
        await store.note_uptime(Uptime("bench", int(1000 * now), int(1000 * (now + later))))
        await store.release()
        await store.close()

    asyncio.run(note_uptime())
    node.program = [sys.executable, "-c", LATER.format(seconds=later)]
    node.start()
    began, memory = time.monotonic(), []

    def is_done() -> bool:
        time.sleep(0.2)
        memory.append(mebibytes(node))
        return asyncio.run(subject.first_deadline()) > time.time() + later

    result: dict[str, object] = {}
    with bystanders([node], result):
        eventually(is_done, 60 + len(subject.matches) / 50)
        took = time.monotonic() - began
    subject.await_sleep()
    asked = time.time() + later
    if any(
        at > asked for _, at in timeouts(subject, subject.matches[:: len(subject.matches) // 50])
    ):
        raise SystemExit("A match timed out only when it was asked about.")
    return {"all_due_s": round(took, 1), "all_due_peak_mib": max(memory), **result}


def measure(subjects: list[Subject], sizes: list[int], wakes: int) -> list[dict[str, object]]:
    results: list[dict[str, object]] = []
    for subject, size in zip(subjects, sizes, strict=True):
        subject.node.start()
        fill(subject, size, CLOCK)
        results.append({"sleepers": size, **restart(subject)})
        print(results[-1], file=sys.stderr, flush=True)
    filled = subjects[1:]
    for subject, result, woken in zip(
        filled, results[1:], wake_by_command(filled, wakes), strict=True
    ):
        result |= woken | wake_by_login(subject, wakes // MATCHES_A_PAIR)
        subject.await_sleep()
        result["after_waking_mib"] = mebibytes(subject.node)
    results[-1] |= time_out_some(subjects[-1], wakes // 4)
    print(*results[1:], sep="\n", file=sys.stderr, flush=True)
    results[-1] |= time_out_all(subjects[-1])
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sleepers", type=int, default=200_000)
    parser.add_argument("--wakes", type=int, default=2000)
    parser.add_argument("--store", choices=["sqlite", "postgres"], default="sqlite")
    args = parser.parse_args()
    sizes = [0, args.sleepers // 10, args.sleepers]
    if not 100 <= args.wakes <= sizes[1]:
        parser.error("--wakes must be from 100 to a tenth of --sleepers.")
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(Postgres(fsync=True)) if args.store == "postgres" else None
        cluster, subjects = stack.enter_context(contextlib.closing(Cluster(folder))), []
        for name in ("none", "tenth", "all"):
            store = server.create_database() if server else "sqlite"
            flags = (*TROUBLE, *(() if server else ("--data", folder)))
            subjects.append(Subject(cluster.add(name, *flags, store=store), store, folder))
        results = measure(subjects, sizes, args.wakes)
    none, tenth, full = ({key: float(str(it)) for key, it in found.items()} for found in results)
    summary = {
        "extra_mib": round(
            max(full["started_mib"], full["after_waking_mib"]) - none["started_mib"], 1
        ),
        "wake_p50_ratio": round(full["wake_p50_ms"] / tenth["wake_p50_ms"], 2),
        "wake_p99_ratio": round(full["wake_p99_ms"] / tenth["wake_p99_ms"], 2),
    }
    record(f"sleeping-{args.store}", {"store": args.store, **summary, "nodes": results})


if __name__ == "__main__":
    main()
