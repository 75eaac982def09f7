"""A match in `tictac play`, with the keys to fill it, start it and leave it."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tictac.client import Event, RematchOffered
from tictac.terminal.dialogs import Confirm
from tictac.terminal.lobby import ask_for_games
from tictac.widgets import MatchScreen


class PlayScreen(MatchScreen):
    """Going back to the lobby keeps one's seat."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("B", "add_bot", "Add a bot"),
        Binding("S", "begin", "Start"),
        Binding("Q", "resign", "Resign"),
        Binding("R", "app.again", "Rematch"),
        Binding("question_mark", "explain", "Rules"),
        Binding("escape", "app.to_lobby", "Lobby"),
        Binding("escape", "close_prompt", "Cancel", priority=True),
    ]

    def hear(self, event: Event) -> None:
        if isinstance(event, RematchOffered) and event.match == self.state.match:
            self.table.chat.note(f"{event.sender} offers a rematch. R accepts.", "bold")
        super().hear(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.state
        seated = state.seat is not None and not self.over
        enough = state.phase == "waiting" and len(state.seats) >= state.min_seats
        allowed = {
            "add_bot": seated and state.open,
            "begin": seated and state.seat == 0 and enough,
            "resign": seated,
        }
        return bool(allowed.get(action, True) and super().check_action(action, parameters))

    def action_add_bot(self) -> None:
        self.attempt(lambda: self.client.bot(self.state.match, "strong"))

    def action_begin(self) -> None:
        self.attempt(lambda: self.client.begin(self.state.match))

    def action_explain(self) -> None:
        async def explain() -> None:
            games, _ = await ask_for_games(self.client, self.state.game)
            self.table.chat.note(games[0].help or "This game comes with no help.", "")

        self.attempt(explain)

    def action_resign(self) -> None:
        async def resign() -> None:
            waiting = self.state.phase == "waiting"
            state = await self.client.resign(self.state.match)
            if waiting or not state.finished:
                await self.run_action("app.to_lobby")

        def answered(yes: bool | None) -> None:
            if yes:
                self.attempt(resign)

        if self.state.phase == "waiting":
            self.attempt(resign)
        else:
            self.app.push_screen(Confirm("Give up your seat in this match?", "Resign"), answered)
