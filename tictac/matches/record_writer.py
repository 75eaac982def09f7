"""REC: a finished match as a file, in its game's own format or else as a list of its moves."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tictac.actors.actor import LoopActor
from tictac.cluster.messages import LONGEST_WAIT, Call, CallReply, refuse
from tictac.engine import effects
from tictac.engine.events import Joined, Left, Played, TimedOut, TookBack
from tictac.engine.state import MatchState
from tictac.matches.live import LiveMatch
from tictac.protocol.terms import Terms
from tictac.protocol.text import escape, to_comments, to_fields, to_json
from tictac.rules.record_file import MatchSummary, RecordFile
from tictac.rules.refusal import Refusal
from tictac.store.base import StoreError

MAX_STEPS = 5000
MAX_CHARACTERS = 200_000
"""A longer list of moves is cut short, and a game's own file that is longer is not used."""

UNREADABLE = Refusal("That match's record can't be read just now.", "unavailable")


class RecordWriter(LoopActor):
    """Answers one REC. The game's own file is made at once, under the match's watchdog."""

    def __init__(self, live: LiveMatch, call: Call) -> None:
        super().__init__(live.context.runtime)
        self._context, self._game, self._match = live.context, live.game, live.match
        self._call = call
        self._read_chapter = partial(
            live.context.past_logs.read, live.context.store, live.match, live.log.chapter
        )
        self._file = live.game.export_record(live.match.state, summary(live.match))

    def on_start(self) -> None:
        self.background(self._reply())

    def on_failure(self, *_: Any) -> None:
        self._context.router.send(self._call.caller.node, refuse(self._call, UNREADABLE))

    async def _reply(self) -> None:
        call, file = self._call, self._file
        try:
            if not isinstance(file, RecordFile) or len(file.text) > MAX_CHARACTERS:
                async with asyncio.timeout(LONGEST_WAIT):
                    file = RecordFile(await self._plain_text())
            reply = CallReply(
                call.caller.conn, call.number, self._payload(file), "", self._match.id
            )
        except (StoreError, TimeoutError):
            reply = refuse(call, UNREADABLE)
        self._context.router.send(call.caller.node, reply)
        self.exit()

    def _payload(self, file: RecordFile) -> str:
        name, mode = f"{self._game.name}-{self._match.id}.{file.extension}", self._call.caller.mode
        if mode == "json":
            return to_json({"name": name, "mediaType": file.media_type, "text": file.text})
        if mode == "text":
            return to_fields({"name": name, "text": file.text})[1:]
        return to_fields({"name": name})[1:] + to_comments(file.text.splitlines())

    async def _plain_text(self) -> str:
        facts, match = summary(self._match), self._match
        winners = ", ".join(facts.names[seat] for seat in match.winners)
        lines = [
            f"Game: {self._game.name}",
            f"Match: {match.id}",
            *([f"Date: {facts.created:%Y-%m-%d %H:%M} UTC"] if facts.created else []),
            f"Players: {', '.join(facts.names.values())}",
            f"Winner: {winners or 'none'} ({match.ending or match.reason})",
            "",
            *await self._steps(),
        ]
        text = "".join(f"{escape(line)}\n" for line in lines)
        return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "\u2026\n"

    async def _steps(self) -> list[str]:
        """A line for each change that was not taken back."""
        lines: dict[int, str] = {}
        number = 0
        while chapter := await self._read_chapter(number):
            if chapter.opening is None:
                raise StoreError(chapter.damage)
            if len(lines) > MAX_STEPS:
                return [*lines.values(), "\u2026"]
            number, before = chapter.opening.chapter + 1, self._match
            for step in effects.steps(chapter.events):
                if type(change := step.change) is TookBack:
                    lines = {seq: line for seq, line in lines.items() if seq <= change.to}
                elif step.match.seq != before.seq and (line := _line(step, before)):
                    lines[step.match.seq] = line
                before = step.match
            await asyncio.sleep(0)
        return list(lines.values())


def summary(match: MatchState) -> MatchSummary:
    terms, event = match.terms or Terms(), match.tournament
    return MatchSummary(
        match.id,
        {seat: match.player(seat).name for seat in match.taken()},
        match.winners,
        match.scores,
        match.reason,
        match.ending == "agreed",
        datetime.fromtimestamp(match.created / 1000, UTC) if match.created else None,
        match.clock,
        terms.bank,
        terms.increment,
        terms.periods,
        terms.period,
        (event.name or f"Tournament {event.id}") if event else "",
        event.round if event else 0,
    )


def _line(step: effects.LoggedStep, before: MatchState) -> str:
    names = {seat: it.name for seat, it in enumerate(before.seats) if it}
    match step.change:
        case Played(seat, move):
            return f"{names.get(seat, '?')}: {move}"
        case Left(seat):
            return f"{names.get(seat, '?')} leaves"
        case Joined(_, name) if before.phase == "playing":
            return f"{name} joins"
        case TimedOut():
            return "The clock runs out"
    return ""
