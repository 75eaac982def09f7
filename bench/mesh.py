"""What gossip costs an idle node as the mesh grows, and how evenly the largest shares out work."""

import argparse
import collections
import time

from bench.common import mebibytes, process, record, running
from tests.support.nodes import NodeProcess

MATCHES_A_PLAYER = 100


def idle_cost(nodes: list[NodeProcess], seconds: int) -> dict[str, float]:
    def totals() -> tuple[float, int]:
        written = sum(process(node).io_counters().write_chars for node in nodes)
        return sum(map(nanoseconds_run, nodes)) / 1e9, written

    time.sleep(3)
    cpu, sent = totals()
    time.sleep(seconds)
    cpu_after, sent_after = totals()
    each = len(nodes) * seconds
    return {
        "nodes": len(nodes),
        "cpu_percent": round(100 * (cpu_after - cpu) / each, 3),
        "bytes_sent_per_s": round((sent_after - sent) / each),
        "mib": max(map(mebibytes, nodes)),
    }


def nanoseconds_run(node: NodeProcess) -> int:
    """The count of CPU time that psutil reads is too coarse for an idle process."""
    with open(f"/proc/{node.process.pid}/schedstat") as file:
        return int(file.read().split()[0])


def balance(nodes: list[NodeProcess]) -> dict[str, float]:
    """All matches are asked for through one node."""
    owners = collections.Counter({node.name: 0 for node in nodes})
    logins, pages = [], []
    for number in range(2 * len(nodes)):
        player, began = nodes[0].connect(), time.perf_counter()
        player.log_in(f"p{number}")
        logins.append(time.perf_counter() - began)
        owners.update(player.ok("NEW")["node"] for _ in range(MATCHES_A_PLAYER))
    for _ in range(50):
        began = time.perf_counter()
        player.ok("LSG")
        pages.append(time.perf_counter() - began)
    return {
        "matches": owners.total(),
        "fewest": min(owners.values()),
        "most": max(owners.values()),
        "login_ms": round(1000 * sorted(logins)[len(logins) // 2], 1),
        "lsg_ms": round(1000 * sorted(pages)[len(pages) // 2], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 4, 8, 16])
    parser.add_argument("--seconds", type=int, default=15)
    args = parser.parse_args()
    results = []
    for size in args.sizes:
        with running(size) as nodes:
            results.append(idle_cost(nodes, args.seconds) | balance(nodes))
    record("mesh", results)


if __name__ == "__main__":
    main()
