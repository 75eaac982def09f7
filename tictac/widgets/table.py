"""A whole match in one widget, laid out to suit the game and the terminal."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, ScrollableContainer, Vertical
from textual.widgets import Static

from tictac.client import State
from tictac.widgets import choosing
from tictac.widgets.board import BoardView
from tictac.widgets.cards import ZonesView
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.panels import ActionList, ChatLog, PlayerList
from tictac.widgets.words import plain

SIDE = 32
LEAST_MAIN = 40


class TableView(Container):
    """Board, text, cards, players, moves and chat. MoveChosen leaves it with exactly one move."""

    DEFAULT_CSS = f"""
    TableView {{
        layout: horizontal;
        #main {{ width: 1fr; height: 1fr; }}
        BoardView {{ height: 2fr; }}
        #sheet {{ height: 1fr; padding: 1 2 0 2; scrollbar-size: 1 1; }}
        #text {{ width: auto; margin-bottom: 1; }}
        #side {{ width: {SIDE}; height: 1fr; }}
        PlayerList, ActionList, ChatLog {{
            border: round $foreground 30%; border-title-color: $foreground 70%;
            background: transparent; scrollbar-size: 1 1; padding: 0;
        }}
        PlayerList {{ height: auto; text-wrap: nowrap; text-overflow: ellipsis; }}
        ActionList {{ height: 1fr; max-height: 100%; }}
        ActionList:focus {{ border: round $accent; }}
        ChatLog {{ height: 1fr; padding-left: 1; }}
        &.-stacked {{
            layout: vertical;
            #side {{ layout: horizontal; width: 1fr; height: 5; }}
            PlayerList {{ width: 22; height: 1fr; }}
            ActionList, ChatLog {{ width: 1fr; }}
        }}
    }}
    """

    _state: State | None = None

    def __init__(self) -> None:
        super().__init__()
        self.board, self.chat, self.moves = BoardView(), ChatLog(), ActionList()
        self._players, self._zones, self._text = PlayerList(), ZonesView(), Static(id="text")
        self._sheet = ScrollableContainer(self._text, self._zones, id="sheet", can_focus=False)
        self._side = Container(self._players, self.moves, self.chat, id="side")
        self._players.border_title, self.moves.border_title = "Players", "Moves"
        self.chat.border_title = "Chat"
        self._listed = False

    def compose(self) -> ComposeResult:
        yield Vertical(self.board, self._sheet, id="main")
        yield self._side

    def show(self, state: State) -> None:
        earlier, self._state = self._state, state
        self.board.display = state.board is not None
        self._sheet.display = bool(state.text or state.zones) or state.board is None
        self._text.display = bool(state.text)
        self._text.update(Text("\n").join(map(plain, state.text.expandtabs().splitlines())))
        for part in (self.board, self._zones, self._players):
            part.show(state)
        if earlier is None or earlier.actions != state.actions:
            self._offer_all(state)
        self._place_panels()

    def take_focus(self) -> None:
        """Give the keyboard to whatever moves are made with."""
        self.screen.set_focus(self.board if self.board.display else self.moves)

    def on_resize(self) -> None:
        self._place_panels()

    def on_key(self, event: events.Key) -> None:
        """A game's own keys come before the cursor's."""
        if self._state and (action := choosing.by_key(self._state, event.key, event.character)):
            event.stop()
            self.post_message(MoveChosen([action]))

    def on_move_chosen(self, event: MoveChosen) -> None:
        if len(event.actions) > 1:
            event.stop()
            self.moves.display = True
            self.moves.show(event.actions)
            self.screen.set_focus(self.moves)
        elif self._state is not None:
            self._offer_all(self._state)

    def _offer_all(self, state: State) -> None:
        # Once needed, the list stays, so that the layout does not jump with every turn.
        self._listed |= state.board is None or choosing.needs_list(state)
        if self.moves.has_focus and not self._listed:
            self.take_focus()
        self.moves.display = self._listed
        self.moves.show(state.actions)

    def _place_panels(self) -> None:
        """The panels go below a board that has no room beside them."""
        if self._state is None or not self.size.width:
            return
        cols = self._state.board.cols if self._state.board else 0
        stacked = self.size.width - SIDE < max(LEAST_MAIN, cols + 1)
        self.set_class(stacked, "-stacked")
        lines = max(3, min(len(self._state.seats), 6), self.size.height // 6)
        self._side.styles.height = lines + 2 if stacked else "1fr"
