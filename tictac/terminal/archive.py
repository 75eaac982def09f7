"""The archive: members' past matches, to search, replay and save."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tictac.client import ArchivedMatch, Page
from tictac.drawing.words import shorten
from tictac.protocol.names import MAX_NAME, fold
from tictac.terminal.context import ClubContext
from tictac.terminal.dates import day, minute
from tictac.terminal.forms import Control, Form, text_field
from tictac.terminal.lists import PAGE, ListScreen, enter_does, titled
from tictac.terminal.options import Choice, FormError
from tictac.terminal.replay import MatchToReplay, ReplayScreen, download
from tictac.widgets import plain
from tictac.widgets.text import ERROR, TARGET

RESULTS = {"won": TARGET, "lost": ERROR, "drawn": ""}


@dataclass(frozen=True)
class Search:
    """The filters of a search of the archive. None matches anything."""

    player: str | None = None
    game: str | None = None
    result: str | None = None
    until: date | None = None


class ArchiveScreen(ListScreen[ArchivedMatch]):
    """The matches that a Search finds. If it names a player, the results shown are theirs."""

    BINDINGS: ClassVar[list[BindingType]] = [
        enter_does("Replay"),
        Binding("s", "search", "Search"),
        Binding("W", "save", "Save"),
    ]

    if_empty = "No such match has been played. s changes the search."

    def __init__(self, club: ClubContext, search: Search) -> None:
        super().__init__(club)
        self._search = search

    def heading(self) -> Text:
        it = self._search
        game, until = self.club.games.title_of(it.game or ""), it.until and f"until {it.until}"
        return titled(
            "Past matches", it.player or "everybody's", game, it.result or "", until or ""
        )

    def columns(self) -> Sequence[str]:
        return "Ended", "Game", "Players", "Result"

    async def fetch(self, after: str | None) -> Page[ArchivedMatch]:
        return await self.client.club.archive(**vars(self._search), limit=PAGE, after=after)

    def cells(self, item: ArchivedMatch) -> Sequence[str | Text]:
        game, room = self.club.games.title_of(item.game), max(20, self.app.size.width - 56)
        players = shorten(", ".join(item.players), room)
        return day(item.ended), shorten(game, 14), players, self._result(item)

    def detail(self, item: ArchivedMatch) -> str:
        changes = ", ".join(f"{name} {by:+}" for name, by in item.rating_changes.items())
        facts = [minute(item.ended), f"{item.moves} move{'s' * (item.moves != 1)}"]
        facts += [item.ending or item.reason, changes and f"rated: {changes}"]
        facts += [f"match {item.match}", f"private, code {item.code}" * item.private]
        return " · ".join(filter(None, facts))

    async def pick(self, item: ArchivedMatch) -> None:
        facts = day(item.ended), "rated" * item.rated
        past = MatchToReplay(item.match, item.code, item.game, len(item.players), facts)
        self.app.push_screen(ReplayScreen(self.club, past))

    def action_save(self) -> None:
        if item := self.current:
            download(self, self.club, item)

    def action_search(self) -> None:
        old, games = self._search, self.club.games
        player = text_field(old.player or "", "Anybody", MAX_NAME)
        titles = [(games.title_of(it.name), it.name) for it in games.every]
        game = Choice([("Any", ""), *titles], old.game or "")
        result = Choice([("Any", ""), *((it, it) for it in RESULTS)], old.result or "")
        until = text_field(str(old.until or ""), "Today, or a day such as 2026-01-31", 10)

        async def read() -> Search:
            try:
                last = date.fromisoformat(until.value) if until.value else None
            except ValueError:
                raise FormError("Write the day as 2026-01-31.", until) from None
            if result.value and not player.value.strip():
                raise FormError("Say whose result that is.", player)
            name = player.value.strip() or None
            return Search(name, str(game.value) or None, str(result.value) or None, last)

        def answered(search: Search | None) -> None:
            if search is not None:
                self._search = search
                self.reload()

        rows: dict[str, Control] = {"Member": player, "Game": game, "Result": result}
        self.app.push_screen(Form("Search", "", rows | {"Until": until}, read), answered)

    def _result(self, item: ArchivedMatch) -> Text:
        if item.ending == "aborted":
            return plain("aborted", "dim")
        for name, result in zip(item.players, item.results, strict=False):
            if result and fold(name) == fold(self._search.player or ""):
                change = f" {item.rating_changes[name]:+}" if name in item.rating_changes else ""
                return plain(result + change, RESULTS.get(result, ""))
        if item.winners:
            return plain(f"{shorten(', '.join(item.winners), 16)} won")
        return plain("drawn" if "drawn" in item.results else "no winner")
