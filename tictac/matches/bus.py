"""Tells features what has happened in matches, after the commit. No match knows of a feature."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Seat
from tictac.store.base import StoreError
from tictac.store.records.request import RecordsAwayError
from tictac.system.tasks import TaskSet, until

log = logging.getLogger(__name__)

WORKERS = 16
RETRY, RETRY_AFTER_BUG = 0.5, 5.0


@dataclass(frozen=True, slots=True)
class MatchEnded:
    """A match that was played with an account in it, or in a tournament, is over."""

    game: AnyGame
    match: MatchState


@dataclass(frozen=True, slots=True)
class MatchPrepared:
    """A tournament's match is stored, and nobody has heard of it. It waits to be told its fate."""

    match: MatchState
    decide: Callable[[bool], object]
    """True begins the match, and False discards it."""
    is_here: Callable[[], bool]
    """Whether this node still runs the match."""


@dataclass(frozen=True, slots=True)
class TurnChanged:
    """A slow match has begun to wait for a seat that may be an account's. Times are in seconds."""

    game: AnyGame
    match: MatchState
    seat: Seat
    left: float
    mark: str
    """It stays the same for as long as the turn does, wherever the match is loaded."""
    may_repeat: bool
    """Whether the match was found like this, so that the turn may have been published before."""
    is_connected: bool


@dataclass(frozen=True, slots=True)
class ChallengeIssued:
    """A new match waits `left` seconds for the player of this name, who may have an account."""

    game: AnyGame
    match: MatchState
    name: str
    left: float


@dataclass
class MatchBus:
    """Gives each ending to every subscriber, until all have stored it.

    A match stays unclosed in its store until then, and is published again when it is loaded. So a
    subscriber gets every ending at least once, and must ignore repeats.
    """

    on_ended: list[Callable[[MatchEnded], Awaitable[None]]] = field(default_factory=list)
    """Each returns once it has stored the ending, or raises. node/club/ fills this in."""
    on_awaited: list[Callable[[TurnChanged | ChallengeIssued], None]] = field(default_factory=list)
    """Each is told that a match waits for somebody. It must return at once, and is not retried."""
    on_prepared: Callable[[MatchPrepared], object] = lambda prepared: None
    """It is told again whenever such a match is loaded, and must return at once."""
    tasks: TaskSet = field(default_factory=TaskSet)
    _waiting: dict[str, tuple[MatchEnded, Callable[[], object]]] = field(default_factory=dict)
    _delivering: set[str] = field(default_factory=set)
    _workers: int = 0

    def publish(self, ended: MatchEnded, on_delivered: Callable[[], object]) -> None:
        self._waiting[ended.match.id] = ended, on_delivered
        if self._workers < WORKERS:
            self._workers += 1
            self.tasks.start(self._work())

    def announce(self, events: Sequence[TurnChanged | ChallengeIssued]) -> None:
        for event, subscriber in itertools.product(events, self.on_awaited):
            try:
                subscriber(event)
            except Exception:  # The journal calls this, and must go on.
                log.exception("News of match %s could not be passed on.", event.match.id)

    async def catch_up(self, seconds: float) -> None:
        """Wait, for at most that long, until the endings that are waiting now are delivered."""
        if latest := next(reversed(self._waiting), None):
            under_way = {latest, *self._delivering}
            await until(lambda: not any(it in self._waiting for it in under_way), seconds)

    def withdraw(self, match: str) -> None:
        """Stop trying, because another node will run the match."""
        self._waiting.pop(match, None)

    async def _work(self) -> None:
        try:
            while match := next((it for it in self._waiting if it not in self._delivering), None):
                self._delivering.add(match)
                try:
                    await self._deliver(match)
                finally:
                    self._delivering.discard(match)
        finally:
            self._workers -= 1

    async def _deliver(self, match: str) -> None:
        entry, pause = self._waiting[match], 0.0
        for subscriber in self.on_ended:
            try:
                await subscriber(entry[0])
            except (RecordsAwayError, StoreError):  # Those who own them report the outage.
                pause = RETRY
                break
            except Exception:
                log.exception("The ending of match %s could not be recorded.", match)
                pause = RETRY_AFTER_BUG
        if self._waiting.get(match) is entry:
            del self._waiting[match]
            if pause:
                self._waiting[match] = entry  # It goes to the back, and holds up no other.
            else:
                entry[1]()
        await asyncio.sleep(pause)
