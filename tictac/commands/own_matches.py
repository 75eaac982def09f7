"""MYM: a player's own unfinished matches, and the challenges that wait for their answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from tictac.cluster.messages import Call, NodeOwnMatches, OwnListing, OwnMatchesQuery
from tictac.cluster.queries import ClusterQueries
from tictac.lobby.entries import clock_label, match_row, match_word
from tictac.matches.registry import MatchRegistry
from tictac.protocol.arguments import MAX_PAGE, Arguments, page_size
from tictac.protocol.commands import ListOwnMatches
from tictac.protocol.forms import OwnMatch
from tictac.protocol.listings import render
from tictac.protocol.names import fold
from tictac.sessions.registry import SessionRegistry
from tictac.sleep import summary
from tictac.sleep.seats import SleepingSeats
from tictac.store.base import MOST_FOUND, StoreError

COLUMNS = ("instanceID", "gameID", "phase", "clock", "players", "awaits", "left")


def parse(arguments: Arguments) -> ListOwnMatches:
    return ListOwnMatches(page_size(arguments.options(["limit"]).get("limit", str(MAX_PAGE))))


@dataclass
class OwnMatchesHandlers:
    """Handles MYM, and answers this node's part of it. Listing a sleeper does not wake it."""

    matches: MatchRegistry
    queries: ClusterQueries
    sleeping: SleepingSeats
    sessions: SessionRegistry

    async def list_own(self, call: Call, command: ListOwnMatches) -> str:
        caller = call.caller
        query = OwnMatchesQuery(self.matches.context.router.name, fold(caller.name), caller.player)
        pages = await self.queries.ask_all(query, NodeOwnMatches)
        entries = _in_order(entry for page in pages.values() for entry in page.entries)
        if blocked := self.sessions.blocked_by(caller.conn):
            entries = [it for it in entries if not _is_challenge_from(it, blocked)]
        shown = entries[: command.limit]
        rows = [_row(it) for it in shown] if caller.mode == "json" else map(_table_row, shown)
        fields = {"total": len(entries), "missing": self.queries.missing(pages)}
        return render(caller.mode, "matches", list(rows), list(map(_word, shown)), fields, COLUMNS)

    async def page(self, query: OwnMatchesQuery) -> NodeOwnMatches | None:
        """This node's part, returned once all that it shows is committed."""
        matches = self.matches
        if not (matches.handed_over or matches.is_ready()):
            return None
        if entries := self._running(query):
            await matches.context.journal.settled()
        if self.sleeping.must_search(query.node, query.name):
            try:
                entries += await self._asleep(query, False) + await self._asleep(query, True)
            except StoreError:
                return None
        if not query.player and matches.recovery.waiting:
            return None  # That asker must miss no seat, and matches being loaded are in no list.
        return NodeOwnMatches(entries)

    def _running(self, query: OwnMatchesQuery) -> list[OwnListing]:
        index, now = self.matches.index, self.matches.context.uptime.now()
        seats = index.seats.named(query.name).items()
        unfinished = ((match, it.player) for match, it in seats if not it.ended)
        own = {match: False for match, player in unfinished if query.player in ("", player)}
        invited = dict.fromkeys(list(index.invited.get(query.name, ()))[:MOST_FOUND], True)
        return [
            summary.summarise(running.actor.live).for_player(query.player, now, challenge)
            for match, challenge in (invited | own).items()
            if (running := index.running.get(match))
        ]

    async def _asleep(self, query: OwnMatchesQuery, invited: bool) -> list[OwnListing]:
        context = self.matches.context
        sleepers = await context.store.find_sleepers([query.name], invited)
        if query.player and not invited:
            sleepers = [it for it in sleepers if query.player in it.seats]
        own = (summary.decode(it.summary) for it in sleepers)
        now = context.uptime.now()
        unfinished = (it for it in own if it.listing.phase != "finished")
        return [it.for_player(query.player, now, invited) for it in unfinished]


def _is_challenge_from(entry: OwnListing, names: frozenset[str]) -> bool:
    return entry.challenge and not names.isdisjoint(map(fold, entry.listing.players))


def _in_order(entries: Iterable[OwnListing]) -> list[OwnListing]:
    """Each match once: those at the player's turn first, and then by the time that is left."""
    return sorted(
        {entry.listing.match: entry for entry in entries}.values(),
        key=lambda it: (
            not it.your_turn,
            math.inf if it.left is None else it.left,
            it.listing.match,
        ),
    )


def _row(entry: OwnListing) -> dict[str, Any]:
    """An entry in JSON. It has `challenge` only if it is one."""
    left = None if entry.left is None else round(entry.left, 1)
    own = OwnMatch(
        **asdict(entry.listing), your_turn=entry.your_turn, left=left, challenge=entry.challenge
    )
    row: dict[str, Any] = to_builtins(own) | match_row(entry.listing)
    if not entry.challenge:
        del row["challenge"]
    return row


def _table_row(entry: OwnListing) -> dict[str, Any]:
    listing, awaits = entry.listing, _awaits(entry)
    return match_row(listing) | {
        "clock": listing.terms and clock_label(listing.terms),
        "awaits": awaits if awaits == "others" else f"your {awaits}",
        "left": "-" if entry.left is None else _roughly(round(entry.left)),
    }


def _word(entry: OwnListing) -> str:
    left = "-" if entry.left is None else round(entry.left)
    return f"{match_word(entry.listing)}:{_awaits(entry)}:{left}"


def _awaits(entry: OwnListing) -> str:
    return "answer" if entry.challenge else "move" if entry.your_turn else "others"


def _roughly(seconds: int) -> str:
    """A time in its two largest units, such as `2d 23h`."""
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86400
    if days:
        return f"{days}d {hours % 24}h"
    return f"{hours}h {minutes % 60}m" if hours else f"{minutes}m {seconds % 60}s"
