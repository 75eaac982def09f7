"""The events that a client reports, and the bounded queue in which they wait to be read."""

import asyncio
from collections import deque
from typing import Any

from msgspec import Struct

from tictac.client.errors import Disconnected
from tictac.client.lobby import LobbyState
from tictac.protocol.forms import State
from tictac.protocol.terms import Terms


class Event(Struct, frozen=True):
    """The base of all events. `match` is empty for an event about the connection or the lobby."""

    match: str


class StateChanged(Event, frozen=True):
    """A new state of a match, in `seq` order. `reply` says that it answered our own command."""

    state: State
    reply: bool = False


class MatchFinished(Event, frozen=True):
    """A match that was played or watched has ended. This comes once for each match.

    `score` and `moves` are the client's own. They are missing if it was disconnected for longer
    than the grace period.
    """

    state: State
    score: float | None = None
    moves: list[dict[str, Any]] = []


class MatchLost(Event, frozen=True):
    """No more events will come for a match: it is gone (`no_such_match`), or our seat is."""

    reason: str


class Message(Event, frozen=True):
    """Chat, or with no `sender` the game's own notice. `fields` holds all that was sent."""

    text: str
    sender: str = ""
    to: str = ""
    fields: dict[str, Any] = {}
    observer: bool = False
    """Whether the sender is only watching the match."""


class AchievementAwarded(Event, frozen=True):
    """The game has awarded an achievement."""

    title: str
    caption: str


class RematchOffered(Event, frozen=True):
    """A player offers a rematch. To accept, call `Client.rematch` with this finished match."""

    sender: str
    rated: bool = False
    """Whether the offer makes a rated match of one that was not."""


class RatingChanged(Event, frozen=True):
    """A rated match has changed our rating by `change`. It now rests on `games` matches."""

    game: str
    rating: int
    change: int
    games: int
    provisional: bool


class SeatMoved(Event, frozen=True):
    """Rated quick match has moved our seat to the match `to`. `match` gets no MatchFinished."""

    to: str


class Offered(Event, frozen=True):
    """A player offers a `draw` or a `takeback`. Answer with `Client.offer` or `Client.decline`."""

    sender: str
    offer: str


class Declined(Event, frozen=True):
    """A player has declined or withdrawn a `draw`, `takeback`, `rematch` or `challenge`."""

    sender: str
    offer: str


class TakenBack(Event, frozen=True):
    """The state just before this event is the position of the earlier `seq` in `to`."""

    sender: str
    to: int


class Presence(Event, frozen=True):
    """A seated player has dropped, or is back. Their seat is kept for `left` seconds, if given."""

    name: str
    here: bool
    left: float | None = None


class Challenged(Event, frozen=True):
    """A player has opened a match for us. Answer with `Client.accept` or `Client.decline`."""

    sender: str
    game: str
    terms: Terms


class Expired(Event, frozen=True):
    """A challenge to us has run out unanswered."""


class LobbyChanged(Event, frozen=True):
    """The whole lobby: on subscribing, after reconnecting, and when matches or players change."""

    lobby: LobbyState


class LobbyMessage(Event, frozen=True):
    """Somebody else's chat in the lobby."""

    sender: str
    text: str


class OtherEvent(Event, frozen=True):
    """An event that this client has no class for."""

    name: str
    fields: dict[str, Any]


class Paired(Event, frozen=True):
    """A tournament has seated the player in this match. Its first state follows."""

    tournament: str
    round: int


class TournamentNews(Event, frozen=True):
    """`what` is `bye`, `leftOut`, `removed` or `tournamentFinished`. It is about no match."""

    tournament: str
    what: str


class Reconnecting(Event, frozen=True):
    """The connection is gone. Commands wait until there is another."""

    reason: str


class Reconnected(Event, frozen=True):
    """The client has a connection again, and has logged in with its token."""


class EventsMissed(Event, frozen=True):
    """The `count` oldest events were dropped unread. `Client.states` is still up to date."""

    count: int


class EventQueue:
    """Holds events until they are read. When full it drops the oldest, so `put` never waits."""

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
