"""Counts clocks down between states."""

from rich.text import Text

from tictac.client import Bank, State, Terms
from tictac.drawing.durations import MINUTE, countdown

LOW = "bold #ffffff on #b91c1c"
LOW_CLOCK = 10
"""With this many seconds left, or fewer, a clock turns red."""
LOW_SHARE = 8
"""A bank with no overtime turns red for its last eighth, but for no more than a minute."""


def clock_text(seconds: float, style: str, margin: str = "") -> Text:
    return Text(margin + countdown(seconds) + margin, LOW if seconds <= LOW_CLOCK else style)


def bank_after(bank: Bank, period: float, elapsed: float) -> Bank:
    """A bank as it stands `elapsed` seconds after it was sent."""
    left = bank.left - elapsed * bank.running
    if left > 0 or not (period and bank.periods):
        return Bank(max(0, left), bank.running, bank.periods, bank.overtime)
    used, into = divmod(-left, period)
    periods = bank.periods - int(used) - bank.overtime
    return Bank(period - into if periods > 0 else 0, bank.running, max(0, periods), True)


def bank_text(state: State, player: str, elapsed: float) -> Text:
    """A player's bank, with the periods of overtime that follow it or are left."""
    terms = state.terms or Terms()
    bank = bank_after(state.banks[player], terms.period, elapsed)
    low = LOW_CLOCK if bank.periods else max(LOW_CLOCK, min(MINUTE, terms.bank / LOW_SHARE))
    is_low = bank.left <= min(low, terms.period / 2 if bank.overtime else low)
    is_low &= bank.overtime or not bank.periods
    style = LOW if is_low else "bold reverse" if bank.running else "bold"
    text = Text.assemble((f" {countdown(bank.left)} ", style))
    if bank.periods:
        more = f"({bank.periods})" if bank.overtime else f"+{bank.periods}\u00d7{terms.period:g}"
        text.append(more, "dim")
    return text


def time_left(state: State, elapsed: float) -> float | None:
    """The seconds until the running clock ends: the viewer's, or else the one that ends first."""
    period = state.terms.period if state.terms else 0
    ends = [state.clock.left] if state.clock else []
    for player, bank in state.banks.items():
        if bank.running and (not state.my_turn or state.seat_numbers.get(player) == state.seat):
            ends.append(bank.left + period * (bank.periods - bank.overtime))
    return max(0, min(ends) - elapsed) if ends else None
