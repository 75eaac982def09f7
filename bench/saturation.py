"""Three PostgreSQL nodes under load that never waits. None may be taken for dead."""

import argparse

import uvloop

from bench.common import cpu_seconds, places, record, running
from tests.support.nodes import NodeProcess
from tests.support.postgres import Postgres
from tictac.bench.load import LoadOptions, LoadRun
from tictac.cli.bench import summarise


async def measure(nodes: list[NodeProcess], players: int, seconds: int) -> dict[str, object]:
    plan = LoadOptions(places(nodes), players, pace=0)
    async with LoadRun(plan) as crowd:
        before = cpu_seconds(nodes)
        report = summarise(plan, await crowd.measure(seconds))
        used, logs = cpu_seconds(nodes) - before, "".join(node.log for node in nodes)
    return {
        **{key: report[key] for key in ("players", "moves_per_s", "latency_ms", "errors")},
        "nodes_cpu": round(used / seconds, 2),
        "leases_lost": logs.count("lost its lease"),
        "links_lost": logs.count("is down"),
        "store_failures": logs.count("Matches wait for the store"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=4000)
    parser.add_argument("--seconds", type=int, default=600)
    args = parser.parse_args()
    with Postgres(fsync=True) as server, running(3, store=server.create_database()) as nodes:
        record("saturation", uvloop.run(measure(nodes, args.players, args.seconds)))


if __name__ == "__main__":
    main()
