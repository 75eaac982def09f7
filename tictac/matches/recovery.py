"""Loads the matches that a node has taken over or woken: first those that somebody waits for."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tictac.actors.alarms import ALARM
from tictac.actors.fair_queue import Job
from tictac.cluster.messages import Call, NameHolder, SeatRequest, refuse, set_aside_refusal
from tictac.matches import loading
from tictac.matches.actor import MAX_WAITING, TOO_BUSY, MatchActor
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.live import LiveMatch
from tictac.matches.set_aside import SetAside
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, Sleeper

log = logging.getLogger(__name__)

ATTACH_DELAY, IDLE_DELAY = 3.0, 30.0
"""Seconds for which other work may overtake the loading of a match that no command waits for.

The first applies if a connected client waits for its state, and the second if nobody does.
"""
WOKEN_DELAY = 0.5
"""The same for a match that has been woken, whose deadline may have come."""


@dataclass(slots=True)
class _StoredMatch:
    chapter: Chapter
    woken: bool
    delay: float
    job: Job = field(init=False)
    messages: list[object] = field(default_factory=list)
    """What has arrived for the match, in order."""


@dataclass
class Recovery:
    """Holds matches from their takeover until they have been loaded, with their messages."""

    context: MatchContext
    index: MatchIndex
    loader: loading.MatchLoader
    set_aside: SetAside
    announce: Callable[[list[NameHolder]], None]
    """Gets the names that the seats of newly loaded matches hold."""
    waiting: dict[str, _StoredMatch] = field(default_factory=dict)
    _opened: list[tuple[LiveMatch, bool]] = field(default_factory=list)
    """The matches whose names have yet to be announced, each with whether it was woken."""
    _loaded: int = 0
    _failed: int = 0

    def add(self, chapters: Iterable[Chapter], woken: bool = False) -> None:
        delay = WOKEN_DELAY if woken else IDLE_DELAY
        for chapter in chapters:
            stored = self.waiting[chapter.match] = _StoredMatch(chapter, woken, delay)
            stored.job = self._recover(stored)
            self.context.runtime.work.add(stored.job, delay=stored.delay)

    def hold(self, match: str, message: object) -> bool:
        """Keep a message until its match is loaded. Returns False if that match is not here."""
        stored = self.waiting.get(match)
        if stored is None:
            return False
        if type(message) is Call and len(stored.messages) >= MAX_WAITING:
            self.context.router.send(message.caller.node, refuse(message, TOO_BUSY))
            return True
        stored.messages.append(message)
        call = message.call if type(message) is SeatRequest else message
        if type(call) is Call and (delay := 0 if call.number else ATTACH_DELAY) < stored.delay:
            stored.delay = delay
            self.context.runtime.work.add(stored.job, delay=delay)
        return True

    def abandon_all(self) -> None:
        for stored in self.waiting.values():
            self._refuse(stored.messages, TOO_BUSY)
            stored.job.close()
        self.waiting.clear()

    def _recover(self, stored: _StoredMatch) -> Job:
        chapter = stored.chapter
        loaded = yield from self.loader.load(chapter)
        del self.waiting[chapter.match]
        if isinstance(loaded, loading.Unloadable):
            self._failed += not stored.woken
            self.set_aside.unloadable(chapter, loaded)
            self._refuse(stored.messages, set_aside_refusal(loaded.cause))
        else:
            self._loaded += not stored.woken
            self._open(loaded, stored)
        if not self.waiting and (self._loaded or self._failed):
            log.info("Matches loaded: %d. Set aside: %d.", self._loaded, self._failed)
            self._loaded = self._failed = 0

    def _open(self, loaded: loading.Loaded, stored: _StoredMatch) -> None:
        context, match = self.context, loaded.match
        live = LiveMatch(context, self.index, loaded.game, match, loaded.log)
        actor = MatchActor(live, loaded.seconds / (1 + loaded.events), self.set_aside.overrunning)
        actor.open()
        if stored.chapter.slept_as is not None and match.phase == "finished":
            self._keep_untold(live, stored.chapter.slept_as)
            actor.on_receive(ALARM)
        if not self._opened:
            context.runtime.after_turn(self._announce)
        self._opened.append((live, stored.woken))
        for message in stored.messages:
            actor.on_receive(message)

    def _keep_untold(self, live: LiveMatch, sleeper: Sleeper) -> None:
        """Wait only for the players who had yet to see the result, and only until the deadline."""
        live.closes_at = sleeper.due
        is_over = (sleeper.due or 0) <= self.context.uptime.now()
        for player in list(live.audience.players):
            if is_over or player not in sleeper.seats:
                live.audience.release(player)

    def _announce(self) -> None:
        """A player whose login has woken a match is left out, so that they are attached once."""
        opened, self._opened = self._opened, []
        self.announce(
            [
                NameHolder(seat.name, seat.player, 0, live.match.id)
                for live, woken in opened
                for seat in live.audience.players.values()
                if not (woken and seat.caller)
            ]
        )

    def _refuse(self, messages: list[object], refusal: Refusal) -> None:
        for message in messages:
            if type(message) is Call:
                self.context.router.send(message.caller.node, refuse(message, refusal))
