"""What the benchmarks share: real nodes with default limits, their cost, and the results."""

import contextlib
import json
import math
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from tests.support.nodes import Cluster, NodeProcess
from tictac.client.addresses import Place
from tictac.system.network import raise_file_limit

RESULTS = Path(__file__).with_name("results")


@contextlib.contextmanager
def running(count: int, *flags: object, store: str = "memory") -> Iterator[list[NodeProcess]]:
    raise_file_limit()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Cluster(Path(folder))) as cluster,
    ):
        yield cluster.start([f"n{number}" for number in range(count)], *flags, store=store)


def places(nodes: Sequence[NodeProcess]) -> list[Place]:
    return [("127.0.0.1", node.port) for node in nodes]


def process(node: NodeProcess) -> psutil.Process:
    return psutil.Process(node.process.pid)


def cpu_seconds(nodes: Sequence[NodeProcess]) -> float:
    return sum(sum(process(node).cpu_times()[:2]) for node in nodes)


def mebibytes(node: NodeProcess) -> float:
    return round(process(node).memory_info().rss / 2**20, 1)


def percentiles(name: str, seconds: list[float]) -> dict[str, float]:
    ordered = sorted(seconds)
    figures = {
        "p50": statistics.median(ordered),
        "p99": ordered[math.ceil(0.99 * len(ordered)) - 1],
        "worst": ordered[-1],
    }
    return {f"{name}_{key}_ms": round(1000 * value, 2) for key, value in figures.items()}


def record(name: str, result: object) -> None:
    """Print a result, and keep it for bench.plot."""
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"{name}.json").write_text(json.dumps(result))
    print(json.dumps(result))
