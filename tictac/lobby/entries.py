"""The entries of lists of matches and players, as LSG, WHO and LOB write them."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from tictac.cluster.messages import Listing, NodePlayers
from tictac.protocol.forms import MatchInfo
from tictac.protocol.listings import render
from tictac.protocol.names import fold
from tictac.protocol.terms import Terms

_COLUMNS = ("instanceID", "gameID", "phase", "open", "clock", "players")
_UNITS = ((24 * 3600, "d"), (3600, "h"), (60, "m"))


def match_row(listing: Listing) -> dict[str, Any]:
    """A match in JSON. Its terms have `move` even if that is 0."""
    row: dict[str, Any] = to_builtins(MatchInfo(**asdict(listing)))
    if "terms" in row:
        row["terms"].setdefault("move", 0)
    return row


def match_word(listing: Listing) -> str:
    """A match in text."""
    seats, players = f"{len(listing.players)}/{listing.capacity}", ",".join(listing.players)
    return f"{listing.match}:{listing.game}:{listing.phase}:{seats}:{players}"


def match_table(listings: Sequence[Listing]) -> str:
    """The comment lines that follow a payload in `board` mode, or "" if there are no matches."""
    rows = [match_row(it) | {"clock": it.terms and _terms_label(it.terms)} for it in listings]
    return render("board", "", rows, [], {}, _COLUMNS)


def _terms_label(terms: Terms) -> str:
    return clock_label(terms) + (", rated" if terms.rated else "")


def clock_label(terms: Terms) -> str:
    """A match's clocks in a few characters, such as `5m+3s` or `3d/move`."""
    bank = [_duration(seconds) for seconds in (terms.bank, terms.increment) if seconds]
    if terms.periods:
        bank.append(f"{terms.periods}x{_duration(terms.period)}")
    move = f"{_duration(terms.move)}/move" if terms.move else ""
    return ", ".join(filter(None, ["+".join(bank), move])) or "none"


def _duration(seconds: float) -> str:
    size, unit = next((it for it in _UNITS if seconds % it[0] == 0), (1, "s"))
    return f"{seconds / size:.10g}{unit}"


def player_rows(pages: Mapping[str, NodePlayers]) -> list[dict[str, str]]:
    """The players of several nodes' pages, in order. An account on several is listed once."""
    rows = [
        {"name": name, "id": player, "node": node}
        for node, page in pages.items()
        for name, player in page.entries
    ]
    rows.sort(key=lambda row: (fold(row["name"]), row["node"]))
    return [next(same) for _, same in itertools.groupby(rows, key=lambda row: row["id"])]
