"""Carries out an agreed takeback. The position is read from the log, so no match keeps it."""

import asyncio
from collections.abc import Generator
from functools import partial
from typing import Any

from msgspec import Struct

from tictac.actors.actor import LoopActor
from tictac.cluster.messages import LONGEST_WAIT, Call, refuse
from tictac.engine import effects, offers, past, referee
from tictac.engine.events import Played, TookBack
from tictac.engine.state import MatchState
from tictac.matches.live import LiveMatch
from tictac.matches.log_writer import survives_snapshots
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, StoreError

MOVED_ON = Refusal("The match has moved on since that was offered.", "bad_argument")
OUT_OF_REACH = Refusal("That move can no longer be taken back.", "bad_argument")
UNREADABLE = Refusal("That move can't be taken back just now. Try again.", "unavailable")


class Rewind(Struct, frozen=True):
    """Tells a match actor the position before `seat`'s last move, as of the state `asked_at`."""

    call: Call
    seat: Seat
    asked_at: MatchState
    earlier: MatchState

    def apply(self, live: LiveMatch) -> None:
        if (refusal := self._check(live)) is None:
            return live.take_back(self.seat, self.earlier, self.call)
        return live.send([(self.call.caller.node, refuse(self.call, refusal))])

    def _check(self, live: LiveMatch) -> Refusal | None:
        match, asked_at = live.match, self.asked_at
        if match.phase == "finished":
            return referee.FINISHED
        if not live.context.journal.is_ready():
            return UNREADABLE
        offer = offers.standing(match, offers.TAKEBACK)
        if match.seq != asked_at.seq or offer != offers.standing(asked_at, offers.TAKEBACK):
            return MOVED_ON
        same_players = _ids(match) == _ids(self.earlier)
        return None if same_players and survives_snapshots(live.game, match) else OUT_OF_REACH


class PositionFinder(LoopActor):
    """Reads a match's log backwards to a seat's last move that still stands, and sends a Rewind."""

    def __init__(self, live: LiveMatch, call: Call, seat: Seat) -> None:
        super().__init__(live.context.runtime)
        self._live, self._call, self._seat = live, call, seat
        self._match, self._last_chapter = live.match, live.log.chapter

    def on_start(self) -> None:
        self.background(self._run())

    def on_failure(self, *_: Any) -> None:
        self._refuse(UNREADABLE)

    async def _run(self) -> None:
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                found = await self._find()
        except (StoreError, TimeoutError):
            found = UNREADABLE
        running = self._live.index.running.get(self._match.id)
        if isinstance(found, Refusal) or running is None:
            self._refuse(found if isinstance(found, Refusal) else UNREADABLE)
        else:
            running.cast(Rewind(self._call, self._seat, self._match, found))
        self.exit()

    async def _find(self) -> MatchState | Refusal:
        context, stands_to = self._live.context, self._match.seq
        for number in range(self._last_chapter, -1, -1):
            chapter = await context.store.read(self._match.id, number)
            if chapter is None or chapter.opening is None or chapter.opening.chapter != number:
                break
            steps = list(effects.steps(chapter.events))
            for index in range(len(steps) - 1, 0, -1):
                change, seq = steps[index].change, steps[index].match.seq
                if seq > stands_to or seq == steps[index - 1].match.seq:
                    continue
                if type(change) is TookBack:
                    stands_to = change.to
                elif type(change) is Played and change.seat == self._seat:
                    return await context.runtime.work.result(self._replay(chapter, index - 1))
        return OUT_OF_REACH

    def _replay(self, chapter: Chapter, step: int) -> Generator[None, None, MatchState | Refusal]:
        """The match at one step of a chapter, with the game's state."""
        game, watchdog = self._live.game, self._live.context.watchdog
        take = partial(next, past.moments(game, chapter.events, self._match.seq))
        for _ in range(step):
            watchdog.run(game, chapter.match, take)
            yield
        moment = watchdog.run(game, chapter.match, take)
        return moment.match if moment.has_state else OUT_OF_REACH

    def _refuse(self, refusal: Refusal) -> None:
        self._live.context.router.send(self._call.caller.node, refuse(self._call, refusal))


def _ids(match: MatchState) -> list[str | None]:
    return [it.id if it else None for it in match.seats]
