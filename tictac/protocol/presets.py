"""What every lobby offers first. GMS sends it, so that all clients agree."""

from tictac.protocol.forms import ClockPreset

FEATURED_GAMES = ("chess", "go")

_DAY = 24 * 3600


def _bank(minutes: int, increment: int, kind: str) -> ClockPreset:
    options = {"clock.bank": str(60 * minutes), "clock.increment": str(increment)}
    return ClockPreset(f"{minutes}+{increment}", kind, options)


def _overtime(minutes: int, periods: int, seconds: int) -> ClockPreset:
    options = {"clock.bank": str(60 * minutes), "clock.periods": f"{periods}x{seconds}"}
    return ClockPreset(f"{minutes} min + {periods}\u00d7{seconds} s", "overtime", options)


def _days(days: int) -> ClockPreset:
    options = {"clock.move": str(days * _DAY), "match.slow": "yes"}
    return ClockPreset(f"{days} day{'s' * (days > 1)} a move", "slow", options)


CLOCK_PRESETS = (
    _bank(1, 0, "bullet"),
    _bank(1, 1, "bullet"),
    _bank(3, 2, "blitz"),
    _bank(5, 0, "blitz"),
    _bank(5, 3, "blitz"),
    _bank(10, 0, "rapid"),
    _bank(15, 10, "rapid"),
    _bank(30, 20, "classical"),
    _overtime(5, 5, 10),
    _overtime(20, 5, 30),
    _days(1),
    _days(3),
    _days(7),
)
