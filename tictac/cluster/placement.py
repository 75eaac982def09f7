"""The policy that says where a command runs. Pure."""

from collections.abc import Collection, Iterable, Mapping
from typing import Final

from tictac.cluster.messages import NodeReport

TIE: Final = 20
"""Loads this close to the lowest count as equal."""


class Placement:
    """Picks the least loaded node.

    Among equally loaded nodes, it sends a command to its match's owner, which saves a hop, and a
    new match to the node that has the fewest.
    """

    def __init__(self, here: str) -> None:
        self._here = here
        self._reports: Mapping[str, NodeReport] = {}
        self._games: Mapping[str, Collection[str]] = {}
        self._placed: dict[str, int] = {}
        """How many new matches have been sent to each node since its last report."""
        self._tied = [here]
        """The nodes whose load is within TIE of the lowest."""
        self._hosts: dict[str, list[str]] = {}
        """For each game, the least loaded nodes that have it. A cache, which `update` empties."""
        self.default = here
        """Where a command that is about no match runs."""
        self.draining: set[str] = set()
        """The nodes that are being drained, and so take no new work."""

    def update(self, reports: Iterable[NodeReport], games: Mapping[str, Collection[str]]) -> None:
        """Take the reports that are fresh, and the games that each node has."""
        fresh = {it.name: it for it in reports if it.state == "up" and it.saving}
        self._placed = {
            node: self._placed.get(node, 0) if report is self._reports.get(node) else 0
            for node, report in fresh.items()
        }
        self._reports, self._games, self._hosts = fresh, games, {}
        self._tied = self._least_loaded(fresh) or [self._here]
        self.default = self._here if self._here in self._tied else self._tied[0]

    def for_match(self, owner: str | None) -> str:
        """Where a command about a match runs."""
        return owner if owner in self._tied else self.default

    def for_new(self, game: str) -> str | None:
        """Where a new match goes, if any node can take it. It is counted there at once."""
        hosts = self._hosts.get(game)
        if hosts is None:
            hosts = self._least_loaded([n for n in self._reports if game in self._games.get(n, ())])
            if not hosts:
                return None
            self._hosts[game] = hosts
        node = hosts[0] if len(hosts) == 1 else min(hosts, key=self._match_count)
        self._placed[node] += 1
        return node

    def first_node(self) -> str:
        """The lowest name among the nodes that can take work. Linked nodes soon agree on it."""
        return min(self._reports, default=self._here)

    def addresses(self) -> tuple[str, ...]:
        """Where clients can reach the other nodes that are up, the least loaded first."""
        reports = sorted(self._reports.values(), key=lambda report: report.load)
        return tuple(it.address for it in reports if it.address and it.name != self._here)

    def _match_count(self, node: str) -> tuple[int, bool]:
        return self._reports[node].matches + self._placed[node], node != self._here

    def _least_loaded(self, nodes: Collection[str]) -> list[str]:
        loads = sorted((self._reports[node].load, node) for node in nodes)
        return [node for load, node in loads if load <= loads[0][0] + TIE]
