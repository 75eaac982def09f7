"""pbalance: knows every node's load, and so where each command should run."""

from time import monotonic

from tictac.actors.actor import LoopActor
from tictac.messages import NodeDown, Report
from tictac.pstat import INTERVAL
from tictac.services import Services

STALE = 2.5 * INTERVAL
"""A node has missed two reports when its last is this old."""


class PBalance(LoopActor):
    """Keeps the node's Placement current.

    Psockets put their question to that table directly, as Erlang processes would read ETS, which
    saves two messages a command. This node's own reports arrive too, so stale ones are noticed.
    """

    def __init__(self, node: Services) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._reports: dict[str, tuple[float, Report]] = {}

    def on_receive(self, message: Report | NodeDown) -> None:
        now, node = monotonic(), self._node
        if isinstance(message, Report):
            self._reports[message.name] = now, message
        else:
            self._reports.pop(message.node, None)
        fresh = [
            report
            for name, (heard, report) in self._reports.items()
            if report.saving
            and (name == node.name or (now - heard < STALE and node.post.reaches(name)))
        ]
        node.draining = {name for name, (_, it) in self._reports.items() if it.state == "draining"}
        node.placement.update(fresh, node.catalogue.by_node)
