"""Limits on how fast one connection may send commands and chat, and on what they may cost."""

from typing import Final

from tictac.config.settings import Limits
from tictac.protocol.verbs import Verb
from tictac.rules.refusal import Refusal

BURST: Final = 5.0
"""A connection may save up this many seconds of its allowance, and spend them at once."""
BYTES_A_COMMAND: Final = 64
"""This many bytes of input count as one command toward the flood limit."""
FLOOD: Final = 4
"""A client that sends this many times its allowance is flooding."""
LONGEST_PAUSE: Final = 1.0
"""The most seconds that one command waits for what the earlier ones have cost."""
HEAVY: Final = 20
"""A heavy command costs up to this many ordinary ones."""


class Bucket:
    """A token bucket that fills at `rate` a second. It holds BURST seconds' worth, or `least`."""

    __slots__ = ("_filled", "_level", "_rate", "_size")

    def __init__(self, rate: float, now: float, least: float = 0) -> None:
        self._rate, self._size = rate, max(rate * BURST, least)
        self._level, self._filled = self._size, now

    def take(self, amount: float, now: float) -> bool:
        self._level = min(self._size, self._level + (now - self._filled) * self._rate)
        self._filled = now
        if self._level < amount:
            return False
        self._level -= amount
        return True

    def overdraw(self, amount: float, now: float) -> None:
        """Take what has been used already. The debt is never more than the bucket holds."""
        self.take(0, now)
        self._level = max(self._level - amount, -self._size)

    def seconds_in_debt(self, now: float) -> float:
        self.take(0, now)
        return max(0.0, -self._level / self._rate)


class RateLimiter:
    """Token buckets for commands and for chat, and a larger one that runs out only in a flood."""

    __slots__ = ("_chat", "_commands", "_flood", "_limits", "_work", "flooding", "resume_at")

    def __init__(self, limits: Limits, now: float) -> None:
        self.flooding = False
        self.resume_at = 0.0
        """If not 0, the time before which no command may start, because of what they have cost."""
        self._limits = limits
        self._work: Bucket | None = None
        self._commands = Bucket(limits.commands, now)
        self._chat = Bucket(limits.chat, now)
        self._flood = Bucket(FLOOD * limits.commands, now, least=2000)

    def read(self, size: int, now: float) -> None:
        """Count input, which costs time even where it holds no command."""
        self.flooding |= not self._flood.take(size / BYTES_A_COMMAND, now)

    def charge(self, seconds: float, now: float) -> None:
        """Count the work that a command has cost. A client in debt is slowed, and not refused."""
        self._work = self._work or Bucket(self._limits.cpu_percent / 100, now)
        self._work.overdraw(seconds, now)
        if pause := self._work.seconds_in_debt(now):
            self.resume_at = now + min(pause, LONGEST_PAUSE)

    def check(self, verb: Verb, now: float) -> Refusal | None:
        """Count a command, and refuse it if it is over a limit."""
        limits = self._limits
        self.flooding |= not self._flood.take(1, now)
        cost = min(HEAVY, max(1, limits.commands / 100)) if verb.cost == "heavy" else 1
        if verb.cost != "free" and not self._commands.take(cost, now):
            return Refusal(f"Slow down: the most is {limits.commands} commands a second.", "limit")
        if verb.cost == "chat" and not self._chat.take(1, now):
            return Refusal(f"Slow down: the most is {limits.chat} messages a second.", "limit")
        return None
