"""Puts lengths of time, and time controls, into words."""

import math

from tictac.protocol.terms import Terms

MINUTE, HOUR, DAY = 60, 3600, 24 * 3600


def countdown(seconds: float) -> str:
    """Such as `4:05`, `1:02:03` or `2d 23h`."""
    left = max(0, math.ceil(seconds))
    if left >= DAY:
        return f"{left // DAY}d {left % DAY // HOUR}h"
    if left >= HOUR:
        return f"{left // HOUR}:{left % HOUR // MINUTE:02}:{left % MINUTE:02}"
    return f"{left // MINUTE}:{left % MINUTE:02}"


def duration(seconds: float) -> str:
    """A length of time in the largest unit that divides it: `3 days`, `5 min`, `90 s`."""
    if seconds >= DAY and not seconds % DAY:
        return f"{seconds / DAY:g} day{'s' * (seconds > DAY)}"
    size, unit = next(
        it for it in ((HOUR, "h"), (MINUTE, "min"), (0, "s")) if _fits(seconds, it[0])
    )
    return f"{seconds / (size or 1):g} {unit}"


def time_control(terms: Terms | None) -> str:
    """A match's clocks as players name them: `5+3`, `3 days a move`. Empty if it has none."""
    if terms is None:
        return ""
    parts = []
    if terms.bank >= DAY or terms.bank % 30 or (terms.bank and terms.periods):
        parts = [duration(terms.bank), *[duration(terms.increment)] * bool(terms.increment)]
    elif terms.bank:
        parts = [f"{terms.bank / MINUTE:g}+{terms.increment:g}"]
    if terms.periods:
        parts.append(f"{terms.periods}\u00d7{terms.period:g} s")
    move = f"{duration(terms.move)} a move" if terms.move else ""
    return ", ".join(filter(None, (" + ".join(parts), move)))


def _fits(seconds: float, unit: int) -> bool:
    return not unit or (seconds >= unit and not seconds % unit)
