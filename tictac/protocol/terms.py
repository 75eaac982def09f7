"""A match's terms: what its creator chose with the dotted options of NEW, and how to read them."""

import re
from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from tictac.protocol.arguments import MAX_SECONDS, is_yes, one_of, seconds
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import fold, is_name

CLOCK_OPTIONS = ("clock.move", "clock.bank", "clock.increment", "clock.periods", "match.slow")
"""Quick match pairs those who give these the same values."""
RATED = "match.rated"
OPTIONS = (*CLOCK_OPTIONS, "match.chat", "match.seat", "match.for", "match.expires", RATED)
QUEUE_OPTIONS = (*CLOCK_OPTIONS, "match.chat", RATED)
"""The options that QUE takes."""

SLOW_BANK = 3600
"""A bank of this many seconds makes a match slow."""
MAX_PERIODS = 100
MAX_SEAT = 999

_periods = re.compile(r"([0-9]{1,3})[x*\u00d7](.+)", re.IGNORECASE).fullmatch


class Terms(Struct, frozen=True, omit_defaults=True):
    """How a match is timed, and who may join it. All times are in seconds.

    Snapshots, links and the JSON state carry this by field name.
    """

    move: float = 0
    """The move clock, or 0 if there is none."""
    bank: float = 0
    """Each seat's time for the whole match."""
    increment: float = 0
    periods: int = 0
    """How many periods of overtime follow the bank. Each lasts `period`."""
    period: float = 0
    slow: bool = False
    """Whether the match goes on while its players are away, with no grace period."""
    chat: str = "open"
    """`separate` keeps observers' chat from the players until the match is over."""
    seat: str = ""
    """The creator's seat, if they chose one: a number, or `random` to draw it at the start."""
    invited: tuple[str, ...] = field(default=(), name="for")
    """In a challenge, the names of those who may take the seats."""
    expires: float = 0
    """How long the match waits for its players, or 0 for as long as its creator does."""
    rated: bool = False

    @property
    def has_bank(self) -> bool:
        """Whether each seat has a store of time: a bank, overtime, or both."""
        return bool(self.bank or self.periods)

    def with_move(self, seconds: float) -> "Terms":
        """These terms with that move clock. A whole number is written as one, and 0 not at all."""
        return replace(self, move=int(seconds) if seconds % 1 == 0 else seconds)

    def invites(self, name: str) -> bool:
        return fold(name) in map(fold, self.invited)

    def clock_options(self) -> dict[str, str]:
        """The options of NEW that give a match these clocks, the move clock apart."""
        options = {
            "clock.bank": self.bank and _number(self.bank),
            "clock.increment": self.increment and _number(self.increment),
            "clock.periods": self.periods and f"{self.periods}x{_number(self.period)}",
            "match.slow": self.slow and "yes",
        }
        return {name: str(value) for name, value in options.items() if value}


def has_terms(options: Mapping[str, str]) -> bool:
    return bool(options) and any(name in options for name in OPTIONS)


def read_terms(options: Mapping[str, str]) -> Terms:
    """The terms among a command's options. Raises ProtocolError if they make no sense."""
    bank, increment = _seconds(options, "clock.bank"), _seconds(options, "clock.increment")
    periods, period = _read_periods(options.get("clock.periods"))
    if increment and not bank:
        raise ProtocolError("clock.increment is added to a bank, so give clock.bank too.")
    slow = is_yes("match.slow", options.get("match.slow", "no"))
    chat = one_of("match.chat", options.get("match.chat", "open"), ("open", "separate"))
    return Terms(
        _seconds(options, "clock.move"),
        bank,
        increment,
        periods,
        period,
        slow or bank >= SLOW_BANK,
        # `omit_defaults` compares by identity, so an equal string would still be written.
        "separate" if chat == "separate" else "open",
        _read_seat(options.get("match.seat")),
        _read_names(options.get("match.for")),
        _seconds(options, "match.expires"),
        is_yes(RATED, options.get(RATED, "no")),
    )


def _seconds(options: Mapping[str, str], name: str) -> float:
    value = seconds(name, options.get(name)) or 0.0
    return int(value) if value.is_integer() else value


def _read_periods(value: str | None) -> tuple[int, float]:
    if value is None:
        return 0, 0
    found = _periods(value)
    length = seconds("The length of a period", found[2]) if found else None
    if not (found and length and 1 <= int(found[1]) <= MAX_PERIODS):
        limits = f"1 to {MAX_PERIODS} periods, of up to {MAX_SECONDS} seconds"
        raise ProtocolError(f"clock.periods is written as 5x30, for {limits}.")
    return int(found[1]), length


def _read_seat(value: str | None) -> str:
    if value is None or value.lower() == "random":
        return (value or "").lower()
    if not (value.isascii() and value.isdigit() and len(value) <= len(str(MAX_SEAT))):
        raise ProtocolError("match.seat is a seat's number, from 0, or random.")
    return str(int(value))


def _read_names(value: str | None) -> tuple[str, ...]:
    if value is None:
        return ()
    names = {fold(name): name for name in value.replace(",", " ").split()}
    if not names or not all(map(is_name, names.values())):
        raise ProtocolError("match.for takes players' names, with commas between them.")
    return tuple(names.values())


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
