"""pbalance: keeps track of every node's load, which decides where each command runs."""

from dataclasses import dataclass, field

from tictac.actors.actor import LoopActor
from tictac.actors.runtime import Runtime
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import NodeDown, NodeReport
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.pstat import INTERVAL

STALE = 2.5 * INTERVAL
"""Seconds after which a node's last report is ignored. By then the node has missed two."""


@dataclass(eq=False)
class PBalance(LoopActor):
    """Turns the nodes' load reports into this node's placement table.

    Psockets read that table directly, as Erlang processes read ETS, which saves two messages a
    command. This node's own reports arrive too, so the table is refreshed even if others go quiet.
    """

    runtime: Runtime = field()  # Or a compiled LoopActor's attribute would be its default.
    router: MessageRouter
    catalogue: Catalogue
    placement: Placement
    _reports: dict[str, tuple[float, NodeReport]] = field(default_factory=dict)
    """Each node's last report, with the time at which it arrived."""

    def on_receive(self, message: NodeReport | NodeDown) -> None:
        now, router, reports = self.runtime.now(), self.router, self._reports
        if isinstance(message, NodeReport):
            reports[message.name] = now, message
        else:
            reports.pop(message.node, None)
        fresh = [
            report
            for name, (arrived, report) in reports.items()
            if name == router.name or (now - arrived < STALE and router.reaches(name))
        ]
        self.placement.draining = {it.name for _, it in reports.values() if it.state == "draining"}
        self.placement.update(fresh, self.catalogue.by_node)
