"""pstat: tells every node, twice a second, how busy this one is."""

from time import monotonic, thread_time

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.messages import Report
from tictac.services import Services

INTERVAL = 0.5
SMOOTHING = 0.5
"""The weight of the latest interval in the load."""


class ReportNow:
    """Don't wait for the interval: a node has come up, or this one's state has changed."""


class PStat(LoopActor):
    """The load is the share of time that the loop's thread spends computing, from 0 to 100.

    The reports double as the heartbeats by which other nodes know that this one is alive.
    """

    def __init__(self, node: Services) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._load = 0.0
        self._sampled = monotonic()
        self._computed = thread_time()

    def on_start(self) -> None:
        self._node.post.broadcast(report(self._node))
        self.wake_at(self._sampled + INTERVAL)

    def on_receive(self, message: Alarm | ReportNow) -> None:
        if isinstance(message, Alarm):
            self._sample()
            self._node.tally.add_up()
        self._node.post.broadcast(report(self._node))

    def _sample(self) -> None:
        now, computed = monotonic(), thread_time()
        busy = min(100.0, 100 * (computed - self._computed) / max(now - self._sampled, 1e-3))
        self._load += SMOOTHING * (busy - self._load)
        self._node.load = round(self._load)
        self._sampled, self._computed = now, computed
        # Alarms ring on the tick after the time that they are set for.
        self.wake_at(now + INTERVAL * 0.95)


def report(node: Services, detailed: bool = False) -> Report:
    """How a node is doing at this moment."""
    return Report(
        node.name,
        node.state,
        node.load,
        node.house.venue.unfinished,
        len(node.roster),
        node.commands,
        node.address,
        node.runtime.actors,
        len(node.runtime.alarms),
        node.roster.subscriptions,
        dict(node.tally.placed) if detailed else {},
        node.house.venue.journal.ready,
    )
