"""How fast one connection may ask."""

from tictac.protocol import commands as cmd
from tictac.rules.refusal import Refusal
from tictac.settings import Limits

BURST = 5.0
"""A connection may save up this many seconds' worth."""
BYTES_A_COMMAND = 64
FLOOD = 4
"""A client that sends this many times its allowance is flooding."""
HEAVY = 20
"""A command that asks every node or reads the store costs up to this many ordinary ones."""

_HEAVY = (cmd.Connect, cmd.ListMatches, cmd.ListPlayers, cmd.ListNodes, cmd.History)


class _Bucket:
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


class Meter:
    """Token buckets for commands and for chat, and a larger one whose end means a flood."""

    __slots__ = ("_chat", "_commands", "_flood", "_limits", "flooding")

    def __init__(self, limits: Limits, now: float) -> None:
        self.flooding = False
        self._limits = limits
        self._commands = _Bucket(limits.commands, now)
        self._chat = _Bucket(limits.chat, now)
        self._flood = _Bucket(FLOOD * limits.commands, now, least=2000)

    def read(self, size: int, now: float) -> None:
        """Count input, which costs time even where it holds no command."""
        self.flooding |= not self._flood.take(size / BYTES_A_COMMAND, now)

    def check(self, command: cmd.Command | None, now: float) -> Refusal | None:
        """Count a command, or with None a malformed line."""
        limits = self._limits
        self.flooding |= not self._flood.take(1, now)
        cost = min(HEAVY, max(1, limits.commands / 100)) if isinstance(command, _HEAVY) else 1
        if not isinstance(command, cmd.Bye) and not self._commands.take(cost, now):
            return Refusal(f"Slow down: the most is {limits.commands} commands a second.", "limit")
        if isinstance(command, cmd.Say | cmd.Rematch) and not self._chat.take(1, now):
            return Refusal(f"Slow down: the most is {limits.chat} messages a second.", "limit")
        return None
