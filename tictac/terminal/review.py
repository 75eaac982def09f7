"""A match screen with the list of its moves, through which the player can step during play."""

from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType

from tictac import client as api
from tictac.client import Client, State
from tictac.terminal.move_list import MoveHistory, MoveList, index_at
from tictac.widgets import MatchScreen, TableView


class ReviewScreen(MatchScreen):
    """A match screen that can show earlier positions.

    An earlier position offers no moves. The players, their clocks and the turn stay live.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left_square_bracket", "step(-1)", "Step", key_display="[]"),
        Binding("right_square_bracket", "step(1)", show=False),
        Binding("home", "jump(False)", show=False, priority=True),
        Binding("end", "jump(True)", show=False, priority=True),
    ]

    code: str | None = None
    """What an observer of a private match gave to see it."""

    def __init__(self, client: Client, state: State, title: str, with_moves: bool) -> None:
        super().__init__(client, state, title)
        self._history, self._list = MoveHistory(), MoveList()
        self._history.is_whole = with_moves
        self._list.border_title = "Played"
        self.table = TableView(self._list)
        self._viewed: int | None = None
        """The `seq` of the earlier position that is on the board."""
        self._loading = self._outdated = False

    def on_mount(self) -> None:
        self._load()

    def hear(self, event: api.Event) -> None:
        state = self.state
        if isinstance(event, api.TakenBack) and event.match == state.match and not state.played:
            self._history.take_back(state.seq, event.to)
            self._viewed = None
        elif isinstance(event, api.Reconnected | api.EventsMissed):
            self._load()  # A takeback may have gone unheard.
        super().hear(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("step", "jump") and not self._list.display:
            return False
        return super().check_action(action, parameters)

    def action_step(self, by: int) -> None:
        self._view(index_at(self._history.line(), self._viewed) + by)

    def action_jump(self, to_end: bool) -> None:
        self._view(len(self._history.line()) * to_end)

    def on_move_list_picked(self, event: MoveList.Picked) -> None:
        self._view(event.index)

    def _view(self, index: int) -> None:
        line = self._history.line()
        index = max(0, index)
        self._viewed = line[index].state.seq if index < len(line) - 1 else None
        if 0 < index <= len(line):  # The board marks what differs from the state it had before.
            self.table.board.show(line[min(index, len(line) - 1) - 1].state)
        self._redraw()

    def _load(self) -> None:
        async def load() -> None:
            try:
                self._outdated = False
                async for step in self.client.steps(self.state.match, code=self.code):
                    self._history.add_step(step)
                    if not self._history.is_whole:
                        break
            finally:
                self._loading = False
            if self._outdated:
                self._load()
            self._redraw()

        self._outdated = True
        state = self.state
        if (
            state.board
            and state.phase != "waiting"
            and self._history.is_whole
            and not self._loading
        ):
            self._loading = True
            self.attempt(load)

    def _change(self, state: State) -> None:
        before = self.state
        super()._change(state)
        if state.seq == before.seq or not self._history.is_whole:
            return
        self._history.add(state, state.played.move if state.played else "")
        if state.played and state.played.seat == state.seat:
            self._viewed = None
        # With no takebacks to explain it, a state with no move is a sign of secret moves.
        unexplained = not state.played and "takeback" not in state.offer_kinds
        if state.seq > before.seq + 1 or before.phase == "waiting" or unexplained:
            self._load()

    def _show_match(self) -> None:
        state = self.state
        line = self._history.line() if state.board and not state.zones else []
        index = index_at(line, self._viewed)
        self._list.show(line, index)
        if index >= len(line) - 1:
            self._viewed = None
            return super()._show_match()
        past = line[index].state
        shown = {it: getattr(past, it) for it in _OF_A_POSITION}
        self.table.show(replace(state, actions=[], **shown), self._since)
        caption = f"This is move {index} of {len(line) - 1}. End returns to the latest."
        return self._turn.show(replace(state, caption=caption), self._since)


_OF_A_POSITION = ("seq", "board", "pieces", "marks", "boards", "scores", "tables", "text", "log")
