"""Timers for actors: one alarm each, and one loop timer for all that ring together."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any, Final, Protocol

TICKS_A_SECOND = 20
STALL = 2.0
"""An alarm this many seconds late shows that the process was not running."""


class Alarm:
    """The message that an actor gets when its alarm rings."""


ALARM: Final = Alarm()


class Sleeper(Protocol):
    alarm_tick: int


class Alarms:
    """An alarm only ever moves earlier, which makes a deadline that keeps receding free.

    An actor that is woken therefore checks what is due, and sets the alarm again for the rest.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, post: Callable[[Any, Alarm], None]) -> None:
        self.awake_since = monotonic()
        """When the last stall ended. Nobody should be charged for time before it."""
        self._loop = loop
        self._post = post
        self._ticks: dict[int, tuple[set[Sleeper], asyncio.TimerHandle]] = {}

    def __len__(self) -> int:
        return sum(len(sleepers) for sleepers, _ in self._ticks.values())

    def set(self, sleeper: Sleeper, when: float) -> None:
        """Ring just after `when` on the monotonic clock, unless set to ring sooner."""
        tick = int(when * TICKS_A_SECOND) + 1
        if sleeper.alarm_tick:
            if sleeper.alarm_tick <= tick:
                return
            self.cancel(sleeper)
        if tick not in self._ticks:
            now = monotonic()
            due = max(now, tick / TICKS_A_SECOND)
            self._ticks[tick] = set(), self._loop.call_later(due - now, self._ring, tick, due)
        self._ticks[tick][0].add(sleeper)
        sleeper.alarm_tick = tick

    def cancel(self, sleeper: Sleeper) -> None:
        """Unset an alarm that is set."""
        tick, sleeper.alarm_tick = sleeper.alarm_tick, 0
        sleepers, timer = self._ticks[tick]
        sleepers.remove(sleeper)
        if not sleepers:
            timer.cancel()
            del self._ticks[tick]

    def _ring(self, tick: int, due: float) -> None:
        now = monotonic()
        if now - due > STALL:
            self.awake_since = now
        sleepers, _ = self._ticks.pop(tick)
        for sleeper in sleepers:
            sleeper.alarm_tick = 0
            self._post(sleeper, ALARM)
