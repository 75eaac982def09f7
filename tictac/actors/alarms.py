"""Timers for actors: one alarm each, and one loop timer for all that ring together."""

from asyncio import AbstractEventLoop, TimerHandle
from collections.abc import Callable
from typing import Final, Protocol

from tictac.system.environment import Now

TICKS_A_SECOND: Final = 20
"""Alarms are rounded up to a tick, and those of one tick share a loop timer."""
STALL: Final = 2.0
"""An alarm this many seconds late shows that the process was not running."""


class Alarm:
    """The message that an actor gets when its alarm rings."""


ALARM: Final = Alarm()


class AlarmOwner(Protocol):
    """An actor, as Alarms sees it."""

    alarm_tick: int


class Alarms:
    """Keeps one alarm for each actor. Setting it again can only make it earlier.

    A deadline that keeps moving later, such as a move clock, therefore costs no timer changes. In
    return, a woken actor must check what is really due, and set its alarm again for the rest.
    """

    def __init__(self, loop: AbstractEventLoop, now: Now, post: Callable[..., None]) -> None:
        self.awake_since = now()
        """When the process last resumed after a stall. Deadlines don't count time before this."""
        self._loop = loop
        self._now = now
        self._post = post
        self._ticks: dict[int, tuple[dict[AlarmOwner, None], TimerHandle]] = {}
        """The owners and the timer of each tick. Owners are woken in the order of setting."""

    def __len__(self) -> int:
        return sum(len(owners) for owners, _ in self._ticks.values())

    def set(self, owner: AlarmOwner, when: float) -> None:
        """Ring just after `when` on the monotonic clock, unless set to ring sooner."""
        tick = int(when * TICKS_A_SECOND) + 1
        if owner.alarm_tick:
            if owner.alarm_tick <= tick:
                return
            self.cancel(owner)
        if tick not in self._ticks:
            now = self._now()
            due = max(now, tick / TICKS_A_SECOND)
            self._ticks[tick] = {}, self._loop.call_later(due - now, self._ring, tick, due)
        self._ticks[tick][0][owner] = None
        owner.alarm_tick = tick

    def cancel(self, owner: AlarmOwner) -> None:
        """Unset an alarm that is set."""
        tick, owner.alarm_tick = owner.alarm_tick, 0
        owners, timer = self._ticks[tick]
        del owners[owner]
        if not owners:
            timer.cancel()
            del self._ticks[tick]

    def _ring(self, tick: int, due: float) -> None:
        now = self._now()
        if now - due > STALL:
            self.awake_since = now
        owners, _ = self._ticks.pop(tick)
        for owner in owners:
            owner.alarm_tick = 0
            self._post(owner, ALARM)
