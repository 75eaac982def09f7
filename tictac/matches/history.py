"""HIS: a match's past, read from its log and shown as the caller may see it."""

import asyncio
import itertools
import logging
from collections.abc import Generator
from datetime import UTC, datetime
from functools import partial
from typing import Any

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.cluster.messages import LONGEST_WAIT, Call, CallReply, refuse
from tictac.engine import effects, offers, past
from tictac.engine.events import Begun, Joined, Left, OfferMade, Played, TookBack
from tictac.engine.renderer import Renderer, SentTerrain
from tictac.engine.state import MatchState, Player
from tictac.engine.versions import AbsentGame
from tictac.matches.live import LiveMatch
from tictac.protocol import listings
from tictac.protocol.arguments import BAD_CURSOR
from tictac.protocol.commands import History
from tictac.protocol.forms import State
from tictac.protocol.text import to_json, to_word
from tictac.rules.game import AnyGame, Pacing
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, StoreError
from tictac.watchdog.rules import RuleOverrunError

log = logging.getLogger(__name__)

MAX_PAGE_BYTES = 1 << 18
PAGE_SECONDS = 0.5
"""A page ends early once it has taken this much work."""
COLUMNS = ("seq", "change", "name", "move")

NOT_REPLAYED = Refusal("That match's history could not be replayed.", "internal")
UNREADABLE = Refusal("That match's history can't be read just now.", "unavailable")
NO_SUCH_PAGE = Refusal(BAD_CURSOR, "bad_argument")


