"""The policy that says where a command runs. Pure."""

from collections.abc import Collection, Iterable, Mapping

from tictac.messages import Report

TIE = 20
"""Loads this close to the lowest count as equal."""


class Placement:
    """Names the least-loaded node. Among equals it saves a hop, or evens out the matches."""

    def __init__(self, here: str) -> None:
        self._here = here
        self._reports: Mapping[str, Report] = {}
        self._games: Mapping[str, Collection[str]] = {}
        self._placed: dict[str, int] = {}
        self._tied = [here]
        self._hosts: dict[str, list[str]] = {}
        self.default = here
        """Where a command that is about no match runs."""

    def update(self, reports: Iterable[Report], games: Mapping[str, Collection[str]]) -> None:
        """Take the reports that are fresh, and the games that each node has."""
        fresh = {report.name: report for report in reports if report.state == "up"}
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
        node = hosts[0] if len(hosts) == 1 else min(hosts, key=self._crowding)
        self._placed[node] += 1
        return node

    def addresses(self) -> tuple[str, ...]:
        """Where clients can reach the other nodes that are up, the least loaded first."""
        reports = sorted(self._reports.values(), key=lambda report: report.load)
        return tuple(it.address for it in reports if it.address and it.name != self._here)

    def _crowding(self, node: str) -> tuple[int, bool]:
        return self._reports[node].matches + self._placed[node], node != self._here

    def _least_loaded(self, nodes: Collection[str]) -> list[str]:
        loads = sorted((self._reports[node].load, node) for node in nodes)
        return [node for load, node in loads if load <= loads[0][0] + TIE]
