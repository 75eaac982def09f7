"""ARC and ACT export: searching past matches, and downloading one's own data."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from tictac.accounts.requests import Member
from tictac.archive import requests as rq
from tictac.archive.forms import entry_row
from tictac.archive.lists import END_OF_TIME, POSITIONS_A_MILLISECOND
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import Call
from tictac.protocol.arguments import BAD_CURSOR, Arguments, game_name, one_of, page_size
from tictac.protocol.club.archive import ExportAccount, ListArchive
from tictac.protocol.errors import ProtocolError
from tictac.protocol.listings import render
from tictac.protocol.names import fold, is_name
from tictac.protocol.text import to_comments, to_fields, to_json
from tictac.protocol.verbs import Verb
from tictac.records.access import Records
from tictac.rules.refusal import Refusal

COLUMNS = ("instanceID", "gameID", "ended", "players", "winners", "reason", "moves", "notes")
POSITIONS_A_DAY = 24 * 3600 * 1000 * POSITIONS_A_MILLISECOND

_cursor = re.compile(r"[0-9]{1,18}").fullmatch


def parse_archive(arguments: Arguments) -> ListArchive:
    options = arguments.options(["player", "game", "result", "until", "limit", "after"])
    player, result = options.get("player", ""), ""
    if player and not is_name(player):
        raise ProtocolError(rq.NO_SUCH_MEMBER, "no_such_player")
    game = game_name(options.get("game", ""))
    if "result" in options:
        result = one_of("result", options["result"], ("won", "lost", "drawn"))
        if not player:
            raise ProtocolError("result needs player=, to say whose result it is.")
    before = _end_of_day(options["until"]) if "until" in options else END_OF_TIME
    if after := options.get("after"):
        if not _cursor(after):
            raise ProtocolError(BAD_CURSOR)
        before = min(before, int(after))
    return ListArchive(fold(player), game, result, page_size(options.get("limit")), before)


def _end_of_day(text: str) -> int:
    try:
        days = (date.fromisoformat(text) - date(1970, 1, 1)).days
    except ValueError:
        raise ProtocolError("until is a date, such as 2026-01-31.") from None
    return (days + 1) * POSITIONS_A_DAY


@dataclass
class ArchiveHandlers:
    """Handles both. No reply takes much more than `most_bytes` from the records."""

    records: Records
    catalogue: Catalogue
    most_bytes: int

    async def search(self, call: Call, query: ListArchive) -> str | Refusal:
        caller, page = call.caller, rq.ArchivePage()
        if await self.records.have_results():
            viewer = Member.of(caller) if caller.device else None
            filters = query.player, query.game, query.result
            request = rq.SearchArchive(viewer, *filters, query.limit, self.most_bytes, query.before)
            page = await self.records.run(request)
        elif query.player:
            return Refusal(rq.NO_SUCH_MEMBER, "no_such_player")
        # The matches of a game that has been uninstalled can still be found.
        if query.game and not page.total and (refusal := self.catalogue.check(query.game)):
            return refusal
        rows = [entry_row(entry) for entry in page.entries]
        words = [] if caller.mode == "json" else [_word(row) for row in rows]
        if caller.mode == "board":
            rows = [_for_people(row) for row in rows]
        fields = {"total": page.total, "next": None if page.next is None else str(page.next)}
        return render(caller.mode, "matches", rows, words, fields, COLUMNS)

    async def export(self, call: Call, command: ExportAccount) -> str:
        request = rq.ReadMemberData(Member.of(call.caller), command.after, self.most_bytes)
        page, mode = await self.records.run(request), call.caller.mode
        more = {"next": page.next} if page.next else {}
        if mode == "json":
            return to_json({"data": page.sections, **more})
        if mode == "text":
            return to_fields({"data": to_json(page.sections), **more})[1:]
        lines = [f"{name}:{to_fields(row)}" for name, rows in page.sections.items() for row in rows]
        return to_fields({"rows": len(lines), **more})[1:] + to_comments(lines)


def _word(row: dict[str, Any]) -> str:
    names = [",".join(row[key]) or "-" for key in ("players", "winners")]
    return ":".join([row["instanceID"], row["gameID"], row["reason"], *names])


def _for_people(row: dict[str, Any]) -> dict[str, Any]:
    notes = [f"{name} {change:+d}" for name, change in row["ratingChanges"].items()]
    notes += [f"private, code={row['code']}"] if row["private"] else []
    ended = f"{datetime.fromtimestamp(row['ended'], UTC):%Y-%m-%d %H:%M} UTC"
    reason = row["ending"] or row["reason"]
    return {**row, "ended": ended, "reason": reason, "notes": ", ".join(notes)}


# fmt: off
ROWS = [
    Verb(ListArchive, "own node", ArchiveHandlers.search,
         "ARC id [player=NAME] [game=G] [result=won|lost|drawn] [until=DATE] [limit=N] [after=C]",
         "List members' past matches, newest first. OBS, HIS and REC show one.",
         parse_archive, cost="heavy"),
    Verb(ExportAccount, "own node", ArchiveHandlers.export,
         cost="heavy", open_to="members", word="ACT"),
]
# fmt: on
