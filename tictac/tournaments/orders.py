"""What entrants and organisers do to a tournament. Each either changes it or returns a Refusal."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tictac.cluster.tournament_messages import DirectorCall
from tictac.protocol.club import tournaments as cmd
from tictac.protocol.look_alikes import shape
from tictac.protocol.names import fold
from tictac.rules.refusal import Refusal
from tictac.tournaments import results, rounds
from tictac.tournaments.pairing.round_robin import count_matches
from tictac.tournaments.standings import legs_of, survivors
from tictac.tournaments.state import TournamentState, is_person, person_of
from tictac.tournaments.stored import (
    CANCELLED,
    UNFINISHED,
    WALKOVER,
    Entrant,
    StoredPairing,
    TableResult,
)

MOST_ENTRANTS = 2000
MOST_MATCHES = 100_000
"""The most that a round robin may have."""

NO_SUCH_TOURNAMENT = Refusal(
    "There is no such tournament. A private one needs code=. TRN 1 list lists the others.",
    "no_such_tournament",
)
OVER = Refusal("That tournament is over.", "finished")
NOT_ENTERED = Refusal("You are not in that tournament.", "not_a_player")
NEEDS_ACCOUNT = Refusal("A rated tournament needs an account. REG makes one.", "forbidden")


def obey(state: TournamentState, call: DirectorCall, now: int) -> Refusal | None:
    """Check the caller's rights, and make the change that the command asks for, if any."""
    header, command = state.header, call.command
    assert isinstance(command, cmd.TournamentCommand)
    may_organise = call.moderator or is_person(header.organiser, call.caller)
    if not (may_organise or header.code in ("", command.code) or state.entrant_of(call.caller)):
        return NO_SUCH_TOURNAMENT
    if isinstance(command, cmd.OrganisersOrder) and not may_organise:
        return Refusal(f"Only {header.organiser.name}, its organiser, may do that.", "forbidden")
    order = _ORDERS.get(type(command))
    return order(state, call, command, now) if order else None


def check_open(state: TournamentState) -> Refusal | None:
    """Why nobody new can enter now, if nobody can."""
    header, rules = state.header, state.rules
    if header.phase == "finished":
        return OVER
    if header.phase == "playing" and (rules.format == "knockout" or not rules.late):
        return Refusal("That tournament has begun, and takes no late entries.", "full")
    if rules.format == "swiss" and header.round >= header.rounds > 0:
        return Refusal("That tournament's last round has begun.", "full")
    matches = count_matches(header.entrants + 1, rules.seats, rules.rounds or 1)
    if header.entrants >= MOST_ENTRANTS or (
        rules.format == "roundrobin" and matches > MOST_MATCHES
    ):
        return Refusal("That tournament has all the entrants that it may have.", "full")
    return None


def _join(state: TournamentState, call: DirectorCall, _: Any, now: int) -> Refusal | None:
    header, person, known = state.header, person_of(call.caller), state.entrant_of(call.caller)
    if header.phase == "finished":
        return OVER
    if known is not None and known.status == "removed":
        return Refusal("The organiser has removed you from that tournament.", "forbidden")
    if known is not None and known.is_listed:
        state.resting.pop(known.entry, None)
        state.ready.add(known.entry)
        if known.status != "active" or known.person.account != person.account:
            again = replace(known.person, account=person.account)
            state.set_entrant(replace(known, person=again, status="active"))
        return None
    if state.rules.rated and not person.account:
        return NEEDS_ACCOUNT
    if refusal := check_open(state) or _check_name(state, call):
        return refusal
    spare = (it.entry for it in state.entrants if it.status == "withdrawn" and not it.since)
    if (entry := known.entry if known else next(spare, len(state.entrants))) >= 2 * MOST_ENTRANTS:
        return Refusal("That tournament takes no more entries.", "full")
    since = header.round + 1 if header.phase == "playing" else 0
    state.away.pop(entry, None)
    state.set_entrant(Entrant(entry, person, rating=call.rating, since=since))
    if state.rules.format == "roundrobin":
        rounds.forget_plan(state)
    return None


def _check_name(state: TournamentState, call: DirectorCall) -> Refusal | None:
    name, player = call.caller.name, call.caller.player
    other = state.by_name.get(fold(name), state.by_shape.get(shape(name)))
    if other is None and (player not in state.by_player or state.entrant_of(call.caller)):
        return None
    taken = name if other is None else state.entrants[other].person.name
    return Refusal(f"Somebody else has entered that tournament as {taken}.", "name_taken")


def _leave(state: TournamentState, call: DirectorCall, _: Any, now: int) -> Refusal | None:
    if (known := state.entrant_of(call.caller)) is None:
        return NOT_ENTERED
    if state.header.phase == "finished":
        return OVER
    if known.status in ("active", "absent"):
        state.set_entrant(replace(known, status="withdrawn"))
    return None


