"""The list of tournaments, from which one is opened or made."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tictac.client import Page, TournamentInfo
from tictac.drawing.tournaments.tables import LIST_COLUMNS, list_cells
from tictac.drawing.words import shorten
from tictac.terminal.context import ClubContext
from tictac.terminal.dates import minute
from tictac.terminal.dialogs import AskForGame, AskForMatch
from tictac.terminal.lists import PAGE, ListScreen, enter_does, titled
from tictac.terminal.running import attempt
from tictac.terminal.tournaments.new import NewTournamentForm
from tictac.terminal.tournaments.screen import TournamentScreen
from tictac.widgets import plain
from tictac.widgets.text import ACCENT


class TournamentListScreen(ListScreen[TournamentInfo]):
    """The tournaments, newest first. Those that the player has entered stand out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        enter_does("Open"),
        Binding("n", "new", "New"),
        Binding("f", "find", "Open by code"),
        Binding("m", "mine", "Mine or all"),
        Binding("l", "list", "Refresh"),
    ]

    if_empty = "There is no tournament here. n makes one."

    def __init__(self, club: ClubContext) -> None:
        super().__init__(club)
        self._mine = False

    def heading(self) -> Text:
        return titled("Tournaments", "yours" * self._mine)

    def columns(self) -> Sequence[str]:
        return LIST_COLUMNS[1:]

    async def fetch(self, after: str | None) -> Page[TournamentInfo]:
        return await self.client.tournaments.find(mine=self._mine, limit=PAGE, after=after)

    def cells(self, item: TournamentInfo) -> Sequence[str | Text]:
        _, name, *others = list_cells(item, self.club.games.title_of(item.game))
        name = shorten(name, max(12, self.app.size.width - 58))
        return plain(name, f"bold {ACCENT}" * item.entered), *others

    def detail(self, item: TournamentInfo) -> str:
        facts = ["you have entered" * item.entered, f"by {item.organiser}", "rated" * item.rated]
        if item.due and item.phase == "waiting":
            facts.append(f"starts {minute(int(item.due))}")
        return " · ".join(filter(None, [*facts, "private" * item.private, f"id {item.id}"]))

    async def pick(self, item: TournamentInfo) -> None:
        self._open(item.id)

    def action_list(self) -> None:
        self.reload(self.row)

    def action_mine(self) -> None:
        self._mine = not self._mine
        self.reload()

    def action_find(self) -> None:
        def answered(words: list[str] | None) -> None:
            if words:
                self._open(*words[:2])

        self.app.push_screen(AskForMatch("tournament"), answered)

    def action_new(self) -> None:
        async def make() -> None:
            games = [it for it in self.club.games.every if it.max_seats > 1]
            if (game := await app.push_screen_wait(AskForGame(games, "A tournament of"))) is None:
                return
            form = NewTournamentForm(self.club, game)
            if (made := await app.push_screen_wait(form)) is None:
                return
            self.club.tournaments.note(made)
            self._open(made.id)
            if form.plays.value:
                await self.client.tournaments.join(made.id)

        app = self.app
        attempt(app, make)

    def _open(self, tournament: str, code: str | None = None) -> None:
        screen = TournamentScreen(self.club, tournament, code)
        self.app.push_screen(screen, lambda _: self.action_list())
