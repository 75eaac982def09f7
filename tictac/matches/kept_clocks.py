"""Reads a match's Clocks against the time for which its node has been up."""

from tictac.engine import clocks
from tictac.engine.clocks import Clocks
from tictac.engine.events import InvitationExpired, Resumed, TimedOut
from tictac.engine.state import MatchState
from tictac.matches.uptime import SKEW, UptimeLedger
from tictac.rules.game import Seat


def as_of_now(match: MatchState, uptime: UptimeLedger) -> Clocks:
    """The match's clocks, less the time that has been served since they were stored."""
    kept = match.clocks
    assert kept is not None
    if match.phase == "finished":
        return kept
    return clocks.spend(kept, _served(match.id, kept, uptime, uptime.now()))


def catch_up(match: MatchState, uptime: UptimeLedger, now: int, run: str) -> Resumed | None:
    """The entry that the log needs, if any, before its times can be read as time used."""
    kept = match.clocks
    if kept is None or match.phase == "finished":
        return None
    spent = _served(match.id, kept, uptime, now)
    return None if (kept.run, spent) == (run, now - kept.at) else Resumed(spent, run, at=now)


def stand_still(match: MatchState, uptime: UptimeLedger) -> bool:
    """Whether the clocks still count a former owner's uptime, or were stopped by a set-aside."""
    kept = match.clocks
    if kept is None or match.phase == "finished":
        return False
    return kept.run not in ("", uptime.run) or uptime.held_at(match.id, kept.at) is not None


def until_due(match: MatchState, uptime: UptimeLedger) -> float | None:
    """The seconds until the match's next deadline."""
    if match.terms is None or match.phase == "finished":
        return None
    left = clocks.until_due(as_of_now(match, uptime), match.terms)
    return None if left is None else left / 1000


def time_left(match: MatchState, kept: Clocks) -> dict[Seat, int]:
    """The milliseconds that each seat on the clock may yet take."""
    assert match.terms is not None
    return {seat: clocks.left(kept.seats[seat], match.terms) for seat in kept.running}


def move_clocks(match: MatchState, kept: Clocks) -> dict[Seat, float]:
    """The seconds on the move clock of each seat that is to move."""
    assert match.terms is not None
    return {seat: clocks.move_left(kept.seats[seat], match.terms) / 1000 for seat in match.turn}


def timeout(match: MatchState) -> TimedOut | InvitationExpired:
    """The change for a deadline that has come: that of the seats whose time ran out first."""
    if match.phase == "waiting":
        return InvitationExpired()
    assert match.clocks is not None
    left = time_left(match, match.clocks)
    return TimedOut(tuple(seat for seat, it in left.items() if it == min(left.values())))


def _served(match: str, kept: Clocks, uptime: UptimeLedger, now: int) -> int:
    # A former owner's clock may be ahead of ours, and all of its uptime counts.
    latest = now if kept.run in ("", uptime.run) else now + SKEW
    return uptime.served(kept.run, kept.at, uptime.held_at(match, kept.at) or latest)
