"""A member's profile: ratings and results by game, a plot of one rating, and achievements."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Static

from tictac.client import Profile, Results
from tictac.drawing.words import shorten
from tictac.terminal.archive import ArchiveScreen, Search
from tictac.terminal.context import ClubContext
from tictac.terminal.dates import day
from tictac.terminal.lists import Rows, titled
from tictac.terminal.plot import plot
from tictac.terminal.running import attempt
from tictac.widgets import plain
from tictac.widgets.text import ACCENT, rating_text

FIRST_RATING = 1500


class ProfileScreen(Screen[None]):
    """A member's profile. It plots the rating in the game at the cursor."""

    DEFAULT_CSS = """
    ProfileScreen {
        #title { height: 1; padding: 0 1; background: $panel; }
        Rows, #plot, VerticalScroll {
            background: transparent; scrollbar-size: 1 1;
            border: round $foreground 30%; border-title-color: $foreground 70%;
        }
        Rows { height: auto; max-height: 30%; }
        Rows > .datatable--header { background: transparent; color: $foreground 60%; }
        Rows:focus, VerticalScroll:focus { border: round $accent; }
        #plot { height: 1fr; padding: 0 1; text-wrap: nowrap; }
        #plot { border-subtitle-color: $foreground 70%; }
        VerticalScroll { height: auto; max-height: 28%; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "app.focus_next", "Games or achievements"),
        Binding("h", "history", "Past matches"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, club: ClubContext, profile: Profile, game: str = "") -> None:
        super().__init__()
        self._club, self._profile, self._first = club, profile, game
        self._games = list(dict.fromkeys([*profile.ratings, *profile.results]))
        self._histories = {game: it.history for game, it in profile.ratings.items() if it.history}
        self._table, self._plot = Rows(cursor_type="row"), Static(id="plot")

    def compose(self) -> ComposeResult:
        profile = self._profile
        facts = "a bot" * profile.bot, f"a member since {day(profile.created)}"
        yield from (Static(titled(profile.name, *facts), id="title"), self._table, self._plot)
        with VerticalScroll() as box:
            box.border_title = "Achievements"
            yield Static(self._achievements())
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._table.add_columns("Game", "Rating", "Best", "Rated", "Won", "Drawn", "Lost")
        for game in self._games:
            it, results = self._profile.ratings.get(game), self._profile.results.get(game)
            results = results or Results(0, 0, 0)
            rated = (rating_text(it.rating, it.provisional), it.best, it.games) if it else "--0"
            title = shorten(self._club.games.title_of(game), 24)
            cells = title, *rated, results.wins, results.draws, results.losses
            self._table.add_row(*(plain(str(cell)) for cell in cells))
        if self._first in self._games:
            self._table.move_cursor(row=self._games.index(self._first))

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_data_table_row_highlighted(self) -> None:
        async def load(game: str) -> None:
            profile = await self._club.client.club.profile(self._profile.name, game=game)
            self._histories |= {game: it.history for game, it in profile.ratings.items()}
            self._draw()

        # A whole profile has the histories of the most played games only.
        if (game := self._game) in self._profile.ratings and game not in self._histories:
            attempt(self.app, lambda: load(game))
        self.call_after_refresh(self._draw)

    def action_history(self) -> None:
        self.app.push_screen(ArchiveScreen(self._club, Search(self._profile.name)))

    @property
    def _game(self) -> str:
        return self._games[self._table.cursor_row] if self._games else ""

    def _draw(self) -> None:
        game, (width, height) = self._game, self._plot.size
        self._plot.border_title = plain(f"{self._club.games.title_of(game)} rating".strip())
        if not (history := self._histories.get(game)) or not height:
            self._plot.border_subtitle = None
            return self._plot.update(plain("No rated matches yet.", "dim"))
        values = [rating for _, rating in history]
        if len(values) == self._profile.ratings[game].games:
            values.insert(0, FIRST_RATING)
        self._plot.border_subtitle = f"{day(history[0][0])} to {day(history[-1][0])}"
        lines = (it.partition("│") for it in plot(values, width, height))
        drawn = (
            Text.assemble((label + axis, "dim"), (dots, ACCENT)) for label, axis, dots in lines
        )
        return self._plot.update(Text("\n").join(drawn))

    def _achievements(self) -> Text:
        lines = [
            Text.assemble(
                plain(f"★ {it.title}{f' ({it.times} times)' * (it.times > 1)}  ", "#c084fc"),
                plain(it.caption),
                plain(f"  {self._club.games.title_of(it.game)}, {day(it.first)}", "dim"),
            )
            for it in self._profile.achievements
        ]
        return Text("\n").join(lines) or plain("None yet.", "dim")
