"""Follows what the records and the stores hold of each tournament, and checks its matches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim.checks.stored import StoredMatches
from sim.orders import OrderBook
from sim.report import RunReport
from tictac.client import Client
from tictac.engine.state import MatchState
from tictac.protocol.club.tournaments import TournamentRules
from tictac.protocol.tournament_forms import Tournament
from tictac.store.records.request import RecordsRequest
from tictac.tournaments.requests import CreateTournament, SaveTournament
from tictac.tournaments.stored import TournamentHeader

HEARING = 15.0
"""Seconds within which a connected player hears of their match, once the faults are over."""


@dataclass
class HeldTournament:
    header: TournamentHeader
    orders: OrderBook
    version: int = 0
    is_active: bool = True
    accepted: dict[int, str] = field(default_factory=dict)
    """The match that the records have for each pairing."""
    begun: dict[int, str] = field(default_factory=dict)
    """The match of each pairing that a store has begun."""
    shown: list[tuple[float, Tournament]] = field(default_factory=list)
    """Every answer to `TRN show`, with when it came."""

    @property
    def rules(self) -> TournamentRules:
        return self.header.rules


@dataclass
class StoredTournaments:
    stored: StoredMatches
    report: RunReport
    held: dict[str, HeldTournament] = field(default_factory=dict)
    _unheard: dict[tuple[str, str], float] = field(default_factory=dict)
    """Since when each connected player has not known of a match of theirs."""

    def unfinished(self) -> list[HeldTournament]:
        return [it for it in self.held.values() if it.is_active]

    def is_removed(self, match: MatchState, name: str) -> bool:
        """Whether an organiser has asked to remove this player from the match's tournament."""
        place = match.tournament
        return place is not None and self.held[place.id].orders.was_sent(f"removal of {name}")

    def recorded(self, request: RecordsRequest[Any]) -> None:
        """Note a request that the records have answered. It may be an old one, sent again."""
        report = self.report
        if isinstance(request, CreateTournament) and request.header.id not in self.held:
            header = request.header
            self.held[header.id] = HeldTournament(header, OrderBook(lambda: report.scheduler.now))
            report.counts.update(["tournaments", *(f"tournament: {it}" for it in _traits(header))])
            report.note("records", f"{header.id} is made: {header.rules}")
        elif isinstance(request, SaveTournament):
            header, held = request.header, self.held[request.header.id]
            if request.version == held.version:
                held.header, held.version, held.is_active = header, held.version + 1, request.active
                held.accepted |= {it.number: it.match for it in request.pairings}
                where = f"version {held.version} {header.phase} round {header.round}"
                report.note("records", f"{header.id} {where}")
                for row in (*request.entrants, *request.pairings):
                    report.note("records", f"{header.id} {row}")

    def changed(self, before: MatchState, match: MatchState) -> None:
        """A match may begin only as its pairing's one match, and with players who are free."""
        if (place := match.tournament) is None or before.lap or not match.lap:
            return
        held, fail = self.held[place.id], self.report.fail
        self.report.counts["tournament matches"] += 1
        what = f"{match.id} has begun for pairing {place.number} of {place.id}"
        others = [self.stored.states[it] for it in held.begun.values()]
        playing = [it for it in others if it.phase == "playing"]
        if (first := held.begun.setdefault(place.number, match.id)) != match.id:
            fail("mispaired", f"{what}, as {first} did before")
        if held.accepted.get(place.number) != match.id:
            fail("mispaired", f"{what}, which has not accepted it")
        for other in playing:
            if any(other.seat_of(it.id) is not None for it in match.seats if it):
                fail("mispaired", f"{what}, with a player who sits in {other.id}")
        if 0 < held.rules.tables <= len(playing):
            fail("mispaired", f"{what}, beyond its {held.rules.tables} tables")

    def check_heard(self, clients: Mapping[str, Client]) -> None:
        """`clients` are those that are connected, by name."""
        now, states = self.report.scheduler.now, map(self.stored.states.get, self.stored.unclosed)
        playing = [it for it in states if it and it.tournament and it.phase == "playing"]
        self._unheard = {
            (it.name, match.id): self._unheard.get((it.name, match.id), now)
            for match in playing
            for it in match.seats
            if it and it.name in clients and match.id not in clients[it.name].states
        }
        for (name, match), since in self._unheard.items():
            if now > since + HEARING:
                self.report.fail("unfinished", f"{name} is connected, and never hears of {match}")


def _traits(header: TournamentHeader) -> Iterator[str]:
    rules = header.rules
    yield rules.format
    yield "of a member" if header.organiser.account else "of a guest"
    traits = {"private": header.code, "set start": header.due, "three seats": rules.seats > 2}
    yield from (name for name, is_so in traits.items() if is_so)
    options = ("rated", "slow", "pause", "tables", "cutoff", "patience", "free_pace")
    yield from (it for it in options if getattr(rules, it))
