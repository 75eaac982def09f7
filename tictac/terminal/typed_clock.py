"""Reads a time control as players write it."""

import re

from tictac.drawing.durations import DAY, HOUR, MINUTE
from tictac.protocol.arguments import MAX_SECONDS

EXAMPLES = "5+3, 20+5x30, 45 s a move, 2 days"

_UNITS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY}
_TIME = r"([0-9]{1,7}(?:\.[0-9]{1,3})?)(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)?"
_per_move = re.compile(rf"{_TIME}(?:a|per|/)move").fullmatch
_bank = re.compile(rf"{_TIME}(?:[+|](?:([0-9]{{1,3}})[x*\u00d7])?{_TIME})?").fullmatch


def read_clock(typed: str) -> dict[str, str]:
    """The options of NEW for a clock. Raises ValueError, with a sentence for the player.

    A bank is in minutes and the rest in seconds, unless a unit is given. Days alone are for a move.
    """
    text = "".join(typed.lower().replace(",", ".").split())
    if found := _per_move(text):
        return _move_clock(_seconds(found[1], found[2] or "s"))
    if (found := _bank(text)) is None:
        raise ValueError(f"Write the clock as one of these: {EXAMPLES}.")
    number, unit, periods, extra, extra_unit = found.groups()
    bank, more = _seconds(number, unit or "m"), _seconds(extra or "0", extra_unit or "s")
    if extra is None and (unit or "").startswith("d"):
        return _move_clock(bank)
    if periods is not None:
        return {"clock.bank": _number(bank), "clock.periods": f"{periods}x{_number(more)}"}
    if not bank:
        raise ValueError("Each player needs some time to start with.")
    return {"clock.bank": _number(bank), "clock.increment": _number(more)}


def _move_clock(seconds: float) -> dict[str, str]:
    if not seconds:
        raise ValueError("A move needs some time.")
    return {"clock.move": _number(seconds)} | ({"match.slow": "yes"} if seconds >= HOUR else {})


def _seconds(number: str, unit: str) -> float:
    if (seconds := float(number) * _UNITS[unit[0]]) > MAX_SECONDS:
        raise ValueError(f"A clock runs for at most {MAX_SECONDS // DAY} days.")
    return seconds


def _number(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")