class HistoryReader(LoopActor):
    """Answers one HIS, so that the match need not wait for the store.

    It starts once the state at the time of the call has been committed. Nothing later is shown.
    """

    def __init__(self, live: LiveMatch, call: Call) -> None:
        super().__init__(live.context.runtime)
        self._live, self._context, self._game = live, live.context, live.game
        self._match = live.match
        self._read_chapter = partial(
            live.context.past_logs.read, live.context.store, live.match, live.log.chapter
        )
        self._call = call
        self._rows: list[dict[str, Any]] = []
        self._size, self._seconds, self._terrain = 0, 0.0, SentTerrain()
        self._view_failed = False
        self._arriving = True
        """Whether the next state must carry the parts that never change."""

    def on_start(self) -> None:
        assert isinstance(self._call.command, History)
        self.background(self._reply(self._call.command))

    def on_failure(self, *_: Any) -> None:
        self._refuse(NOT_REPLAYED)

    async def _reply(self, query: History) -> None:
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                refusal = await self._read_page(query)
        except (StoreError, TimeoutError):
            refusal = None if self._rows else UNREADABLE
        except RuleOverrunError:
            refusal = NOT_REPLAYED
        self._context.charge(self._call.caller, self._seconds)
        if refusal is None:
            call, page = self._call, self._page()
            reply = CallReply(call.caller.conn, call.number, page, match=query.match)
            self._context.router.send(call.caller.node, reply)
        else:
            self._refuse(refusal)
        self.exit()

    async def _read_page(self, query: History) -> Refusal | None:
        """Collect rows from one chapter after another, until the page is full or none is left."""
        self._chapter, self._after = query.chapter, query.after
        for read in itertools.count():
            chapter = await self._read_chapter(self._chapter)
            if chapter is None or chapter.opening is None:
                first = NO_SUCH_PAGE if chapter is None and query.chapter else UNREADABLE
                return None if self._rows or (read and chapter is None) else first
            self._opening = chapter.opening
            self._chapter = self._opening.chapter
            if not await self._context.runtime.work.result(self._guard(chapter, query.limit)):
                break
            self._chapter += 1
        return None

    def _guard(self, chapter: Chapter, limit: int) -> Generator[None, None, bool]:
        """Time the steps, and let a match's history overrun only once, however many read it."""
        steps = self._read(chapter, limit)
        while True:
            began = self.runtime.now()
            try:
                next(steps)
            except StopIteration as end:
                return bool(end.value)
            except RuleOverrunError:
                if self._live.history_overran and self._match.phase != "finished":
                    raise
                self._live.history_overran = True
                steps = self._read(chapter, limit)
            finally:
                self._seconds += self.runtime.now() - began
            yield

    def _read(self, chapter: Chapter, limit: int) -> Generator[None, None, bool]:
        """Add a chapter's rows to the page. Returns whether to go on to the next chapter."""
        before, game = None, self._rules_for(chapter)
        step = partial(next, past.moments(game, chapter.events, self._match.seq), None)
        if game is not None:
            step = partial(self._context.watchdog.run, game, chapter.match, step)
        while (moment := step()) is not None:
            match = moment.match
            if match.seq > self._after:
                if self._is_full(limit):
                    return False
                self._add_row(moment, before or match)
            if match.seq >= self._match.seq or (game and self._live.history_overran):
                return False
            before = match
            yield
        return True

    def _rules_for(self, chapter: Chapter) -> AnyGame | None:
        """The game, if its rules are needed to read this chapter, and may be run."""
        recorded = all(getattr(event, "effect", True) for event in chapter.events)
        if isinstance(self._game, AbsentGame) or (recorded and self._call.caller.mode != "json"):
            return None
        if not self._live.history_overran:
            return self._game
        if self._match.phase != "finished":
            raise RuleOverrunError(recorded=False)
        return None  # A finished match can always be read.

    def _is_full(self, limit: int) -> bool:
        costly = self._size > MAX_PAGE_BYTES or self._seconds > PAGE_SECONDS
        return len(self._rows) >= limit or (costly and bool(self._rows))

    def _add_row(self, moment: past.Moment, before: MatchState) -> None:
        match = moment.match
        row: dict[str, Any] = {"seq": match.seq, **self._describe(moment, before)}
        change = moment.change
        row["at"] = ((self._opening if change is None else change).at / 1000) or None
        if type(change) is TookBack:
            row.update(agreed=offers.TAKEBACK, to=change.to)
        elif type(change) is OfferMade:
            row.update(agreed=offers.DRAW)
        if self._call.caller.mode == "json":
            row["state"] = self._state(moment)
        self._size += len(to_json(row))
        self._rows.append(row)
        self._after = match.seq

    def _page(self) -> str:
        rows, last = self._rows, self._after
        more = f"{self._chapter}.{last}" if last < self._match.seq else None
        words = [":".join(to_word(row[key]) for key in COLUMNS) for row in rows]
        fields: dict[str, object] = {"total": self._match.seq + 1, "next": more}
        mode, query = self._call.caller.mode, self._call.command
        timed = self._match.terms is not None or (isinstance(query, History) and query.times)
        if mode != "json":
            fields["agreed"] = [_agreement(row) for row in rows if "agreed" in row]
            fields["at"] = [row["at"] for row in rows] if timed else None
            rows = [_for_people(row) for row in rows]
        columns = (*COLUMNS, "time") if timed else COLUMNS
        return listings.render(mode, "steps", rows, words, fields, columns)

    def _describe(self, moment: past.Moment, before: MatchState) -> dict[str, str | None]:
        match change := moment.change:
            case Played(seat, move):
                player = _holder(before, seat)
                own = player.id == self._call.caller.player
                known = own or self._match.phase == "finished" or self._is_open(before)
                return {"change": "played", "name": player.name, "move": move if known else None}
            case Joined(_, name):
                return {"change": "joined", "name": name, "move": None}
            case Left(seat):
                return {"change": "left", "name": _holder(before, seat).name, "move": None}
            case None if before.seq == 0:
                return {
                    "change": "created",
                    "name": before.player(before.creator).name,
                    "move": None,
                }
            case None if before.seq == self._after + 1:
                # An operator's ending and a migration leave only a snapshot. Released programs
                # know no other word for a change that no player made.
                kind = "timedOut"
            case None:
                kind = "earlier"
            case _:
                kind = "begun" if isinstance(change, Begun) else "timedOut"
        return {"change": kind, "name": None, "move": None}

    def _is_open(self, before: MatchState) -> bool:
        """Whether everybody could see a move as soon as it was made, and still may."""
        sealed = before.round is not None or self._game.pacing is Pacing.ROUNDS
        return self._game.open_information and self._was_open() and not sealed

    def _was_open(self) -> bool:
        """Whether the rules that made this chapter had no secrets."""
        recorded = self._opening.open_information
        return self._opening.version == self._game.version if recorded is None else recorded

    def _state(self, moment: past.Moment) -> State:
        """The step as the caller may see it, without the game's view if the rules give none."""
        match, game, over = moment.match, self._game, self._match.phase == "finished"
        would_reveal = game.open_information and not self._was_open() and not over
        if moment.has_state and not would_reveal:
            try:
                return self._context.watchdog.run(game, match.id, self._view, match)
            except RuleOverrunError:
                raise
            except Exception:
                if match.seq == self._match.seq and not over:  # OBS fails too.
                    raise
                if not self._view_failed:
                    log.exception("The rules of %s failed to show match %s.", game.name, match.id)
                self._view_failed = True
        if match.seq == self._match.seq and self._match.reason == effects.UNKNOWN:
            match = self._match
        self._arriving = True
        return self._form(AbsentGame(self._opening), match)

    def _view(self, match: MatchState) -> State:
        if self._match.phase == "finished" and match.phase == "playing":
            match = replace(match, state=self._game.finish(match.state))
        state, self._arriving = self._form(self._game, match), False
        return state

    def _form(self, game: AnyGame, match: MatchState) -> State:
        renderer = Renderer(game, match, self._context.router.name, match.clock, self._terrain)
        seat = match.seat_of(self._call.caller.player)
        return renderer.form(seat, self._arriving, offering=False)

    def _refuse(self, refusal: Refusal) -> None:
        self._context.router.send(self._call.caller.node, refuse(self._call, refusal))


def _holder(match: MatchState, seat: int) -> Player:
    """The player in a seat. Without its rules, a log of the first release may not say who."""
    return (match.seats[seat] if seat < len(match.seats) else None) or Player("", "?")


def _agreement(row: dict[str, Any]) -> str:
    return ":".join(str(row[key]) for key in ("seq", "agreed", "to") if key in row)


def _for_people(row: dict[str, Any]) -> dict[str, Any]:
    time = row["at"] and f"{datetime.fromtimestamp(row['at'], UTC):%Y-%m-%d %H:%M:%S} UTC"
    return {**row, "change": row.get("agreed", row["change"]), "time": time}
