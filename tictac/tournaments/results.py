"""Gives each pairing one match, and one result. Every function may be given its message twice."""

from msgspec.structs import replace

from tictac.cluster.tournament_messages import TableClaim, TableEnding
from tictac.engine.referee import ABORTED, DESERTED
from tictac.rules.refusal import Refusal
from tictac.tournaments.pairing import knockout
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import LOST, StoredPairing, TableResult

NOT_WANTED = Refusal("That table needs no such match.", "finished")
REST = 60_000
"""Milliseconds for which a program that has failed is not seated, unless it joins again."""


def claim(state: TournamentState, claim: TableClaim, now: int) -> Refusal | None:
    """Accept the first match that is offered for a pairing, if its players and a table are free."""
    if (pairing := state.pairings.get(claim.number)) is None:
        return NOT_WANTED
    if pairing.number not in state.pending:
        return None if pairing.seated and pairing.match == claim.match else NOT_WANTED
    if not claim.match:
        decide(state, pairing, TableResult((), LOST, drawn=True))
        return None
    seated = tuple(state.by_player.get(it, -1) for it in claim.players)
    is_late = state.asked.pop(pairing.number, None) is None
    if is_late and (state.has_no_free_table() or not state.busy().isdisjoint(seated)):
        return NOT_WANTED
    if not set(seated) <= set(pairing.players):
        return NOT_WANTED
    missing = tuple(it for it in pairing.players if it not in seated)
    state.ready.difference_update(seated)
    pairing = replace(pairing, match=claim.match, host=claim.host)
    state.set_pairing(replace(pairing, seated=seated, started=now, missing=missing))
    return None


def end(state: TournamentState, ending: TableEnding, now: int) -> None:
    """Take a match's result, unless the pairing has been given one meanwhile."""
    pairing = state.running.get(ending.number)
    if pairing is None or pairing.match != ending.match:
        return None
    if ending.pgn:
        state.unsaved.files[pairing.number] = ending.pgn
    entry, pairing = state.by_player.__getitem__, replace(pairing, seated=())
    left = {entry(player): why for player, why in ending.left.items()}
    moved = tuple(map(entry, ending.moved))
    if pairing.result is not None:
        return state.set_pairing(replace(pairing, result=replace(pairing.result, moved=moved)))
    for it, why in left.items():
        if state.rules.patience is None:
            if why in ("abandoned", "absent") or (why == "timeout" and it not in moved):
                leave_out(state, it, now)
        elif why == "timeout" and it not in state.ready:
            state.resting[it] = now + REST
    left |= {it: why_missing(state, it) for it in pairing.missing}
    winners = tuple(map(entry, ending.winners))
    drawn = not winners and ending.reason not in (ABORTED, DESERTED)
    return decide(state, pairing, TableResult(winners, ending.reason, drawn, left, moved))


def stop(state: TournamentState, pairing: StoredPairing, reason: str) -> None:
    """Draw a pairing whose match has given no result."""
    if pairing.result is not None:
        return state.set_pairing(pairing)
    left = {it: why_missing(state, it) for it in pairing.missing}
    return decide(state, pairing, TableResult((), reason, True, left))


def reopen(state: TournamentState, pairing: StoredPairing) -> None:
    """This pairing's match is gone, or will never begin, so it needs another."""
    del state.by_match[pairing.match]
    state.set_pairing(replace(pairing, match="", host="", seated=(), started=0, missing=()))


def decide(state: TournamentState, pairing: StoredPairing, result: TableResult) -> None:
    """Store a result. A tied table of a knockout is played again, in the next seats."""
    state.set_pairing(replace(pairing, result=result))
    if state.rules.format != "knockout" or state.header.phase != "playing":
        return
    others = map(state.pairings.__getitem__, sorted(state.by_round[pairing.round]))
    legs = [it for it in others if it.table == pairing.table and not it.is_cancelled]
    still_in: tuple[int, ...] = ()
    for leg in legs:
        if leg.result is None:
            return
        still_in, is_tied = knockout.verdict(leg.players, leg.result)
        if not is_tied:
            return
    if len(still_in) >= state.rules.least and len(legs) <= state.rules.replays:
        players = (*still_in[1:], still_in[0])
        state.set_pairing(
            StoredPairing(state.last_number + 1, pairing.round, pairing.table, players)
        )


def leave_out(state: TournamentState, entry: int, now: int) -> None:
    """Mark a no-show."""
    if (it := state.entrants[entry]).status == "active":
        state.set_entrant(replace(it, status="absent", absent_at=now))
        if state.rules.format != "knockout":
            state.tell(entry, "leftOut")


def why_missing(state: TournamentState, entry: int) -> str:
    status = state.entrants[entry].status
    return "absent" if status == "active" else status
