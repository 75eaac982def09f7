"""The full-screen terminal client of GoldChase."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from goldchase import joining
from goldchase.joining import JoinOptions
from tictac.client import Client, Event, State
from tictac.widgets import ClientApp, MatchScreen, result


class GoldChaseScreen(MatchScreen):
    """The screen of one match, with GoldChase's keys and no prompt for typing a move."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "explain", "Move", key_display="hjkl ←↓↑→"),
        Binding("r", "app.again", "Play again"),
        Binding("Q", "app.quit", "Quit"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "type_move" or (action == "explain" and self.over):
            return False
        return super().check_action(action, parameters)

    def action_explain(self) -> None:
        self.table.chat.note("Step on each G until you find the real gold, then leave by an exit.")


class GoldChaseApp(ClientApp):
    """The terminal app, which plays one match after another until the player quits."""

    TITLE = "GoldChase"

    def __init__(self, client: Client, state: State, options: JoinOptions) -> None:
        super().__init__()
        self.client = client
        self._join_options = options
        self._match_screen = GoldChaseScreen(client, state, "GoldChase")
        self._joining = False

    @property
    def summary(self) -> str:
        """The result to print after the app closes; empty unless the match is over."""
        return result(self._match_screen.state) if self._match_screen.state.finished else ""

    def on_mount(self) -> None:
        self.push_screen(self._match_screen)
        self.follow(self._match_screen.client)

    def hear(self, event: Event) -> None:
        self._match_screen.hear(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "again" or (self._match_screen.over and not self._joining)

    def action_again(self) -> None:
        self._joining = True
        self._match_screen.attempt(self._join_again)

    async def _join_again(self) -> None:
        client = self._match_screen.client
        try:
            state = await joining.take_seat(client, self._join_options)
        finally:
            self._joining = False
        latest = client.states.get(state.match, state)
        self._match_screen = GoldChaseScreen(client, latest, "GoldChase")
        await self.switch_screen(self._match_screen)
