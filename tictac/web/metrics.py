"""A node's figures in Prometheus's text format."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from tictac.cluster.admin import RecordsStatus
from tictac.pstat import Reporter
from tictac.sessions.counters import BUCKETS
from tictac.transport.limiter import ConnectionLimiter

HEADERS = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


@dataclass(eq=False)
class NodeMetrics(Collector):
    """Reads the node's counters when Prometheus asks, so that counting costs a command little."""

    reporter: Reporter
    limiter: ConnectionLimiter
    set_aside: Collection[str]
    members: Collection[str]
    links: Collection[str]
    _records: RecordsStatus = field(init=False)

    def render(self, records: RecordsStatus) -> bytes:
        self._records = records
        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)

    def collect(self) -> Iterator[Metric]:
        yield from self._commands()
        yield from self._gauges()

    def _commands(self) -> Iterator[Metric]:
        counters, refused = self.reporter.sessions.counters, self.limiter.refused
        counters.add_up()
        replies, placed = counters.results(), {(it,): n for it, n in counters.placed.items()}
        yield _counter("commands", "Replies to this node's clients.", replies, "verb", "result")
        bounds = [*map(str, BUCKETS), "+Inf"]
        yield HistogramMetricFamily(
            "tictac_command_seconds",
            "From a command's start to its reply.",
            buckets=list(zip(bounds, [*counters.latencies, counters.replies.total()], strict=True)),
            sum_value=counters.seconds,
        )
        yield _counter("placements", "Pcomandos started from here, by where.", placed, "node")
        yield _counter("pcomandos", "Pcomandos run here.", {(): counters.pcomandos})
        yield _counter("refused_connections", "Connections over a limit.", {(): refused})

    def _gauges(self) -> Iterator[Metric]:
        report = self.reporter.report()
        gauges = {
            "load": ("How busy the event loop is, from 0 to 100.", report.load),
            "matches": ("Unfinished matches that live here.", report.matches),
            "matches_asleep": ("Matches that sleep in this node's store.", report.asleep),
            "matches_set_aside": ("Stored matches that can't be run.", len(self.set_aside)),
            "connections": ("Clients connected here.", report.connections),
            "subscriptions": ("Seats and watches of those clients.", report.subscriptions),
            "actors": ("Running actors.", report.actors),
            "draining": ("1 while the node is draining.", report.state == "draining"),
            "store_ready": ("1 while matches can change.", report.saving),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"tictac_{name}", meaning, value)
        links = GaugeMetricFamily("tictac_link_up", "1 while a peer is linked.", labels=["node"])
        for name in self.members:
            links.add_metric([name], name in self.links)
        yield links
        meaning = "1 while the club's records answer, once there are any."
        records = GaugeMetricFamily("tictac_records_up", meaning, labels=["keeper"])
        if self._records.state != "none":
            records.add_metric([self._records.keeper or ""], self._records.state == "up")
        yield records


def _counter(name: str, meaning: str, counts: Mapping[Any, int], *labels: str) -> Metric:
    """A counter whose `counts` are keyed by tuples, with one value for each label."""
    family = CounterMetricFamily(f"tictac_{name}", meaning, labels=labels)
    for values, count in counts.items():
        family.add_metric(values, count)
    return family
