"""What a director sends to other nodes about one tournament's players and matches."""

import asyncio
import contextlib
import itertools
from dataclasses import dataclass
from hashlib import blake2b

from msgspec.structs import replace

from tictac.cluster import tournament_messages as trn
from tictac.cluster.messages import Call, Caller, MatchOrder, OrderOutcome, Spawn
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.engine.state import Lineup, Player
from tictac.matches.updates import to_player
from tictac.protocol.club.moderation import ForfeitSeat
from tictac.protocol.names import fold
from tictac.protocol.tournament_forms import TournamentRef
from tictac.system.tasks import TaskSet
from tictac.tournaments.state import TournamentState, Unsaved
from tictac.tournaments.stored import StoredPairing

LOGINS_PATIENCE = 0.5
"""Seconds to wait for every node to say who is connected. The tournament's calls wait too."""
MOST_ORDERS = 100
"""The most matches that are told to end at one time."""


@dataclass
class Supervision:
    """Nothing that is sent from here is relied on to arrive: the runner sends it again."""

    router: MessageRouter
    queries: ClusterQueries
    placement: Placement
    shared: bool
    """Whether all nodes have one store."""
    tasks: TaskSet

    async def find_logins(
        self, state: TournamentState, entries: list[int]
    ) -> dict[int, int | None]:
        """The stamp of each entrant's latest login, or None. It is empty if a node is slow."""
        people = {entry: state.entrants[entry].person for entry in entries}
        query = trn.FindLogins({it.id: fold(it.name) for it in people.values()})
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(LOGINS_PATIENCE):
                answers = await self.queries.ask_all(query, trn.FoundLogins)
            found = itertools.chain(*(it.stamps.items() for it in answers.values()))
            latest = dict(sorted(found))
            return {entry: latest.get(it.id) for entry, it in people.items()}
        return {}

    async def find_tables(self, hosts: dict[str, str]) -> dict[str, str]:
        """Of the matches, each given with the node that stored it, those that give no result.

        Each has a TableState, or is `missing` from its store, or is `stranded` on a node that is
        not a member.
        """
        answers = await self.queries.ask_all(trn.FindTables([*hosts], False), trn.FoundTables)
        known = {match: it for found in answers.values() for match, it in found.states.items()}
        stopped: dict[str, str] = {match: it for match, it in known.items() if it != "open"}
        rest = {match: host for match, host in hosts.items() if match not in known}
        return stopped | (await self._find_stored(rest) if rest else {})

    async def _find_stored(self, hosts: dict[str, str]) -> dict[str, str]:
        """The same for matches that no node runs. Most are asleep, or on a node that is down."""
        answers = await self.queries.ask_all(trn.FindTables([*hosts], True), trn.FoundTables)
        found: dict[str, str] = {}
        for match, host in hosts.items():
            states = {it.states[match] for it in answers.values() if match in it.states}
            if stopped := states - {"open"}:
                found[match] = min(stopped)
            elif not states and (bool(answers) if self.shared else host in answers):
                found[match] = "missing"
            elif not (states or self.shared or self.queries.missing(answers)):
                found[match] = "stranded"
        return found

    def prepare(
        self, state: TournamentState, pairing: StoredPairing, seated: tuple[int, ...]
    ) -> None:
        header, rules = state.header, state.rules
        people = (state.entrants[entry].person for entry in seated)
        players = tuple(Player(it.id, it.name, account=it.account) for it in people)
        lineup = Lineup(
            TournamentRef(header.id, pairing.round, pairing.number, rules.name), players
        )
        seed = blake2b(f"{rules.seed}:{pairing.number}:deal".encode(), digest_size=16).digest()
        order = trn.PrepareTable(
            rules.new, lineup, b"" if rules.seed is None else seed, header.code
        )
        host = self.placement.for_new(rules.new.game)
        if host is not None and self.router.can_read(host, trn.PrepareTable):
            self.router.send(host, order)

    def tell(self, saved: Unsaved) -> None:
        for person, event, fields in saved.news:
            for node, message in to_player(self.router, person.name, person.id, "-", event, fields):
                self.router.send(node, message)

    def stop_matches(self, state: TournamentState) -> None:
        """End the matches whose pairings are decided, and unseat those who have been removed."""
        decided = [it for it in state.running.values() if it.result is not None]
        for it in decided[: max(0, MOST_ORDERS - len(self.tasks))]:
            self.tasks.start(self.queries.ask_all(MatchOrder(it.match, "end"), OrderOutcome))
        nobody = Call(Caller(self.router.name, 0), 0, ForfeitSeat("", ""))
        for it in state.running.values():
            for entrant in map(state.entrants.__getitem__, it.seated):
                if entrant.status == "removed":
                    order = ForfeitSeat(it.match, fold(entrant.person.name))
                    self.router.route(Spawn(replace(nobody, command=order)))
