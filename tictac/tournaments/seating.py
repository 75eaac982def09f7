"""Decides which pending pairings get their matches now, and which become walkovers."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from tictac.tournaments import results
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import WALKOVER, StoredPairing, TableResult

ASK_AGAIN = 3000
"""Milliseconds after which another node is asked for a match that has not been offered."""
MOST_AT_ONCE = 200
"""The most pairings that one step starts or decides."""


def wanted_logins(state: TournamentState) -> list[int]:
    """The entrants whose connections matter now: no-shows and, with patience, those not playing."""
    busy, looks = state.busy(), state.rules.patience is not None
    wanted = ("active", "absent") if looks else ("absent",)
    return [it.entry for it in state.entrants if it.status in wanted and it.entry not in busy]


def note_logins(state: TournamentState, stamps: Mapping[int, int | None], now: int) -> None:
    """Take in each entrant's latest login, in ns, or None. A new login brings a no-show back.

    With patience any login does, since one that was only beyond a partition is not made again.
    """
    for entry, stamp in stamps.items():
        it = state.entrants[entry]
        since = it.absent_at * 1_000_000 if state.rules.patience is None else -1
        if stamp is not None and it.status == "absent" and stamp > since:
            state.set_entrant(replace(it, status="active"))
        if state.rules.patience is None or (stamp is None) == (entry in state.away):
            continue
        if stamp is None:
            state.away[entry] = now
        else:
            del state.away[entry]
        state.changes += 1


def seat_tables(state: TournamentState, now: int) -> list[tuple[StoredPairing, tuple[int, ...]]]:
    """The pairings whose matches are to be made now, each with the entrants who are to sit."""
    rules, asked = state.rules, []
    for number in [number for number, at in state.asked.items() if now >= at + ASK_AGAIN]:
        del state.asked[number]
    resting = state.resting.items()  # One that has dropped out is waited for by `patience`.
    state.resting = {it: until for it, until in resting if now < until and it not in state.away}
    away = {entry for entry in state.away if state.entrants[entry].status == "active"}
    overdue = {it for it in away if now >= state.away[it] + 1000 * (rules.patience or 0)}
    if rules.free_pace and any(away.isdisjoint(it.players) for it in state.pending.values()):
        overdue = set()  # Their matches are put off for as long as others can be played.
    taken = state.busy().union(state.resting, away - overdue)
    for _, pairing in zip(range(MOST_AT_ONCE), _startable(state, taken), strict=False):
        if state.has_no_free_table():
            break
        for entry in overdue.intersection(pairing.players):
            results.leave_out(state, entry, now)
        present = tuple(it for it in pairing.players if state.entrants[it].status == "active")
        if pairing.round > state.header.round:
            state.header.round = pairing.round
        if len(present) < rules.least:
            left = {
                it: results.why_missing(state, it) for it in pairing.players if it not in present
            }
            results.decide(state, pairing, TableResult(present, WALKOVER, left=left))
            continue
        if not pairing.stamp:
            state.set_pairing(pairing)
        state.asked[pairing.number] = now
        taken.update(pairing.players)
        asked.append((pairing, present))
    return asked


def _startable(state: TournamentState, taken: set[int]) -> Iterator[StoredPairing]:
    """The first pending pairing of each entrant at which nobody is `taken`, which may grow."""
    heads = sorted((next(iter(it)), entry) for entry, it in state.queues.items() if it)
    for _, entry in heads:
        queue = () if entry in taken else map(state.pending.__getitem__, state.queues[entry])
        if (found := next((it for it in queue if taken.isdisjoint(it.players)), None)) is not None:
            yield found
