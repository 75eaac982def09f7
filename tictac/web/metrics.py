"""A node's figures in Prometheus's text format."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from tictac import pstat
from tictac.protocol.commands import VERBS
from tictac.services import Services
from tictac.tally import BUCKETS

HEADERS = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


def render(node: Services) -> bytes:
    registry = CollectorRegistry()
    registry.register(_NodeCollector(node))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


class _NodeCollector(Collector):
    def __init__(self, node: Services) -> None:
        self._node = node

    def collect(self) -> Iterator[Metric]:
        yield from self._commands()
        yield from self._gauges()

    def _commands(self) -> Iterator[Metric]:
        tally = self._node.tally
        tally.add_up()
        results = CounterMetricFamily(
            "tictac_commands", "Replies to this node's clients.", labels=["verb", "result"]
        )
        for (command, code), count in tally.results().items():
            results.add_metric([VERBS.get(command, "none"), code or "ok"], count)
        yield results
        bounds = [*map(str, BUCKETS), "+Inf"]
        yield HistogramMetricFamily(
            "tictac_command_seconds",
            "From a command's start to its reply.",
            buckets=list(zip(bounds, [*tally.latencies, tally.replies.total()], strict=True)),
            sum_value=tally.seconds,
        )
        placed = CounterMetricFamily(
            "tictac_placements", "Pcomandos started from here, by where.", labels=["node"]
        )
        for name, count in tally.placed.items():
            placed.add_metric([name], count)
        yield placed
        yield CounterMetricFamily("tictac_pcomandos", "Pcomandos run here.", self._node.commands)
        yield CounterMetricFamily(
            "tictac_refused_connections", "Connections over a limit.", tally.refused_connections
        )

    def _gauges(self) -> Iterator[Metric]:
        node = self._node
        report = pstat.report(node)
        gauges = {
            "load": ("How busy the event loop is, from 0 to 100.", report.load),
            "matches": ("Unfinished matches that live here.", report.matches),
            "matches_set_aside": ("Stored matches that can't be run.", len(node.house.set_aside)),
            "connections": ("Clients connected here.", report.connections),
            "subscriptions": ("Seats and watches of those clients.", report.subscriptions),
            "actors": ("Running actors.", report.actors),
            "draining": ("1 while the node is draining.", report.state == "draining"),
            "store_ready": ("1 while matches can change.", node.house.venue.journal.ready),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"tictac_{name}", meaning, value)
        links = GaugeMetricFamily("tictac_link_up", "1 while a peer is linked.", labels=["node"])
        for name in node.mesh.members:
            links.add_metric([name], name in node.post.links)
        yield links
