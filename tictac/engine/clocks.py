"""Clocks that are kept in a match's log: banks, overtime, a slow match's move clock, and expiry.

All times are whole milliseconds. A match with none of these has no Clocks, and its move clock
lives only in its owner's memory.
"""

from msgspec import Struct
from msgspec.structs import replace

from tictac.protocol.terms import Terms
from tictac.rules.game import Seat

MAX_MISSED = 3
"""In a slow match or with overtime, a seat that misses this many moves in a row is out of time."""


class SeatClock(Struct, frozen=True, array_like=True, gc=False):
    """One seat's time."""

    bank: int
    """Below 0 by the overtime that the present move has taken."""
    periods: int
    used: int = 0
    """What the present move has taken, for the move clock."""
    missed: int = 0
    """How often the move clock has run out since the seat last moved."""


class Clocks(Struct, frozen=True, array_like=True, gc=False):
    """A match's clocks, as they stood at the time `at`, in milliseconds since 1970."""

    at: int
    run: str
    """The start id of the node whose uptime counts from then on, or "" for that of any node."""
    seats: tuple[SeatClock, ...] = ()
    """Empty until the match starts."""
    running: tuple[Seat, ...] = ()
    waited: int = 0
    """For how long the match has waited for its players."""


def are_kept(terms: Terms, waiting: bool) -> bool:
    """Whether a match on these terms has Clocks."""
    return terms.has_bank or terms.slow or (waiting and bool(terms.expires))


def full(terms: Terms) -> SeatClock:
    return SeatClock(_ms(terms.bank), terms.periods)


def spend(clocks: Clocks, spent: int) -> Clocks:
    """The clocks once they have run for that long. `at` stays as it is."""
    if not clocks.seats:
        return replace(clocks, waited=clocks.waited + spent)
    seats = list(clocks.seats)
    for seat in clocks.running:
        it = seats[seat]
        seats[seat] = SeatClock(it.bank - spent, it.periods, it.used + spent, it.missed)
    return replace(clocks, seats=tuple(seats))


def after_turn(it: SeatClock, terms: Terms) -> SeatClock:
    """A seat's time once the match has stopped waiting for it. A period starts afresh."""
    return SeatClock(max(it.bank, 0), overtime(it, terms)[1], missed=it.missed)


def after_move(it: SeatClock, terms: Terms, gains: bool) -> SeatClock:
    it = after_turn(it, terms)
    return SeatClock(it.bank + _ms(terms.increment) * gains, it.periods)


def after_miss(it: SeatClock, terms: Terms) -> SeatClock:
    return replace(after_turn(it, terms), missed=it.missed + 1)


def overtime(it: SeatClock, terms: Terms) -> tuple[int, int]:
    """What is left of the bank or else of the period, and how many periods are left."""
    if it.bank > 0 or not it.periods:
        return max(it.bank, 0), it.periods
    period = _ms(terms.period)
    spent, into = divmod(-it.bank, period)
    return (period - into, it.periods - spent) if spent < it.periods else (0, 0)


def move_left(it: SeatClock, terms: Terms) -> int:
    return max(0, _ms(terms.move) - it.used)


def left(it: SeatClock, terms: Terms) -> int:
    """How long the seat may yet take over its move."""
    limits = [_bank_left(it, terms)] if terms.has_bank else []
    return min([*limits, move_left(it, terms)] if terms.move else limits)


def is_out_of_time(it: SeatClock, terms: Terms) -> bool:
    """Whether a seat whose time is up has no more to play on with."""
    emptied = terms.has_bank and not _bank_left(it, terms)
    return emptied or ((terms.slow or terms.periods > 0) and it.missed + 1 >= MAX_MISSED)


def until_due(clocks: Clocks, terms: Terms) -> int | None:
    """How long the clocks can run before one runs out, or the waiting match expires."""
    if not clocks.seats:
        return max(0, _ms(terms.expires) - clocks.waited) if terms.expires else None
    return min((left(clocks.seats[seat], terms) for seat in clocks.running), default=None)


def _bank_left(it: SeatClock, terms: Terms) -> int:
    return max(0, it.bank + it.periods * _ms(terms.period))


def _ms(seconds: float) -> int:
    """A time that is not 0 lasts a millisecond at least."""
    return max(round(seconds * 1000), seconds > 0)
