"""A game's leaderboard."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tictac.client import GameInfo, Page, RankedPlayer
from tictac.terminal.context import ClubContext
from tictac.terminal.dialogs import AskForGame
from tictac.terminal.lists import PAGE, ListScreen, enter_does, titled
from tictac.terminal.profile import ProfileScreen
from tictac.widgets import plain
from tictac.widgets.text import rating_text


def ask_for_game(club: ClubContext) -> AskForGame:
    return AskForGame([it for it in club.games.every if it.max_seats > 1], "The leaderboard of")


class LeaderboardScreen(ListScreen[RankedPlayer]):
    """One game's players by rating. Enter opens a profile."""

    BINDINGS: ClassVar[list[BindingType]] = [
        enter_does("Profile"),
        Binding("g", "game", "Another game"),
    ]

    if_empty = "Nobody has played a rated match of this game yet."

    def __init__(self, club: ClubContext, game: str) -> None:
        super().__init__(club)
        self._game = game

    def heading(self) -> Text:
        return titled("Leaderboard", self.club.games.title_of(self._game))

    def columns(self) -> Sequence[str]:
        return "Rank", "Player", "Rating", "Rated matches"

    async def fetch(self, after: str | None) -> Page[RankedPlayer]:
        return await self.client.club.leaderboard(self._game, limit=PAGE, after=after)

    def cells(self, item: RankedPlayer) -> Sequence[str | Text]:
        mark = " (bot)" * item.bot + " (you)" * (item.name == self.client.name)
        name = plain(item.name, "bold") + Text(mark, "dim")
        return f"{item.rank:>4}", name, rating_text(item.rating, item.provisional), str(item.games)

    def detail(self, item: RankedPlayer) -> str:
        return "A ? marks a rating that rests on few matches." * item.provisional

    async def pick(self, item: RankedPlayer) -> None:
        profile = await self.client.club.profile(item.name)
        self.app.push_screen(ProfileScreen(self.club, profile, self._game))

    def action_game(self) -> None:
        def picked(game: GameInfo | None) -> None:
            if game is not None:
                self._game = game.name
                self.reload()

        self.app.push_screen(ask_for_game(self.club), picked)
