"""What a client hears, and the bounded queue in which that waits to be read."""

import asyncio
from collections import deque
from typing import Any

from msgspec import Struct

from tictac.client.errors import Disconnected
from tictac.client.forms import State


class Event(Struct, frozen=True):
    """`match` is empty for an event about the connection."""

    match: str


class StateChanged(Event, frozen=True):
    """A state not seen before, in `seq` order. `reply` means that it answered an own command."""

    state: State
    reply: bool = False


class MatchFinished(Event, frozen=True):
    """Comes once for each match that was played or watched to its end.

    `score` and `moves` are the client's own, and unknown if it was away for longer than the grace
    period.
    """

    state: State
    score: float | None = None
    moves: list[dict[str, Any]] = []


class MatchLost(Event, frozen=True):
    """No more will be heard of a match: it is gone (`no_such_match`), or our seat is."""

    reason: str


class Message(Event, frozen=True):
    """Chat, or with no `sender` the game's own notice. `fields` holds all that was sent."""

    text: str
    sender: str = ""
    to: str = ""
    fields: dict[str, Any] = {}


class AchievementAwarded(Event, frozen=True):
    title: str
    caption: str


class RematchOffered(Event, frozen=True):
    """`Client.rematch` with this finished match accepts."""

    sender: str


class OtherEvent(Event, frozen=True):
    """An event that this client has no class for."""

    name: str
    fields: dict[str, Any]


class Reconnecting(Event, frozen=True):
    """The connection is gone. Commands wait until there is another."""

    reason: str


class Reconnected(Event, frozen=True):
    """The client has resumed."""


class EventsMissed(Event, frozen=True):
    """So many of the oldest events were dropped unread. `Client.states` is still up to date."""

    count: int


class Inbox:
    """Never holds up the connection: when it is full, the oldest event goes."""

    def __init__(self, size: int) -> None:
        self._events: deque[Event] = deque(maxlen=size)
        self._missed = 0
        self._changed = asyncio.Event()
        self._ending: Disconnected | None = None

    def put(self, event: Event) -> None:
        self._missed += len(self._events) == self._events.maxlen
        self._events.append(event)
        self._changed.set()

    def end(self, ending: Disconnected) -> None:
        self._ending = ending
        self._changed.set()

    async def get(self) -> Event:
        """The next event. Once the last has been read, raises what ended the client."""
        while not self._events:
            if self._ending is not None:
                raise Disconnected(self._ending.code, self._ending.reason)
            self._changed.clear()
            await self._changed.wait()
        if self._missed:
            missed, self._missed = self._missed, 0
            return EventsMissed("", missed)
        return self._events.popleft()
