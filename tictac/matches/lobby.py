"""A node's list of public, unfinished matches, kept in order so that a page costs only a page."""

import bisect
import heapq
import itertools
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from tictac.matches.table import Table
from tictac.messages import Listing, MatchPage
from tictac.protocol.commands import ListMatches
from tictac.rules.game import AnyGame

_Shelf: TypeAlias = tuple[str, str, bool]
"""A game, a phase, and whether a seat is free."""


def cursor(listing: Listing) -> str:
    """Sorts matches with a free seat first, and names a place in that order."""
    return ("0" if listing.open else "1") + listing.match


def merge(pages: Iterable[MatchPage]) -> list[Listing]:
    """Several nodes' entries in order, each match once."""
    entries = {entry.match: entry for page in pages for entry in page.entries}
    return sorted(entries.values(), key=cursor)


class Lobby:
    def __init__(self) -> None:
        self._shelves: dict[_Shelf, list[str]] = {}
        self._entries: dict[str, tuple[_Shelf, Table]] = {}

    def show(self, game: AnyGame, table: Table) -> None:
        """List a match as it now stands, or take it off the list."""
        self.hide(table.id)
        if table.phase != "finished" and not table.code:
            free = (table.phase == "waiting" or game.late_join) and not all(table.seats)
            shelf = (game.name, table.phase, free)
            self._entries[table.id] = shelf, table
            bisect.insort(self._shelves.setdefault(shelf, []), table.id)

    def hide(self, match: str) -> None:
        if (entry := self._entries.pop(match, None)) is not None:
            matches = self._shelves[entry[0]]
            del matches[bisect.bisect_left(matches, match)]

    def page(self, query: ListMatches) -> MatchPage:
        """One more entry than the limit, so that the asker knows whether a page follows."""
        shelves = [shelf for shelf in self._shelves if _is_wanted(shelf, query)]
        cursors = heapq.merge(*(self._after(shelf, query.after) for shelf in shelves))
        entries = [self._listing(at[1:]) for at in itertools.islice(cursors, query.limit + 1)]
        return MatchPage(entries, sum(len(self._shelves[shelf]) for shelf in shelves))

    def _after(self, shelf: _Shelf, after: str) -> Iterator[str]:
        matches, rank = self._shelves[shelf], "0" if shelf[2] else "1"
        start = bisect.bisect_right(matches, after, key=lambda match: rank + match)
        return (rank + matches[index] for index in range(start, len(matches)))

    def _listing(self, match: str) -> Listing:
        (game, phase, free), table = self._entries[match]
        players = [player.name for player in table.seats if player is not None]
        return Listing(match, game, phase, free, len(table.seats), players)


def _is_wanted(shelf: _Shelf, query: ListMatches) -> bool:
    game, phase, free = shelf
    return query.game in ("", game) and (
        free if query.status == "open" else query.status in ("", phase)
    )
