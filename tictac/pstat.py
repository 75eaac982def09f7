"""pstat: tells every node, twice a second, how busy this one is."""

import asyncio
from dataclasses import dataclass, field

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.actors.runtime import Runtime
from tictac.cluster.messages import NodeReport
from tictac.cluster.router import MessageRouter
from tictac.matches.registry import MatchRegistry
from tictac.sessions.registry import SessionRegistry

INTERVAL = 0.5
"""Seconds between reports."""
PROBE = 0.05
"""Seconds between two checks of how late the loop runs."""
PUNCTUAL = 0.01
"""A timer that fires no more than this many seconds late shows no lag."""
SMOOTHING = 0.5
"""The weight of the latest interval in the load."""


class ReportNow:
    """Tells pstat to report at once, because this node has begun to drain."""


@dataclass
class Reporter:
    """Gathers this node's figures, for pstat, STA, /readyz and the metrics."""

    name: str
    address: str
    """Where clients connect."""
    runtime: Runtime
    sessions: SessionRegistry
    matches: MatchRegistry
    lease: float
    load: float = 0.0
    """How busy the loop is, from 0 to 100. pstat sets it."""

    def report(self, detailed: bool = False) -> NodeReport:
        counters = self.sessions.counters
        return NodeReport(
            self.name,
            "draining" if self.sessions.draining else "up",
            round(self.load),
            self.matches.count(),
            len(self.sessions),
            counters.pcomandos,
            self.address,
            self.runtime.actors,
            len(self.runtime.alarms),
            counters.subscriptions,
            dict(counters.placed) if detailed else {},
            self.matches.is_ready(),
            self.lease,
            self.matches.index.asleep,
        )


@dataclass(eq=False)
class PStat(LoopActor):
    """Measures the load, and broadcasts a report.

    The load is the share of time for which the loop was computing or, if that is larger, running
    late. A node that a crowded machine starves computes little, but is late.
    """

    runtime: Runtime = field()  # Or a compiled LoopActor's attribute would be its default.
    router: MessageRouter
    reporter: Reporter

    def on_start(self) -> None:
        self._sampled, self._computed = self.runtime.now(), self.runtime.time.cpu()
        self._lag = 0.0
        self.background(self._measure_lag())
        self.router.broadcast(self.reporter.report())
        self.wake_at(self._sampled + INTERVAL)

    def on_receive(self, message: Alarm | ReportNow) -> None:
        if isinstance(message, Alarm):
            self._sample()
            self.reporter.sessions.counters.add_up()
        self.router.broadcast(self.reporter.report())

    async def _measure_lag(self) -> None:
        while True:
            due = self.runtime.now() + PROBE
            await asyncio.sleep(PROBE)
            self._lag += max(0.0, self.runtime.now() - due - PUNCTUAL)

    def _sample(self) -> None:
        now, computed = self.runtime.now(), self.runtime.time.cpu()
        seconds, self._lag = max(computed - self._computed, self._lag), 0.0
        busy = min(100.0, 100 * seconds / max(now - self._sampled, 1e-3))
        self.reporter.load += SMOOTHING * (busy - self.reporter.load)
        self._sampled, self._computed = now, computed
        # An alarm rings up to one tick late, so set it a little early.
        self.wake_at(now + INTERVAL * 0.95)
