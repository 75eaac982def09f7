"""Starts a tournament, opens each of its rounds, and finishes it. Times are ms since 1970."""

import itertools
import math
from collections.abc import Mapping

from msgspec.structs import replace

from tictac.tournaments.pairing import knockout
from tictac.tournaments.pairing.round_robin import RoundRobinRequest
from tictac.tournaments.pairing.swiss import SwissPlayer, SwissRequest
from tictac.tournaments.pairing.tables import Seating, balanced
from tictac.tournaments.standings import standings, survivors
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import BYE, CANCELLED, StoredPairing, TableResult

DAY = 24 * 3600 * 1000
GUESTS_WAIT, MEMBERS_WAIT = DAY, 60 * DAY
"""How long a tournament with no set time waits for its organiser to start it."""


def fewest_entrants(state: TournamentState) -> int:
    return state.rules.seats if state.rules.format == "roundrobin" else state.rules.least


def waits_until(state: TournamentState) -> int:
    """When a tournament that has not started does so by itself, or is cancelled."""
    header = state.header
    return header.due or header.created + (
        MEMBERS_WAIT if header.organiser.account else GUESTS_WAIT
    )


def start(state: TournamentState) -> None:
    header, rules, field = state.header, state.rules, state.seeded()
    for it in field:
        state.set_entrant(replace(it, since=1))
    header.phase, header.due = "playing", 0
    to_find_a_winner = math.ceil(math.log(len(field), rules.seats) - 1e-9)
    if rules.format != "roundrobin":
        header.rounds = rules.rounds or to_find_a_winner
    state.touch()


def finish(state: TournamentState, now: int, ending: str = "") -> None:
    """Pairings that have no result by now count for nothing."""
    header = state.header
    latest = [state.pairings[number] for number in state.by_round[header.round]]
    if ending and not any(it.result and len(it.players) > 1 for it in latest):
        for bye in (it for it in latest if it.result is not None):
            state.set_pairing(replace(bye, result=TableResult((), CANCELLED)))
    for it in [*state.pending.values(), *state.running.values()]:
        state.drop_pending(it.number)
        if it.stamp and it.result is None:
            state.set_pairing(replace(it, result=TableResult((), CANCELLED)))
    header.phase, header.finished, header.ending = "finished", now, ending
    header.rounds, header.due, state.plan = header.round, 0, None
    state.touch()
    for entry, row in standings(state).items():
        fields = {"rank": row.rank, "points": row.points} if header.round else {}
        state.tell(entry, "tournamentFinished", **fields, **({"ending": ending} if ending else {}))


def is_between_rounds(state: TournamentState) -> bool:
    is_planned = state.plan is not None or state.rules.format != "roundrobin"
    return state.header.phase == "playing" and is_planned and not (state.pending or state.running)


def has_next_round(state: TournamentState) -> bool:
    header, rules = state.header, state.rules
    if rules.format == "knockout":
        return bool(_knockout_tables(state))
    if rules.format == "roundrobin" and rules.free_pace:
        return False
    may_play = sum(it.status in ("active", "absent") for it in state.entrants)
    is_worthwhile = rules.format == "roundrobin" or may_play >= rules.least
    return header.round < header.rounds and is_worthwhile


def open_next_round(state: TournamentState) -> SwissRequest | None:
    """Open a round robin's or a knockout's next round. For a Swiss one, say who is to be paired."""
    if state.rules.format == "swiss":
        tallies = [
            (it.entry, state.tallies[it.entry]) for it in state.seeded() if it.status == "active"
        ]
        players = [
            SwissPlayer(entry, it.points, it.byes, dict(it.met), dict(it.seats))
            for entry, it in tallies
        ]
        return SwissRequest(
            players,
            state.rules.seats,
            state.rules.least,
            state.header.rounds - state.header.round - 1,
        )
    if state.plan is not None:
        tables = state.plan[state.header.round]
        open_round(state, dict(enumerate(tables, 1)))
        playing = set(itertools.chain(*tables))
        for it in state.entrants:
            if it.status == "active" and it.entry not in playing:
                state.tell(it.entry, "bye", round=state.header.round)
    else:
        seats = {it.entry: state.tallies[it.entry].seats for it in state.entrants}
        open_round(state, {at: balanced(it, seats) for at, it in _knockout_tables(state).items()})
    return None


def open_round(state: TournamentState, tables: Mapping[int, Seating]) -> None:
    header = state.header
    header.round, header.due = header.round + 1, 0
    header.rounds = max(header.rounds, header.round)
    state.touch()
    for table, players in tables.items():
        result = TableResult(players, BYE) if len(players) == 1 else None
        pairing = StoredPairing(state.last_number + 1, header.round, table, players, result=result)
        state.set_pairing(pairing)
        if result is not None:
            state.tell(players[0], "bye", round=header.round)


def plan_request(state: TournamentState) -> RoundRobinRequest:
    rules, field = state.rules, [(it.entry, it.since) for it in state.seeded()]
    return RoundRobinRequest(field, rules.seats, rules.rounds or 1, rules.lots or 0)


def forget_plan(state: TournamentState) -> None:
    """A round robin has a new entrant, so the rounds that have not begun must be planned again."""
    state.plan = None
    for number in [it.number for it in state.pending.values() if it.round > state.header.round]:
        state.drop_pending(number)


def adopt_plan(state: TournamentState, plan: list[list[Seating]]) -> None:
    """At a free pace, every table of the plan is pending from the start."""
    state.plan = plan
    if state.header.rounds != len(plan):
        state.header.rounds = len(plan)
        state.touch()
    numbers = itertools.count(1)
    for round, tables in enumerate(plan if state.rules.free_pace else (), 1):
        for table, players in enumerate(tables, 1):
            if (number := next(numbers)) not in state.pairings:
                state.add_pending(StoredPairing(number, round, table, players))


def _knockout_tables(state: TournamentState) -> dict[int, Seating]:
    """The next round's tables, or none if the knockout is decided."""
    rules, round = state.rules, state.header.round
    seeded, through = [it.entry for it in state.seeded()], survivors(state, round)
    if round:
        still_in = set(itertools.chain(*through.values()))
        if len(still_in) > 1:
            still_in.update(
                _best_losers(state, seeded, still_in)[: max(0, rules.least - len(still_in))]
            )
        seeded = [it for it in seeded if it in still_in]
    if len(seeded) < rules.least or len(through) == 1:
        return {}
    if rules.seats > 2:
        return knockout.spread(seeded, rules.seats, rules.least)
    return knockout.next_in_bracket(through) if round else knockout.bracket(seeded)


def _best_losers(state: TournamentState, seeded: list[int], still_in: set[int]) -> list[int]:
    """Those who went out in the last round, by seed. They fill a final that would be too small."""
    tables = map(state.pairings.__getitem__, state.by_round[state.header.round])
    beaten = {entry for it in tables for entry in it.players}.difference(still_in)
    return [it for it in seeded if it in beaten and state.entrants[it].status == "active"]
