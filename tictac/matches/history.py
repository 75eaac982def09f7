"""HIS: a match's past, replayed from its log and shown as the asker may see it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.matches import replay
from tictac.matches.scene import Scene
from tictac.matches.table import Table
from tictac.matches.venue import Venue
from tictac.messages import Answer, Call, refuse
from tictac.protocol import listings
from tictac.protocol.commands import History
from tictac.protocol.text import to_json, to_word
from tictac.rules.game import AnyGame, Pacing
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, StoreError
from tictac.store.events import Begun, Change, Joined, Left, Played, Snapshot

MAX_PAGE_BYTES = 1 << 18
COLUMNS = ("seq", "change", "name", "move")

UNREADABLE = Refusal("That match's history can't be read just now.", "unavailable")
NO_SUCH_PAGE = Refusal("after is what next= said on the page before.", "bad_argument")


class Historian(LoopActor):
    """Answers one HIS, so that the match need not wait for the store.

    `table` is the match as it stood, committed, when it was asked. Nothing later is shown.
    """

    _call: Call

    def __init__(self, venue: Venue, game: AnyGame, table: Table) -> None:
        super().__init__(venue.runtime)
        self._venue = venue
        self._game = game
        self._table = table

    def on_receive(self, call: Call) -> None:
        self._call = call
        assert isinstance(call.command, History)
        self.background(self._answer(call.command))

    def on_failure(self, *_: Any) -> None:
        self._refuse(Refusal("That match's history could not be replayed.", "internal"))

    async def _answer(self, query: History) -> None:
        try:
            chapter = await self._venue.store.read(query.match, query.chapter)
        except StoreError:
            chapter = Chapter(query.match, ())
        if chapter is None and query.chapter:
            self._refuse(NO_SUCH_PAGE)
        elif chapter is None or not chapter.events:
            self._refuse(UNREADABLE)
        else:
            call, page = self._call, self._page(chapter, query)
            answer = Answer(call.caller.conn, call.number, page, match=query.match)
            self._venue.post.send(call.caller.node, answer)
        self.exit()

    def _page(self, chapter: Chapter, query: History) -> str:
        opening, mode = chapter.events[0], self._call.caller.mode
        assert isinstance(opening, Snapshot)
        rows: list[dict[str, Any]] = []
        size, resume_in = 0, opening.chapter + 1
        for row, table in self._steps(chapter, query.after):
            if len(rows) >= query.limit or size > MAX_PAGE_BYTES:
                resume_in = opening.chapter
                break
            if mode == "json":
                row["state"] = self._state(table, arriving=not rows)
            size += len(to_json(row))
            rows.append(row)
        last = rows[-1]["seq"] if rows else query.after
        more = f"{resume_in}.{last}" if last < self._table.seq else None
        words = [":".join(to_word(row[key]) for key in COLUMNS) for row in rows]
        fields = {"total": self._table.seq + 1, "next": more}
        return listings.render(mode, "steps", rows, words, fields, COLUMNS)

    def _steps(self, chapter: Chapter, after: int) -> Iterator[tuple[dict[str, Any], Table]]:
        before = None
        for change, table in replay.replay(self._game, chapter.events):
            if table.seq > self._table.seq:
                return
            if table.seq > after:
                yield {"seq": table.seq, **self._describe(change, before or table)}, table
                after = table.seq
            before = table

    def _describe(self, change: Change | None, before: Table) -> dict[str, str | None]:
        match change:
            case Played(seat, move):
                player = before.player(seat)
                own = player.id == self._call.caller.player
                known = own or self._is_open() or self._table.phase == "finished"
                return {"change": "played", "name": player.name, "move": move if known else None}
            case Joined(_, name):
                return {"change": "joined", "name": name, "move": None}
            case Left(seat):
                return {"change": "left", "name": before.player(seat).name, "move": None}
            case None if before.seq == 0:
                return {"change": "created", "name": before.player(0).name, "move": None}
        kind = "earlier" if change is None else "begun" if isinstance(change, Begun) else "timedOut"
        return {"change": kind, "name": None, "move": None}

    def _is_open(self) -> bool:
        return self._game.open_information and self._game.pacing is not Pacing.ROUNDS

    def _state(self, table: Table, arriving: bool) -> dict[str, Any]:
        if self._table.phase == "finished" and table.phase == "playing":
            table = replace(table, state=self._game.finish(table.state))
        scene = Scene(self._game, table, self._venue.post.name, table.clock)
        return scene.form(table.seat_of(self._call.caller.player), arriving, offering=False)

    def _refuse(self, refusal: Refusal) -> None:
        self._venue.post.send(self._call.caller.node, refuse(self._call, refusal))
