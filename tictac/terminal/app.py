"""The app behind `tictac play`. It switches screens, and routes the client's events to them."""

import asyncio
import contextlib
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from tictac import client as api
from tictac.client import Client, Disconnected, Refused, State
from tictac.client.turns import holds_fast_seat
from tictac.protocol.club.tournaments import ID_LENGTH
from tictac.terminal import notices, starting
from tictac.terminal.account import open_account
from tictac.terminal.attention import Attention
from tictac.terminal.challenges import Challenge, Challenges
from tictac.terminal.club_menus import open_club, open_player
from tictac.terminal.context import ClubContext
from tictac.terminal.dialogs import AskAboutChallenge, AskForMatch, AskForRole, Confirm, Dialog
from tictac.terminal.forms import Menu
from tictac.terminal.games import Games
from tictac.terminal.lobby import LobbyScreen
from tictac.terminal.login import LoginScreen
from tictac.terminal.match import PlayScreen
from tictac.terminal.new_match import AskForTerms, AskHowToPlay
from tictac.terminal.running import attempt, tell
from tictac.terminal.tokens import SavedToken
from tictac.terminal.tournaments.following import MatchCalls
from tictac.terminal.tournaments.listing import TournamentListScreen
from tictac.terminal.tournaments.screen import TournamentScreen
from tictac.widgets import ClientApp, result
from tictac.widgets.app import BYE_TIMEOUT

KEPT_MESSAGES = 500


