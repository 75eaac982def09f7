"""The lobby: the games that can be started, and the matches under way."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import ClassVar

import msgspec
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from tictac.client import Client, Disconnected, GameInfo, MatchInfo, Refused, State
from tictac.terminal.dialogs import AskForGame
from tictac.widgets import plain

LOOK_EVERY = 1.0
FAMILY = ".*"
NO_MATCHES = "Nobody is playing. Pick a game to start."


class Column(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Play"),
        Binding("left,right", "app.focus_next", "Games or matches", key_display="←→"),
    ]


class LobbyScreen(Screen[None]):
    """Keeps itself up to date while it is in sight."""

    DEFAULT_CSS = """
    LobbyScreen #title { height: 1; padding: 0 1; background: $panel; }
    LobbyScreen OptionList {
        height: 1fr; max-height: 100%; background: transparent; scrollbar-size: 1 1;
        border: round $foreground 30%; border-title-color: $foreground 70%;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    LobbyScreen OptionList:focus { border: round $accent; }
    LobbyScreen #games { width: 24; }
    LobbyScreen #matches { width: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "watch", "Watch"),
        Binding("f", "app.find_match", "Find by id"),
        Binding("R", "app.again", "Rematch"),
        Binding("q,Q", "app.ask_to_quit", "Quit", key_display="q"),
    ]

    @dataclass
    class GamePicked(Message):
        game: GameInfo

    @dataclass
    class MatchPicked(Message):
        match: str
        watch: bool

    def __init__(self, client: Client) -> None:
        super().__init__()
        self.games: dict[str, GameInfo] = {}
        self._families: dict[str, list[GameInfo]] = {}
        self._client = client
        self._heading = Static(id="title")
        self._game_list, self._match_list = Column(id="games"), Column(id="matches")
        self._game_list.border_title, self._match_list.border_title = "Games", "Matches"
        self._listed: list[MatchInfo] = []
        self._rows: dict[str, Text] | None = None
        self._online = 1

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Horizontal(self._game_list, self._match_list)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.run_worker(self._keep_looking())

    def on_screen_resume(self) -> None:
        self.redraw()

    def title_of(self, game: str) -> str:
        return self.games[game].title or game if game in self.games else game

    def redraw(self) -> None:
        """Show the last listing, with one's own matches first and as they are now."""
        client = self._client
        heading = Text.assemble(
            ("tictac   ", "bold"), plain(f"{client.name} · {self._online} online   ", "dim")
        )
        if not client.connected:
            heading.append(" Reconnecting… ", "bold white on #b91c1c")
        self._heading.update(heading)
        seats = [state for state in client.states.values() if state.seat is not None]
        rows = {state.match: self._own_row(state) for state in seats}
        for listing in self._listed:
            if client.name not in listing.players:
                rows.setdefault(listing.match, self._row(listing))
        if self._rows is None or list(rows.items()) != list(self._rows.items()):
            self._rows = rows
            _refill(self._match_list, rows, NO_MATCHES)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self._match_list:
            self.post_message(self.MatchPicked(str(event.option_id), watch=False))
        elif game := self.games.get(str(event.option_id)):
            self.post_message(self.GamePicked(game))
        elif family := self._families.get(str(event.option_id).removesuffix(FAMILY)):
            self.app.push_screen(AskForGame(family), self._picked)

    def _picked(self, game: GameInfo | None) -> None:
        if game is not None:
            self.post_message(self.GamePicked(game))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "watch":
            return self.focused is self._match_list
        return True

    def action_watch(self) -> None:
        if (option := self._match_list.highlighted_option) and option.id:
            self.post_message(self.MatchPicked(option.id, watch=True))

    async def _keep_looking(self) -> None:
        while True:
            if self.is_current or not self.games:
                with contextlib.suppress(Refused, Disconnected):
                    await self._look()
            await asyncio.sleep(LOOK_EVERY)

    async def _look(self) -> None:
        client = self._client
        if not self.games:
            await self._list_games()
        page = await client.matches()
        self._listed, self._online = page.matches, (await client.players(limit=1)).total
        more = page.total - len(page.matches)
        self._match_list.border_subtitle = f"and {more:,} more" if more > 0 else None
        self.redraw()

    async def _list_games(self) -> None:
        """A family of games takes one line, which opens a list of its own."""
        games, families = await ask_for_games(self._client)
        rows = {game.name: plain(game.title or game.name) for game in games}
        for family, count in families.items():
            self._families[family], _ = await ask_for_games(self._client, family)
            games += self._families[family]
            rows[family + FAMILY] = plain(f"{family} ({count})…")
        self.games = {game.name: game for game in games}
        _refill(self._game_list, rows, "")

    def _own_row(self, state: State) -> Text:
        mark = ("your move", "bold yellow") if state.my_turn else ("your seat", "cyan")
        return self._line(mark, state.game, list(state.names.values()), state.capacity)

    def _row(self, listing: MatchInfo) -> Text:
        mark = ("join", "bold green") if listing.open else ("watch", "dim")
        return self._line(mark, listing.game, listing.players, listing.capacity)

    def _line(self, mark: tuple[str, str], game: str, players: list[str], seats: int) -> Text:
        return Text.assemble(
            (f"{mark[0]:<11}", mark[1]),
            plain(f"{self.title_of(game):<15} "),
            (f"{len(players)}/{seats}  ", "dim"),
            plain(", ".join(players)),
        )


async def ask_for_games(client: Client, only: str = "") -> tuple[list[GameInfo], dict[str, int]]:
    """The games that GMS lists, and the size of each family that it leaves out."""
    data = (await client.request("GMS", *only.split(), repeatable=True)).data
    return msgspec.convert(data["games"], list[GameInfo]), data.get("families", {})


def _refill(options: OptionList, rows: dict[str, Text], if_empty: str) -> None:
    """Replace a list's lines, and keep the highlight on the entry that had it."""
    was = options.highlighted_option
    lines = [Option(text, key) for key, text in rows.items()]
    options.set_options(lines or [Option(plain(if_empty), disabled=True)])
    if rows:
        options.highlighted = list(rows).index(was.id) if was and was.id in rows else 0
