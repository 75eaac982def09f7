"""GoldChase on the whole terminal."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from goldchase import joining
from goldchase.joining import Wish
from tictac.client import Client, Event, State
from tictac.widgets import ClientApp, MatchScreen, result


class ChaseScreen(MatchScreen):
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
    """One match after another, until the player quits."""

    TITLE = "GoldChase"

    def __init__(self, client: Client, state: State, wish: Wish) -> None:
        super().__init__()
        self.client = client
        self._wish = wish
        self._chase = ChaseScreen(client, state, "GoldChase")
        self._joining = False

    @property
    def summary(self) -> str:
        """What stays on the terminal afterwards."""
        return result(self._chase.state) if self._chase.state.finished else ""

    def on_mount(self) -> None:
        self.push_screen(self._chase)
        self.follow(self._chase.client)

    def hear(self, event: Event) -> None:
        self._chase.hear(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "again" or (self._chase.over and not self._joining)

    def action_again(self) -> None:
        self._joining = True
        self._chase.attempt(self._join_again)

    async def _join_again(self) -> None:
        client = self._chase.client
        try:
            state = await joining.take_seat(client, self._wish)
        finally:
            self._joining = False
        self._chase = ChaseScreen(client, client.states.get(state.match, state), "GoldChase")
        await self.switch_screen(self._chase)