def _start(state: TournamentState, call: DirectorCall, _: Any, now: int) -> Refusal | None:
    header, fewest = state.header, rounds.fewest_entrants(state)
    if header.phase == "finished":
        return OVER
    if header.phase == "playing" and not header.due:
        return Refusal("That tournament is under way, and in no pause.", "bad_argument")
    if header.phase == "playing":
        header.due = now
        state.touch()
    elif header.entrants < fewest:
        return Refusal(f"It takes {fewest} entrants, and has {header.entrants}.", "not_started")
    else:
        rounds.start(state)
    return None


def _end(state: TournamentState, call: DirectorCall, _: Any, now: int) -> Refusal | None:
    if state.header.phase == "finished":
        return OVER
    rounds.finish(state, now, "ended" if state.header.round else "cancelled")
    return None


def _remove(
    state: TournamentState, call: DirectorCall, command: cmd.RemoveEntrant, now: int
) -> Refusal | None:
    if state.header.phase == "finished":
        return OVER
    if (entry := state.by_name.get(fold(command.name))) is None:
        return Refusal(f"{command.name} is not in that tournament.", "no_such_player")
    if state.entrants[entry].status != "removed":
        state.set_entrant(replace(state.entrants[entry], status="removed"))
        state.tell(entry, "removed")
    return None


def _correct(
    state: TournamentState, call: DirectorCall, command: cmd.CorrectResult, now: int
) -> Refusal | None:
    is_number = command.match.isdecimal() and command.match not in state.by_match
    number = int(command.match) if is_number else state.by_match.get(command.match, 0)
    pairing = state.pairings.get(number)
    if pairing is None or len(pairing.players) == 1:
        return Refusal(
            "That is no match of that tournament. TRN 1 show lists them.", "no_such_match"
        )
    winners = tuple(dict.fromkeys(state.by_name.get(fold(it), -1) for it in command.winners))
    if not set(winners) <= set(pairing.players):
        names = " and ".join(state.entrants[it].person.name for it in pairing.players)
        return Refusal(f"That match is between {names}.", "no_such_player")
    is_knockout, before = state.rules.format == "knockout", pairing.result
    if is_knockout and pairing.round < state.header.round:
        return Refusal("The next round has been drawn from that result.", "forbidden")
    if is_knockout and command.drawn and state.header.phase == "finished":
        return Refusal(
            "That knockout is over, so a draw can't be replayed. Name a winner.", "forbidden"
        )
    if is_knockout and winners and _is_won_elsewhere(state, pairing):
        return Refusal(
            "That knockout is over, so the winners of two tables can't meet."
            " First give the other table the result none.",
            "forbidden",
        )
    left = {} if winners or command.drawn else dict.fromkeys(pairing.players, "absent")
    unplayed = UNFINISHED if pairing.match else WALKOVER
    reason = before.reason if before and before.reason != CANCELLED else unplayed
    result = TableResult(winners, reason, command.drawn, left, before.moved if before else (), True)
    results.decide(state, pairing, result)
    if is_knockout and not command.drawn:  # The table is decided, so its replays count for nothing.
        for it in legs_of(state, pairing.round)[pairing.table]:
            if it.number > number:
                state.set_pairing(replace(it, result=TableResult((), CANCELLED)))
    return None


def _is_won_elsewhere(state: TournamentState, pairing: StoredPairing) -> bool:
    """Whether a knockout has ended because only another table of this round had a winner."""
    if state.header.phase != "finished" or state.header.ending:
        return False
    through = survivors(state, pairing.round)
    return any(through.values()) and not through.get(pairing.table)


def _note_fault(
    state: TournamentState, call: DirectorCall, command: cmd.ReportFault, now: int
) -> Refusal | None:
    known, pairing = (
        state.entrant_of(call.caller),
        state.pairings.get(state.by_match.get(command.match, 0)),
    )
    if known is None or pairing is None or known.entry not in pairing.players:
        return Refusal("You have no such match in that tournament.", "not_a_player")
    if known.entry not in pairing.faults:
        state.set_pairing(replace(pairing, faults={**pairing.faults, known.entry: command.text}))
        state.resting[known.entry] = now + results.REST
    return None


_ORDERS: dict[type, Callable[[TournamentState, DirectorCall, Any, int], Refusal | None]] = {
    cmd.JoinTournament: _join,
    cmd.LeaveTournament: _leave,
    cmd.StartTournament: _start,
    cmd.EndTournament: _end,
    cmd.RemoveEntrant: _remove,
    cmd.CorrectResult: _correct,
    cmd.ReportFault: _note_fault,
}
