"""What one node's play costs a PostgreSQL server that syncs to the disk, at two loads."""

import argparse

import psutil
import uvloop

from bench.common import cpu_seconds, places, record, running
from tests.support.nodes import NodeProcess
from tests.support.postgres import Postgres
from tictac.bench.load import LoadOptions, LoadRun
from tictac.cli.bench import summarise

COUNTS = """
SELECT pg_current_xact_id(), pg_current_wal_lsn() - '0/0', pg_database_size(current_database())
"""


def totals(server: Postgres, url: str, node: NodeProcess) -> list[float]:
    """So far: the node's CPU, the server's, its commits, the bytes of WAL and those of tables."""
    root = psutil.Process(server.pid)
    used = sum(sum(process.cpu_times()[:2]) for process in [root, *root.children()])
    return [cpu_seconds([node]), used, *map(float, server.sql(COUNTS, url).split("|"))]


async def measure(
    server: Postgres, url: str, node: NodeProcess, players: int, seconds: int
) -> dict[str, object]:
    plan = LoadOptions(places([node]), players, pace=2, public=True)
    async with LoadRun(plan) as crowd:
        before = totals(server, url, node)
        report = summarise(plan, await crowd.measure(seconds))
        after = totals(server, url, node)
    ours, theirs, commits, wal, tables = (b - a for a, b in zip(before, after, strict=True))
    return {
        **{key: report[key] for key in ("players", "moves_per_s", "latency_ms", "errors")},
        "node_cpu": round(ours / seconds, 2),
        "postgres_cpu": round(theirs / seconds, 2),
        "commits_per_s": round(commits / seconds),
        "wal_bytes_per_move": round(wal / report["moves"]),
        "table_bytes_per_move": round(tables / report["moves"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", default=[4000, 12_000])
    parser.add_argument("--seconds", type=int, default=30)
    args = parser.parse_args()
    results = []
    with Postgres(fsync=True) as server:
        for players in args.players:
            url = server.create_database()
            with running(1, store=url) as (node,):
                results.append(uvloop.run(measure(server, url, node, players, args.seconds)))
    record("postgres", results)


if __name__ == "__main__":
    main()
