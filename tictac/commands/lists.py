"""LSG, WHO, STA and GMS: listing the cluster's matches, players, nodes and games."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from tictac.cluster.catalogue import Catalogue, family
from tictac.cluster.messages import Call, NodeMatches, NodePlayers
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.lobby.entries import match_row, match_table, match_word, player_rows
from tictac.matches import lobby
from tictac.protocol.arguments import BAD_CURSOR, Arguments, one_of, page_size
from tictac.protocol.commands import ListGames, ListMatches, ListNodes, ListPlayers, MakeOffer
from tictac.protocol.errors import ProtocolError
from tictac.protocol.forms import GameInfo
from tictac.protocol.listings import render
from tictac.protocol.names import is_match_id
from tictac.protocol.presets import CLOCK_PRESETS, FEATURED_GAMES
from tictac.protocol.terms import OPTIONS
from tictac.protocol.text import to_comments
from tictac.rules.refusal import Refusal

NODE_COLUMNS = ("name", "state", "load", "matches", "connections", "commands")


def parse_matches(arguments: Arguments) -> ListMatches:
    options = arguments.options(["game", "status", "limit", "after"])
    game, after = options.get("game", "").lower(), options.get("after", "").lower()
    if after and (after[0] not in "01" or not is_match_id(after[1:])):
        raise ProtocolError(BAD_CURSOR)
    statuses = ("waiting", "playing", "open")
    status = one_of("status", options["status"], statuses) if "status" in options else ""
    return ListMatches(game, status, page_size(options.get("limit")), after)


def parse_players(arguments: Arguments) -> ListPlayers:
    options = arguments.options(["limit", "after"])
    return ListPlayers(page_size(options.get("limit")), options.get("after", ""))


def parse_games(arguments: Arguments) -> ListGames:
    return ListGames(" ".join(arguments.words).lower())


@dataclass
class ListHandlers:
    """Handles the listing commands. A page of matches or players merges a page from each node."""

    router: MessageRouter
    queries: ClusterQueries
    catalogue: Catalogue

    async def matches(self, call: Call, query: ListMatches) -> str | Refusal:
        if query.game and (refusal := self.catalogue.check(query.game)):
            return refusal
        pages, mode = await self.queries.ask_all(query, NodeMatches), call.caller.mode
        merged = lobby.merge(pages.values())
        shown = merged[: query.limit]
        cursor = lobby.cursor(shown[-1]) if len(merged) > query.limit else None
        words = list(map(match_word, shown))
        rows = list(map(match_row, shown)) if mode == "json" else []
        text = render(mode, "matches", rows, words, self._paging(pages, cursor), ())
        return text + match_table(shown) if mode == "board" else text

    async def players(self, call: Call, query: ListPlayers) -> str:
        pages = await self.queries.ask_all(query, NodePlayers)
        merged = player_rows(pages)
        rows = merged[: query.limit]
        fields = self._paging(pages, rows[-1]["name"] if len(merged) > query.limit else None)
        fields["total"] -= sum(len(page.entries) for page in pages.values()) - len(merged)
        words = [row["name"] for row in rows]
        return render(call.caller.mode, "players", rows, words, fields, ("name", "node"))

    async def nodes(self, call: Call, _: ListNodes) -> str:
        rows = [asdict(report) for report in await self.queries.reports()]
        words = [":".join(str(row[column]) for column in NODE_COLUMNS) for row in rows]
        fields = {"node": self.router.name}
        return render(call.caller.mode, "nodes", rows, words, fields, NODE_COLUMNS)

    def games(self, call: Call, query: ListGames) -> str | Refusal:
        """List one game, or one family. By default, list games of no family, and family sizes."""
        catalogue, topic, mode = self.catalogue, query.topic, call.caller.mode
        names = [name for name in catalogue if topic in (name, family(name))]
        if topic and not names and (refusal := catalogue.check(topic)):
            return refusal
        families = {} if topic else dict(Counter(filter(None, map(family, catalogue))))
        rows = to_builtins([GameInfo(**asdict(catalogue[name])) for name in names])
        fields = {"families": families or None, **(self._choices() if mode == "json" else {})}
        text = render(mode, "games", rows, names, fields, ("gameID", "title"))
        hints = [f"GMS 1 {name} lists {count} more." for name, count in families.items()]
        return text + to_comments(hints) if mode == "board" else text

    def _choices(self) -> dict[str, Any]:
        """What a lobby may offer for a new match."""
        return {
            "matchOptions": () if self.router.check_upgraded(MakeOffer) else OPTIONS,
            "clockPresets": CLOCK_PRESETS,
            "featured": tuple(name for name in FEATURED_GAMES if name in self.catalogue),
        }

    def _paging(self, pages: Mapping[str, Any], cursor: str | None) -> dict[str, Any]:
        total = sum(page.total for page in pages.values())
        return {"total": total, "next": cursor, "missing": self.queries.missing(pages)}
