"""`tictac play`: which screen is up, and which of them hears an event."""

from collections import deque
from collections.abc import Awaitable, Callable

from tictac import client as api
from tictac.client import Client, Disconnected, Refused, State
from tictac.terminal import starting
from tictac.terminal.dialogs import AskForMatch, AskHowToPlay, Confirm
from tictac.terminal.lobby import LobbyScreen
from tictac.terminal.login import LoginScreen
from tictac.terminal.match import PlayScreen
from tictac.terminal.tokens import SavedToken
from tictac.widgets import ClientApp, plain, result

KEPT_MESSAGES = 500


class PlayApp(ClientApp):
    """The lobby lies at the bottom, with at most one match over it."""

    TITLE = "tictac"

    _lobby: LobbyScreen
    _player: Client

    def __init__(self, addresses: list[str], name: str | None = None, tls: bool = False) -> None:
        super().__init__()
        self._addresses, self._wanted_name, self._tls = addresses, name, tls
        self._open: PlayScreen | None = None
        self._opening = False
        self._offered = ""
        self._unread: deque[api.Event] = deque(maxlen=KEPT_MESSAGES)

    def on_mount(self) -> None:
        self.push_screen(
            LoginScreen(self._addresses, self._wanted_name, self._tls), self._logged_in
        )

    def hear(self, event: api.Event) -> None:
        if self._open is not None:
            self._open.hear(event)
        if event.match and (self._open is None or event.match != self._open.state.match):
            self._hear_from_elsewhere(event)
        if self._open is None:
            self._lobby.redraw()

    async def part(self) -> None:
        await super().part()
        if self.client is not None and not self.failure:
            SavedToken(self._addresses[0], self.client.name).forget()

    async def hang_up(self) -> None:
        """The seats wait for the player, who can take them over with the saved token."""
        if not self._seats():
            await self.part()

    def on_lobby_screen_game_picked(self, event: LobbyScreen.GamePicked) -> None:
        def answered(answer: tuple[str, dict[str, str]] | None) -> None:
            if answer is not None:
                self._go(lambda: starting.start(self._player, event.game, *answer))

        self.push_screen(AskHowToPlay(event.game), answered)

    def on_lobby_screen_match_picked(self, event: LobbyScreen.MatchPicked) -> None:
        if event.watch:
            self._go(lambda: self._player.observe(event.match))
        else:
            self._go(lambda: starting.enter(self._player, event.match))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "again" and self._open is None:
            return bool(self._offered)
        if action == "again":
            return self._open is not None and self._open.over and self._open.state.seat is not None
        return action != "to_lobby" or not (self._open and self._open.prompt.is_open)

    def action_find_match(self) -> None:
        def answered(words: list[str] | None) -> None:
            if words:
                self._go(lambda: starting.enter(self._player, *words[:2]))

        self.push_screen(AskForMatch(), answered)

    def action_again(self) -> None:
        if (screen := self._open) is not None:
            self._go(lambda: starting.rematch(self._player, screen.state))
        elif offered := self._offered:
            self._offered = ""
            self._go(lambda: self._player.rematch(offered))

    def action_to_lobby(self) -> None:
        screen, self._open = self._open, None
        if screen is not None:
            if screen.state.seat is None and not screen.over:
                screen.attempt(lambda: self._player.leave(screen.state.match))
            self._lobby.pop_until_active()

    def action_ask_to_quit(self) -> None:
        if count := self._seats():
            question = f"Quitting resigns your {count} match{'es' * (count > 1)}."
            self.push_screen(Confirm(question, "Quit"), lambda yes: self.exit() if yes else None)
        else:
            self.exit()

    def _seats(self) -> int:
        states = self.client.states.values() if self.client else ()
        return sum(state.seat is not None for state in states)

    def _logged_in(self, client: Client | None) -> None:
        assert client is not None
        self._player, self._lobby = client, LobbyScreen(client)
        self.push_screen(self._lobby)
        self.follow(client)

    def _go(self, arrive: Callable[[], Awaitable[State]]) -> None:
        """Run a command that gives a match, and open that match."""

        async def go() -> None:
            try:
                self._show(await arrive())
            except (Refused, Disconnected) as refusal:
                self.notify(plain(refusal.reason).plain, severity="error", markup=False)
            finally:
                self._opening = False

        if not self._opening:
            self._opening = True
            self.run_worker(go())

    def _show(self, state: State) -> None:
        self.clear_notifications()
        while self.screen is not self._lobby:
            self.pop_screen()
        state = self._player.states.get(state.match, state)
        self._open = PlayScreen(self._player, state, self._lobby.title_of(state.game))
        for event in [event for event in self._unread if event.match == state.match]:
            self._unread.remove(event)
            self._open.hear(event)
        self.push_screen(self._open)

    def _hear_from_elsewhere(self, event: api.Event) -> None:
        """Announce what happens in a match that is out of sight, and keep its chat."""
        if isinstance(event, api.RematchOffered):
            self._offered = event.match
            self.screen.refresh_bindings()
        if not isinstance(event, api.StateChanged):
            self._unread.append(event)
        if not self._opening and (news := self._news(event)):
            self.notify(plain(news).plain, markup=False)

    def _news(self, event: api.Event) -> str:
        match event:
            case api.StateChanged(state=state) if state.my_turn and state.turn == [self._player.id]:
                return f"{self._lobby.title_of(state.game)}: it is your move."
            case api.MatchFinished(state=state) if state.seat is not None:
                return f"{self._lobby.title_of(state.game)}: {result(state)}"
            case api.Message() if event.sender:
                return f"{event.sender}: {event.text[:200]}"
            case api.AchievementAwarded():
                return f"★ {event.title}: {event.caption}"
            case api.RematchOffered():
                return f"{event.sender} offers a rematch. R in the lobby accepts."
            case api.MatchLost():
                return f"Match {event.match} has gone on without you, or is gone."
        return ""
