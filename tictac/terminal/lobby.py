"""The lobby: the games, the player's own matches and the others', who is online, and chat."""

import contextlib
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from tictac import client as api
from tictac.client import Client, Disconnected, GameInfo, LobbyState, Refused
from tictac.drawing.words import shorten
from tictac.terminal import lobby_rows
from tictac.terminal.challenges import ChallengeLine, Challenges
from tictac.terminal.dialogs import AskForGame
from tictac.terminal.games import Games
from tictac.widgets import ChatLog, plain
from tictac.widgets.prompt import Prompt
from tictac.widgets.text import ERROR

NO_MATCHES = "Nobody is playing. Pick a game to start."


class Column(OptionList):
    """One of the lobby's lists."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Play"),
        Binding("right", "app.focus_next", "Lists", key_display="←→"),
        Binding("left", "app.focus_previous", show=False),
    ]

    def __init__(self, title: str, if_empty: str = "", **options: Any) -> None:
        super().__init__(**options)
        self.border_title, self._if_empty = title, if_empty
        self._rows: dict[str, Text] | None = None

    def show(self, rows: dict[str, Text], total: int = 0) -> None:
        """Replace the lines, and keep the highlight on the entry that had it."""
        more = total - len(rows)
        self.border_subtitle = f"and {more:,} more" if more > 0 else None
        shown, self._rows = self._rows, rows
        if shown is not None and list(shown) == list(rows):
            for key in (it for it in rows if rows[it] != shown[it]):
                self.replace_option_prompt(key, rows[key])
            return
        was = self.highlighted_option
        lines = [Option(text, key) for key, text in rows.items()]
        self.set_options(lines or [Option(plain(self._if_empty), disabled=True)])
        if rows:
            self.highlighted = list(rows).index(was.id) if was and was.id in rows else 0


class LobbyScreen(Screen[None]):
    """The lobby, which the server keeps up to date.

    A server of the first release can't push changes. Its lists are fetched whenever the player
    returns to this screen or presses Refresh.
    """

    DEFAULT_CSS = """
    LobbyScreen {
        #title { height: 1; padding: 0 1; background: $panel; }
        OptionList, ChatLog {
            height: 1fr; max-height: 100%; background: transparent; scrollbar-size: 1 1;
            border: round $foreground 30%; border-title-color: $foreground 70%; padding: 0 1;
        }
        OptionList { text-wrap: nowrap; text-overflow: ellipsis; }
        OptionList:focus { border: round $accent; }
        OptionList:blur > .option-list--option-highlighted { background: transparent; }
        #welcome { display: none; max-height: 2; padding: 0 1; color: $foreground 70%; }
        #games, #online { width: 22; }
        #own { height: auto; max-height: 50%; }
        #people { height: 30%; min-height: 3; }
        ChatLog { width: 1fr; }
    }
    """
    AUTO_FOCUS = "#games"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "watch", "Watch"),
        Binding("b", "chat", "Chat", priority=True),
        Binding("t", "app.tournaments", "Tournaments"),
        Binding("f", "app.find_match", "Code"),
        Binding("p", "app.player", "Player"),
        Binding("c", "app.club", "Club"),
        Binding("a", "app.account", "Account"),
        Binding("l", "list", "Refresh"),
        Binding("R", "app.again", "Rematch"),
        Binding("C", "app.answer_challenge", show=False),
        Binding("q,Q", "app.ask_to_quit", "Quit", key_display="q"),
        Binding("escape", "close_prompt", "Cancel"),
    ]

    @dataclass
    class GamePicked(Message):
        """The player wants to start a match of this game, perhaps as a challenge to a `rival`."""

        game: GameInfo
        rival: str = ""

    @dataclass
    class MatchPicked(Message):
        """The player wants to join this match, or to watch it."""

        match: str
        watch: bool

    def __init__(self, client: Client, games: Games, challenges: Challenges) -> None:
        super().__init__()
        self._client, self._games, self._challenges = client, games, challenges
        self._heading, self._chat = Static(id="title"), ChatLog()
        self._chat.border_title = "Chat"
        self._club_name, self._welcome = "", Static(id="welcome")
        self._game_list, self._online = Column("Games", id="games"), Column("Online", id="online")
        self._own, self._matches = Column("Your matches", id="own"), Column("Matches", NO_MATCHES)
        self._own.display = False
        self._prompt = Prompt(self._prompt_closed)
        self._lobby = LobbyState(online=1)
        self._has_chat = self._is_listed = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._welcome, ChallengeLine(self._challenges))
        yield Horizontal(self._game_list, Vertical(self._own, self._matches))
        yield Horizontal(self._online, self._chat, id="people")
        yield from (self._prompt, Footer(compact=True))

    def on_mount(self) -> None:
        self.set_interval(1, self._redraw_own)

    def on_screen_resume(self) -> None:
        self.redraw()
        if self._is_listed:
            self.action_list()

    async def subscribe(self) -> None:
        """Have the lobby pushed. An older cluster may take long to refuse, so list it first."""
        self.redraw()
        if self._client.lobby is None:
            with contextlib.suppress(Refused):
                if not self._games.takes_terms:
                    await self._list()
                await self._client.watch_lobby()

    def hear(self, event: api.Event) -> None:
        if isinstance(event, api.LobbyMessage):
            self._chat.say(event.sender, event.text)
            return
        if isinstance(event, api.LobbyChanged):
            for line in () if self._has_chat else event.lobby.chat:
                self._chat.say(line.sender, line.text)
            self._lobby, self._has_chat, self._is_listed = event.lobby, True, False
        if self.is_current:
            self.redraw()

    def introduce(self, club: api.ClubInfo) -> None:
        self._club_name, self._welcome.display = club.name, bool(club.welcome)
        self._welcome.update(plain(club.welcome))
        self.redraw()
        self.refresh_bindings()

    @property
    def chosen_player(self) -> str | None:
        """The name at the cursor, while that is in the list of those who are online."""
        option = self._online.highlighted_option
        return option.id if option and self.focused is self._online else None

    def may_have_roles(self, match: str) -> bool:
        """Whether a match's game has roles. For a match that is not listed, whether any has."""
        games = self._games.by_name
        listed = [it.game for it in self._lobby.matches if it.match == match]
        return any(games[it].roles for it in listed or games if it in games)

    def redraw(self) -> None:
        if not self._heading.is_attached:
            return
        client, lobby = self._client, self._lobby
        heading = Text.assemble(
            plain(f"{shorten(self._club_name or 'tictac', 40)}   ", "bold"),
            plain(f"{client.name} · {lobby.online} online   ", "dim"),
        )
        if not client.connected:
            heading.append(" Reconnecting… ", "bold white on #b91c1c")
        self._heading.update(heading, layout=False)
        self._game_list.show(lobby_rows.game_rows(self._games))
        rows = lobby_rows.match_rows(lobby.matches, self._games, client.name)
        self._matches.show(rows, len(rows) + lobby.total - len(lobby.matches))
        names = [it.name for it in lobby.players]
        self._online.show(lobby_rows.player_rows(names, client.name), lobby.online)
        self._redraw_own()
        if self._chat.display != (client.lobby is not None):
            self._chat.display = client.lobby is not None
            self.refresh_bindings()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        key, games = str(event.option_id), self._games
        if event.option_list is self._online:
            if key != self._client.name and games.takes_terms:
                self._ask_for_game(games.listed, key)
        elif event.option_list is not self._game_list:
            self.post_message(self.MatchPicked(key, watch=False))
        elif game := games.by_name.get(key):
            self.post_message(self.GamePicked(game))
        elif family := games.families.get(key.removesuffix(lobby_rows.FAMILY)):
            self._ask_for_game(sorted(family, key=lambda it: it.title.casefold()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        allowed = {
            "watch": self.focused is self._matches,
            "chat": self._client.lobby is not None and not self._prompt.is_open,
            "list": self._is_listed,
            "close_prompt": self._prompt.is_open,
        }
        return allowed.get(action, True)

    def action_watch(self) -> None:
        if (option := self._matches.highlighted_option) and option.id:
            self.post_message(self.MatchPicked(option.id, watch=True))

    def action_chat(self) -> None:
        def typed(_: str, text: str) -> None:
            self.run_worker(self._say(text))

        self._prompt.open("To the lobby:", [""], typed)
        self.refresh_bindings()

    def action_close_prompt(self) -> None:
        self._prompt.close()

    def action_list(self) -> None:
        self.run_worker(self._list(), group="list", exclusive=True)

    def _prompt_closed(self) -> None:
        self.set_focus(self._game_list)

    def _ask_for_game(self, games: list[GameInfo], rival: str = "") -> None:
        def picked(game: GameInfo | None) -> None:
            if game is not None:
                self.post_message(self.GamePicked(game, rival))

        title = f"Challenge {rival} to" if rival else "Pick a game"
        self.app.push_screen(AskForGame(games, title), picked)

    def _redraw_own(self) -> None:
        if self.is_current:
            rows = lobby_rows.own_rows(self._client, self._games, self._challenges)
            if self._own.has_focus and not rows:
                self.set_focus(self._game_list)
            self._own.display = bool(rows)
            self._own.show(rows)

    async def _say(self, text: str) -> None:
        try:
            await self._client.say_in_lobby(text)
            self._chat.say(self._client.name, text)
        except (Refused, Disconnected) as refusal:
            self._chat.note(refusal.reason, ERROR)

    async def _list(self) -> None:
        with contextlib.suppress(Refused, Disconnected):
            page, people = await self._client.matches(), await self._client.players()
            if self._client.lobby is None:
                self._lobby = LobbyState(page.matches, page.total, people.players, people.total)
                self._is_listed = True
                self.redraw()
                self.refresh_bindings()
