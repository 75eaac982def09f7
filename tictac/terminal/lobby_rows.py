"""The lines of the lobby's lists."""

from collections.abc import Iterable

from rich.cells import set_cell_size
from rich.text import Text

from tictac.client import Client, MatchInfo, State, Terms
from tictac.client.turns import is_awaited
from tictac.drawing.durations import countdown, time_control
from tictac.drawing.words import shorten
from tictac.terminal.challenges import Challenges
from tictac.terminal.games import Games
from tictac.widgets import plain
from tictac.widgets.clocks import time_left
from tictac.widgets.text import ACCENT, is_rated

FAMILY = ".*"
"""The suffix of a row's id if the row stands for a family of games, such as `openspiel`."""


def game_rows(games: Games) -> dict[str, Text]:
    """A family of games takes one row, which opens its own list."""
    featured = games.catalog.featured
    rows = {
        it.name: plain(it.title or it.name, "bold" * (it.name in featured)) for it in games.listed
    }
    return rows | {it + FAMILY: plain(f"{it} ({len(of)})…") for it, of in games.families.items()}


def own_rows(client: Client, games: Games, challenges: Challenges) -> dict[str, Text]:
    """The matches at the player's turn, then challenges, then the rest. Least time comes first."""
    seats = [it for it in client.states.values() if it.seat is not None]
    left = {it.match: time_left(it, client.age(it.match)) for it in seats}
    seats.sort(key=lambda it: (left[it.match] is None, left[it.match], it.match))
    rows = {it.match: _own_row(it, games, left[it.match]) for it in seats}
    asked = {
        it.match: Text.assemble(("challenge ", "bold #c084fc"), plain(f"{it.sender}: {it.what}"))
        for it in challenges.waiting
    }
    return {it.match: rows[it.match] for it in seats if is_awaited(it)} | asked | rows


def match_rows(listed: Iterable[MatchInfo], games: Games, name: str) -> dict[str, Text]:
    return {it.match: _row(it, games, name) for it in listed if name not in it.players}


def player_rows(names: Iterable[str], own: str) -> dict[str, Text]:
    return {it: plain(it) + Text(" (you)" * (it == own), "dim") for it in names}


def _own_row(state: State, games: Games, left: float | None) -> Text:
    mark = ("your move", "bold yellow") if is_awaited(state) else ("your seat", "cyan")
    others = [name for seat, name in state.names.items() if seat != state.seat]
    clock = _brief(state.terms) if left is None else countdown(left)
    who = ", ".join(others) or "waiting for players"
    rated = "rated  " * is_rated(state.terms), ACCENT
    return Text.assemble(_line(mark, games.title_of(state.game), clock), rated, plain(who))


def _row(listing: MatchInfo, games: Games, name: str) -> Text:
    terms = listing.terms or Terms()
    joinable = listing.open and (not terms.invited or terms.invites(name))
    mark = ("join", "bold green") if joinable else ("watch", "dim")
    return Text.assemble(
        _line(mark, games.title_of(listing.game), _brief(terms)),
        (f"{len(listing.players)}/{listing.capacity}  ", "dim"),
        ("rated  " * terms.rated, ACCENT),
        plain(", ".join(listing.players)),
    )


def _brief(terms: Terms | None) -> str:
    """A time control that fits a column."""
    text = time_control(terms).partition(",")[0]
    text = text.replace(" a move", "/move").replace(" days", "d").replace(" day", "d")
    return text.replace(" min + ", "+").replace(" min", "m").replace(" s", "s").replace(" h", "h")


def _line(mark: tuple[str, str], game: str, clock: str) -> Text:
    return Text.assemble(
        (f"{mark[0]:<10}", mark[1]),
        set_cell_size(shorten(game, 13), 14),
        (f"{clock:<8} ", "dim"),
    )