class PlayApp(ClientApp):
    """The terminal client. Its screen stack is the lobby, at most one match, and other screens."""

    TITLE = "tictac"

    _lobby: LobbyScreen
    _player: Client
    _club: ClubContext
    _calls: MatchCalls

    def __init__(
        self, addresses: list[str], name: str | None = None, tls: bool = False, bell: bool = True
    ) -> None:
        super().__init__()
        self.farewell = ""
        """What to print once the app has closed."""
        self._addresses, self._wanted_name, self._tls, self._rings = addresses, name, tls, bell
        self._games = Games()
        self._challenges = Challenges(self._games)
        self._attention = Attention(self._write_codes, self.bell)
        self._choices: defaultdict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
        self._open: PlayScreen | None = None
        self._opening = self._keeps_token = False
        self._offered = self._rematched = ""
        """The finished match whose rematch is offered to us, and the one whose rematch is open."""
        self._unread: deque[api.Event] = deque(maxlen=KEPT_MESSAGES)

    def on_mount(self) -> None:
        login = LoginScreen(self._addresses, self._wanted_name, self._tls)
        self.push_screen(login, self._logged_in)

    def bell(self) -> None:
        if self._rings:
            super().bell()

    def exit(self, *arguments: Any, **options: Any) -> None:
        self._attention.restore_title()
        super().exit(*arguments, **options)

    def hear(self, event: api.Event) -> None:
        if isinstance(event, api.Reconnected):
            self.run_worker(self._load(), group="load", exclusive=True)
        elif isinstance(event, api.SeatMoved):
            self._follow_seat(event)
        self._follow_challenges(event)
        self._lobby.hear(event)
        if isinstance(event, api.LobbyChanged | api.LobbyMessage):
            return
        screen = self._open
        if screen and isinstance(event, api.Message) and event.match == self._rematched:
            event = replace(event, match=screen.state.match)  # The talk goes on at the new table.
        if screen is not None:
            screen.hear(event)
        if event.match and (screen is None or event.match != screen.state.match):
            self._on_other_match(event)
        self._follow_tournaments(event)
        self._keeps_token |= self._seats_held()[1] > 0
        self._attention.follow(self._player.states.values(), len(self._challenges.waiting))

    async def part(self) -> None:
        """Resign the fast matches. The saved token leads back to slow ones and to tournaments."""
        if self.client is not None and self.client.account.exists:
            return await self._part_as_member()
        if (client := self.client) is None or self.failure:
            return await super().part()
        slow = self._seats_held()[1]
        own = self._club.tournaments
        keep = self._keeps_token or slow > 0 or not client.connected
        keep = keep or bool(own.ids) or own.may_lack_some
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(client.bye(keep_slow=keep), BYE_TIMEOUT)
        self._say_how_to_go_on(slow)
        return self._saved.set_idle() if keep else self._saved.forget(client.token)

    async def hang_up(self) -> None:
        """Keep all seats when the terminal is closed: the saved token lets the player return."""
        if any(self._seats_held()):
            self._saved.set_idle()
        else:
            await self.part()

    def on_lobby_screen_game_picked(self, event: LobbyScreen.GamePicked) -> None:
        game, games = event.game, self._games

        async def ask() -> State | None:
            way = (
                "challenge"
                if event.rival
                else await self.push_screen_wait(AskHowToPlay(game, games))
            )
            if way is None:
                return None
            choices = self._choices[game.name, way == "bot"]
            form = AskForTerms(game, games, way, choices, event.rival, self._club.is_member)
            plan = await self.push_screen_wait(form)
            return await starting.start(self._player, plan) if plan else None

        self._open_match(ask)

    def on_lobby_screen_match_picked(self, event: LobbyScreen.MatchPicked) -> None:
        if not event.watch and (challenge := self._challenges.find(event.match)):
            self._ask_about(challenge)
        elif event.watch or event.match in self._player.states:
            self._open_match(lambda: self._player.observe(event.match))
        else:
            self._open_match(lambda: self._enter(event.match))

    def on_tournament_screen_table_picked(self, event: TournamentScreen.TablePicked) -> None:
        self._open_match(lambda: self._player.observe(event.match, code=event.code), event.code)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("account", "club", "player", "tournaments"):
            if self.client is None or self._club.info is None:
                return False
            if self._open is not None:
                return not self._open.prompt.is_open
            return action != "player" or self._lobby.chosen_player is not None
        if action == "again" and self._open is None:
            return bool(self._offered)
        if action == "again":
            screen = self._open
            played = screen and screen.state.finished and not screen.was_called_off
            return bool(screen and played and screen.state.seat is not None)
        if action in ("to_lobby", "to_standings") and (screen := self._open):
            way_out = "to_standings" if screen.state.tournament else "to_lobby"
            return action == way_out and not screen.prompt.is_open
        return True

    def action_account(self) -> None:
        attempt(self, lambda: open_account(self, self._club))

    def action_club(self) -> None:
        attempt(self, lambda: open_club(self, self._club))

    def action_tournaments(self) -> None:
        self.push_screen(TournamentListScreen(self._club))

    def action_player(self) -> None:
        screen = self._open
        names = screen.others if screen else list(filter(None, [self._lobby.chosen_player]))
        match = screen.state.match if screen else None
        attempt(self, lambda: open_player(self, self._club, names, match))

    def action_find_match(self) -> None:
        def answered(words: list[str] | None) -> None:
            if words and len(words[0]) == ID_LENGTH and self._club.info is not None:
                self.push_screen(TournamentScreen(self._club, *words[:2]))
            elif words:
                self._open_match(lambda: self._enter(*words[:2]), code=next(iter(words[1:]), None))

        self.push_screen(AskForMatch("match or a tournament"), answered)

    def action_again(self) -> None:
        old = self._open.state if self._open else None
        if match := old.match if old else self._offered:
            self._offered, swap = "", self._games.takes_terms
            self._open_match(lambda: starting.rematch(self._player, match, old, swap), after=match)

    def action_answer_challenge(self) -> None:
        if waiting := self._challenges.waiting:
            self._ask_about(waiting[0])

    def action_to_lobby(self) -> None:
        if self._open is not None:
            self._close_match()
            self._return_to_lobby()
            self._go_to_due_match()

    def action_to_standings(self) -> None:
        if (screen := self._open) is not None and (place := screen.state.tournament):
            self._close_match()
            self._return_to_lobby()
            code = screen.state.code or screen.code
            self.push_screen(TournamentScreen(self._club, place.id, code))
            self._go_to_due_match()

    def action_ask_to_quit(self) -> None:
        fast, slow = self._seats_held()
        if fast and self._club.is_member:
            attempt(self, lambda: self._quit_as_member(fast))
        elif fast:
            question = Confirm(notices.quitting(fast, slow), "Quit")
            self.push_screen(question, lambda yes: self.exit() if yes else None)
        else:
            self.exit()

    @property
    def _saved(self) -> SavedToken:
        return SavedToken(self._addresses[0], self._player.name)

    async def _quit_as_member(self, fast: int) -> None:
        choices = {"keep": "Quit without resigning", "resign": "Resign and quit"}
        question = Menu("Quit", choices | {"stay": "Go on playing"}, notices.leaving_seats(fast))
        answer = await self.push_screen_wait(question)
        if answer == "resign":
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._player.bye(keep_slow=True), BYE_TIMEOUT)
        if answer in choices:
            self.exit()

    async def _part_as_member(self) -> None:
        """Resign nothing, since another device may be playing. The token stays until it is dead."""
        if self.failure_code in ("revoked", "bad_login") or self._club.leaving:
            self._saved.forget(self._player.token)
        if self._club.leaving:
            self.failure, self.farewell = "", self._club.leaving
        elif not self.failure:
            self._say_how_to_go_on(self._seats_held()[1])
        await self._player.close()

    def _say_how_to_go_on(self, slow: int) -> None:
        kept = notices.quitting(0, slow), notices.keeping_places(len(self._club.tournaments.ids))
        if any(kept):
            name, tls = self._player.name, " --tls" * self._tls
            again = f"tictac play {self._addresses[0]} --name {name}{tls}"
            self.farewell = "\n".join([*filter(None, kept), f"To go on: {again}"])

    def _follow_seat(self, event: api.SeatMoved) -> None:
        """If the abandoned match is on screen, show the one that has taken its place."""

        async def follow() -> None:
            state = await self._player.observe(self._player.moved_to(event.match))
            if self._open is screen:
                self._show(state, None, "")

        if (screen := self._open) is not None and screen.state.match == event.match:
            attempt(self, follow)

    def _follow_tournaments(self, event: api.Event) -> None:
        news = self._calls.hear(event)
        if not self._go_to_due_match() and news:
            tell(self, news)

    def _go_to_due_match(self) -> bool:
        before = self._open
        if (state := self._calls.due(before)) is None:
            return False
        self._show(state, None, "")
        self.bell()
        if before is not None and before.state.finished and self._open is not None:
            self._open.table.chat.note(f"The match before: {result(before.state)}")
        return True

    def _write_codes(self, codes: str) -> None:
        # Textual has no call for the terminal's title. Its own bell goes the same way.
        if self._driver is not None and not self.is_headless:
            self._driver.write(codes)

    def _seats_held(self) -> tuple[int, int]:
        """How many seats the player has in fast matches, and how many in slow ones."""
        states = self.client.states.values() if self.client else ()
        fast = sum(map(holds_fast_seat, states))
        return fast, sum(it.seat is not None for it in states) - fast

    def _logged_in(self, login: tuple[Client, bool] | None) -> None:
        assert login is not None
        # A token from an earlier run may hold seats on a node that is down just now.
        self._player, self._keeps_token = login
        self._lobby = LobbyScreen(self._player, self._games, self._challenges)
        self._club = ClubContext(
            self._player, self._games, self._site(), lambda: self._saved.save(self._player.token)
        )
        self._calls = MatchCalls(self._player, self._club.tournaments)
        self.client = self._player
        self.push_screen(self._lobby)
        self.run_worker(self._start())

    async def _start(self) -> None:
        """Learn the games' titles before the first events are put into words."""
        with contextlib.suppress(Refused, Disconnected):
            await self._games.load(self._player)
        self.follow(self._player)
        await self._load(games=False)

    async def _load(self, games: bool = True) -> None:
        """Ask for what no event tells: the games, and challenges that came while we were away."""
        with contextlib.suppress(Refused, Disconnected):
            if games:
                await self._games.load(self._player)
            await self._lobby.subscribe()
            await self._challenges.load(self._player)
            self._club.info = await self._player.club.info()
            self._lobby.introduce(self._club.info or api.ClubInfo())
            if self._club.info is not None:
                await self._club.tournaments.load(self._player)

    def _follow_challenges(self, event: api.Event) -> None:
        news = self._challenges.hear(event)
        if isinstance(event, api.Challenged):
            self.bell()
        # A new challenge has its own line, unless a dialog covers that.
        covered = self.screen not in (self._lobby, self._open)
        if news and (covered or not isinstance(event, api.Challenged)):
            tell(self, news)

    def _ask_about(self, challenge: Challenge) -> None:
        async def answer() -> State | None:
            accepted = await self.push_screen_wait(
                AskAboutChallenge(challenge.sender, challenge.what)
            )
            if accepted is None:
                return None
            self._challenges.remove(challenge.match)
            if accepted:
                return await self._player.accept(challenge.match)
            await self._player.decline(challenge.match)
            return None

        self._open_match(answer)

    def _site(self) -> str:
        """A node serves browsers on the port for clients."""
        host, port = api.parse_address(self._addresses[0])
        return f"http{'s' * self._tls}://{f'[{host}]' if ':' in host else host}:{port}"

    def _close_match(self) -> None:
        screen, self._open, self._rematched = self._open, None, ""
        if screen is not None and screen.state.seat is None and not screen.over:
            screen.attempt(lambda: self._player.leave(screen.state.match))

    async def _enter(self, match: str, code: str | None = None) -> State | None:
        """Enter a match, after asking for a role if it has some. None if the player cancels."""
        client = self._player
        state = (
            await client.observe(match, code=code) if self._lobby.may_have_roles(match) else None
        )
        if not (state and state.roles and state.phase == "waiting" and state.seat is None):
            return await starting.enter(client, match, code)
        seated = None
        try:
            if (role := await self.push_screen_wait(AskForRole(state))) is not None:
                seated = await client.choose_role(match, role, code=code)
        finally:
            if seated is None and self.is_running:
                await client.leave(match)
        return seated

    def _open_match(
        self,
        command: Callable[[], Awaitable[State | None]],
        code: str | None = None,
        after: str = "",
    ) -> None:
        """Run a command that returns a match's state, and show that match.

        For a rematch, `after` is the id of the match before.
        """

        async def run() -> None:
            try:
                if (state := await command()) is not None:
                    self._show(state, code, after)
            finally:
                self._opening = False

        if not self._opening:
            self._opening = True
            attempt(self, run)

    def _show(self, state: State, code: str | None, after: str) -> None:
        self.clear_notifications()
        if self._open is not None and self._open.state.match != state.match:
            self._close_match()
        self._return_to_lobby()
        state = self._player.states.get(self._player.moved_to(state.match), state)
        self._calls.visit(state.match)
        self._open = screen = PlayScreen(self._player, state, self._games, self._challenges)
        screen.code, screen.site, self._rematched = code, "" if after else self._site(), after
        for event in [event for event in self._unread if event.match == state.match]:
            self._unread.remove(event)
            screen.hear(event)
        self.push_screen(screen)

    def _return_to_lobby(self) -> None:
        while self.screen is not self._lobby:
            # Dismissing a dialog also answers whatever waits for it.
            self.screen.dismiss() if isinstance(self.screen, Dialog) else self.pop_screen()

    def _on_other_match(self, event: api.Event) -> None:
        """Notify the player of an event in a match that is not on screen, and keep its chat."""
        if isinstance(event, api.RematchOffered):
            self._offered = event.match
        elif isinstance(event, api.Declined) and event.match == self._offered:
            self._offered = ""
        if isinstance(event, api.RematchOffered | api.Declined):
            self.screen.refresh_bindings()
        if not isinstance(event, api.StateChanged | api.TakenBack):
            self._unread.append(event)
        elif self._open is None and isinstance(self.screen, LobbyScreen):
            return  # The list of the player's matches shows it.
        busy = self._opening and not isinstance(self.screen, Dialog)
        if not busy and (text := notices.notice(event, self._games)):
            tell(self, text)
