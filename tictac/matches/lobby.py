"""A node's public, unfinished matches, kept sorted so that a page can be read without a scan."""

import bisect
import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from tictac.cluster.messages import Listing, NodeMatches
from tictac.engine.state import MatchState
from tictac.protocol.commands import ListMatches
from tictac.protocol.terms import Terms
from tictac.rules.game import AnyGame

_ListKey: TypeAlias = tuple[str, str, bool]
"""A game, a phase, and whether a seat is free."""


def cursor(listing: Listing) -> str:
    """A match's sort key in LSG, with open matches first. It also serves as the `after` cursor."""
    return ("0" if listing.open else "1") + listing.match


def merge(pages: Iterable[NodeMatches]) -> list[Listing]:
    """Several nodes' entries in order, each match once."""
    entries = {entry.match: entry for page in pages for entry in page.entries}
    return sorted(entries.values(), key=cursor)


class Lobby:
    """Keeps one sorted list of match ids for each _ListKey, and merges them to make a page."""

    def __init__(self) -> None:
        self.on_change: Callable[[], None] = lambda: None
        """Called when an entry comes, goes or changes. node/wiring.py sets it."""
        self._lists: dict[_ListKey, list[str]] = {}
        self._entries: dict[str, tuple[_ListKey, MatchState]] = {}

    def show(self, game: AnyGame, match: MatchState) -> None:
        """List a match as it now stands, or take it off the list."""
        is_challenge = match.terms is not None and bool(match.terms.invited)
        if match.phase == "finished" or match.code or (is_challenge and match.phase == "waiting"):
            self.hide(match.id)
            return
        key = (game.name, match.phase, not is_challenge and match.has_room(game.late_join))
        listed = self._entries.get(match.id)
        if listed is None or listed[0] != key or listed[1].seats != match.seats:
            self.hide(match.id)
            self._entries[match.id] = key, match
            bisect.insort(self._lists.setdefault(key, []), match.id)
            self.on_change()

    def hide(self, match: str) -> None:
        if (entry := self._entries.pop(match, None)) is not None:
            matches = self._lists[entry[0]]
            del matches[bisect.bisect_left(matches, match)]
            self.on_change()

    def page(self, query: ListMatches) -> NodeMatches:
        """This node's part of LSG. One entry beyond the limit shows that another page follows."""
        keys = [key for key in self._lists if _is_wanted(key, query)]
        cursors = heapq.merge(*[self._after(key, query.after) for key in keys])
        entries = [self._listing(at[1:]) for at in itertools.islice(cursors, query.limit + 1)]
        return NodeMatches(entries, sum(len(self._lists[key]) for key in keys))

    def _after(self, key: _ListKey, after: str) -> Iterator[str]:
        matches, rank = self._lists[key], "0" if key[2] else "1"
        start = bisect.bisect_right(matches, after, key=lambda match: rank + match)
        for index in range(start, len(matches)):
            yield rank + matches[index]

    def _listing(self, match_id: str) -> Listing:
        (game, phase, free), match = self._entries[match_id]
        players = [player.name for player in match.seats if player is not None]
        terms = match.terms or Terms(move=match.clock)
        return Listing(match_id, game, phase, free, len(match.seats), players, terms)


def _is_wanted(key: _ListKey, query: ListMatches) -> bool:
    game, phase, free = key
    has_status = free if query.status == "open" else query.status in ("", phase)
    return has_status and query.game in ("", game)
