"""A whole match in one widget, laid out to suit the game and the terminal."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, ScrollableContainer, Vertical
from textual.widget import Widget
from textual.widgets import Static

from tictac.client import State
from tictac.rules.view import Action
from tictac.widgets import choosing
from tictac.widgets.board import BoardView
from tictac.widgets.boards import BoardsView, MapView, on_grid
from tictac.widgets.cards import ZonesView
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.drafting import Drafting
from tictac.widgets.form import MoveForm
from tictac.widgets.panels import ActionList, ChatLog, GameLog, TablesView
from tictac.widgets.players import PlayerList
from tictac.widgets.pointing import TableChoice, is_taken, main_grid, off_table
from tictac.widgets.text import plain, roles_table

SIDE, WIDE_SIDE = 32, 38
LEAST_MAIN = 40
TALL = 30
"""With this many rows, the panels beside the table have room for all their borders."""


class TableView(Container):
    """Shows a match's boards, text, cards, tables, players, moves, log and chat.

    A MoveChosen that bubbles out of this widget has exactly one move, with no blanks. If a pick
    fits several, the widget lists them and lets the player choose. For blanks, it opens a form.
    """

    DEFAULT_CSS = f"""
    TableView {{
        layout: horizontal;
        #main {{ width: 1fr; height: 1fr; }}
        #main > BoardView, BoardsView {{ height: 2fr; }}
        #sheet {{ height: 1fr; padding: 1 1 0 1; scrollbar-size: 1 1; }}
        #sheet.-below {{ height: auto; max-height: 45%; padding: 0 0 0 1; }}
        #sheet TablesView {{ margin-top: 1; }}
        #text {{ width: auto; margin-bottom: 1; }}
        #side {{ width: {SIDE}; height: 1fr; }}
        #side > Widget {{
            border: round $foreground 30%; border-title-color: $foreground 70%;
            background: transparent; scrollbar-size: 1 1; padding: 0;
        }}
        PlayerList {{ height: auto; max-height: 50%; text-wrap: nowrap; text-overflow: ellipsis; }}
        ActionList {{ height: 1fr; max-height: 100%; }}
        MoveForm {{ max-height: 60%; }}
        #side > ActionList:focus, #side > MoveForm {{ border: round $accent; }}
        #side > ChatLog, #side > GameLog {{ height: 1fr; min-height: 2; padding-left: 1; }}
        &.-busy ActionList {{ height: auto; max-height: 35%; }}
        &.-crowded #side > Widget, &.-crowded #side > ActionList:focus {{ border-bottom: none; }}
        &.-stacked {{
            layout: vertical;
            #side {{ layout: horizontal; width: 1fr; height: 5; }}
            #side > Widget {{ width: 1fr; height: 1fr; max-height: 100%; }}
            #side > PlayerList {{ width: 22; }}
            #side > MoveForm {{ width: 2fr; }}
        }}
    }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Cancel"),
        Binding("backspace", "back", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]

    _state: State | None = None
    _early: tuple[State, float | None] | None = None
    """A state that came before the widget was mounted."""

    def __init__(self, *panels: Widget) -> None:
        """Any `panels` of the caller's own go beside the board, above the log and the chat."""
        super().__init__()
        self.board, self.chat, self.moves = BoardView(), ChatLog(), ActionList()
        self._players, self._zones, self._text = PlayerList(), ZonesView(), Static(id="text")
        self._boards, self._form, self._log = BoardsView(), MoveForm(), GameLog()
        self._side_tables, self._sheet_tables = TablesView(), TablesView()
        parts = self._text, self._zones, self._sheet_tables
        self._sheet = ScrollableContainer(*parts, id="sheet", can_focus=False)
        above = self._players, self._form, self.moves, self._side_tables
        self._side, self._extra = (
            Container(*above, *panels, self._log, self.chat, id="side"),
            panels,
        )
        self._players.border_title, self.moves.border_title = "Players", "Moves"
        self._log.border_title, self.chat.border_title = "Log", "Chat"
        for part in (self._boards, self._form, self._log, self._side_tables, self._sheet_tables):
            part.display = False
        self._drafting = Drafting()
        self._listed = False

    def compose(self) -> ComposeResult:
        yield Vertical(self.board, self._boards, self._sheet, id="main")
        yield self._side

    def show_ratings(self, ratings: Mapping[str, str]) -> None:
        """Show ratings after the players' names. They are by the players' ids."""
        self._players.show_ratings(ratings)

    def show(self, state: State, since: float | None = None) -> None:
        """Show a state. `since` is when it arrived, by `time.monotonic`; by default, just now."""
        if not self._side.is_attached:
            self._early = state, since
            return
        earlier, self._state = self._state, state
        self.board.display, self._boards.display = bool(main_grid(state)), bool(state.boards)
        self._text.display = bool(state.text)
        if earlier is None or earlier.text != state.text:
            self._text.update(Text("\n").join(map(plain, state.text.expandtabs().splitlines())))
        self._players.show(state, since)
        self._log.show(state.log)
        changed = earlier is None or earlier.actions != state.actions
        if changed or (earlier and earlier.seq != state.seq):
            self._drafting.follow(state.actions)
        focused = self.screen.focused
        self._offer(state, relist=changed)
        if changed and (focused is None or self in focused.ancestors):
            self.take_focus()

    def flip(self) -> None:
        """Turn the boards round."""
        for board in self.query(BoardView):
            board.flip()

    def take_focus(self) -> None:
        """Focus the part on which the player is likely to act next."""
        self.screen.set_focus(self._next_focus(), scroll_visible=False)

    def refuse(self, move: str, reason: str) -> bool:
        """Reopen the form that made a refused move, as it was. False if no form made it."""
        if self._state is None or not self._drafting.restore(move, reason, self._state.actions):
            return False
        self._edited()
        return True

    def on_mount(self) -> None:
        if self._early is not None and self._state is None:
            self.show(*self._early)

    def on_resize(self) -> None:
        self._place_panels()

    def on_key(self, event: events.Key) -> None:
        """Play the move that the game binds to this key. Such keys come before the cursor's."""
        if self._state is None or self._drafting.is_begun:
            return
        if action := choosing.by_key(self._state, event.key, event.character):
            event.stop()
            self.post_message(MoveChosen([action]))

    def on_move_chosen(self, event: MoveChosen) -> None:
        action, draft = event.actions[0], self._drafting.draft
        if len(event.actions) > 1:
            event.stop()
            self.moves.display = True
            self.moves.show(event.actions)
            self.screen.set_focus(self.moves)
        elif isinstance(action, TableChoice) or action.blanks:
            event.stop()
            if action.blanks:
                self._drafting.open(action)
            elif draft is not None:
                draft.pick(action.move)
            self._edited()
        elif self._state is not None:
            self._list_moves(self._state)

    def on_move_form_edited(self) -> None:
        if self._state is not None:
            self._edited()

    def on_move_form_finished(self) -> None:
        if move := self._drafting.send():
            self.post_message(MoveChosen([Action(move)]))
            self._edited()

    def on_move_form_cancelled(self) -> None:
        self.action_cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("cancel", "back") or self._drafting.is_begun

    def action_page(self, down: int) -> None:
        self._sheet.scroll_relative(y=down * max(1, self._sheet.size.height - 1), animate=False)

    def action_cancel(self) -> None:
        self._drafting.close()
        self._edited()

    def action_back(self) -> None:
        if self._drafting.draft is not None:
            self._drafting.draft.back()
            self._edited()

    def _edited(self) -> None:
        assert self._state is not None
        focused = self.screen.focused
        self._offer(self._state, relist=True)
        if focused is None or self in focused.ancestors:
            self.take_focus()
        self.refresh_bindings()

    def _offer(self, state: State, relist: bool) -> None:
        """Show the table, with the moves and the choices that can be picked on it."""
        drafting = self._drafting
        choices = drafting.choices(state)
        offering = replace(state, actions=[*drafting.others(state.actions), *choices])
        self._form.display = drafting.draft is not None
        if drafting.draft is not None:
            on_table = {it.move for it in choices} & drafting.wanted
            self._form.show(drafting.draft, on_table, drafting.is_asked_for)
        self._place_panels()
        if grid := main_grid(state):
            self.board.show(on_grid(offering, grid))
        self._boards.show(offering)
        self._zones.show(offering)
        if relist:
            self._list_moves(state)

    def _list_moves(self, state: State) -> None:
        others = replace(state, actions=self._drafting.others(state.actions))
        listed = off_table(others)
        if state.board and state.board.intersections:  # Every point would be listed.
            listed = [it for it in listed if it.to is None]
        listed += [it for it in others.actions if it.main and it not in listed]
        has_board = main_grid(state) is not None
        needed = bool(listed) and (
            not has_board or choosing.needs_list(replace(state, actions=listed))
        )
        # Once needed, the list stays, so that the layout does not jump with every turn.
        bare = not (has_board or state.zones or state.boards or state.phase == "waiting")
        self._listed |= needed or bare
        shown = needed if self.has_class("-busy") else self._listed
        had_focus, self.moves.display = self.moves.has_focus, shown
        self.moves.show(sorted(listed, key=lambda it: not it.main))
        if had_focus and not shown:
            self.take_focus()

    def _next_focus(self) -> Widget | None:
        if self._form.display and (control := self._form.control):
            return control
        parts: list[BoardView | MapView | ZonesView] = [*self._boards.views, self._zones]
        parts = [self.board] * self.board.display + parts
        offering = [it for it in parts if any(not is_taken(move) for move in it.offered)]
        if self._form.display:
            offering = [
                it for it in offering if any(isinstance(m, TableChoice) for m in it.offered)
            ]
        if self.screen.focused in offering:
            return self.screen.focused
        if offering:
            return offering[0]
        if self._form.display:
            return self._form.buttons
        if self.moves.display and (self.moves.option_count or not self.board.display):
            return self.moves
        return parts[0]

    def _place_panels(self) -> None:
        """Put the panels beside the board, or below it if there is no room."""
        if (state := self._state) is None:
            return
        width, height = self.size if self.size.width else self.app.size
        cols = state.board.cols if state.board and self.board.display else 0
        stacked = width - SIDE < max(LEAST_MAIN, cols + 1)
        has_board = self.board.display or self._boards.display
        busy = self.has_class("-busy") or bool(
            state.log or state.tables or state.scores or state.boards or self._form.display
        )
        extra = any(it.display for it in self._extra)
        busy |= extra
        self.set_class(stacked, "-stacked")
        self.set_class(busy, "-busy")
        self.set_class(busy and not stacked and height < TALL, "-crowded")
        squeezed = (stacked and self._form.display) or (extra and height < TALL)
        self._log.display = bool(state.log) and not squeezed
        lines = max(3, min(len(state.seats), 6), height // 6, 6 * self._form.display)
        self._side.styles.height = lines + 2 if stacked else "1fr"
        self._side.styles.width = "1fr" if stacked else WIDE_SIDE if busy and width > 110 else SIDE
        beside = has_board and not stacked and TablesView.is_small(state.tables, SIDE - 2)
        self._side_tables.show(state.tables if beside else (), titled=True)
        self._side_tables.display &= height >= TALL or not self._form.display
        roles = [roles_table(state)] if state.roles and state.phase == "waiting" else []
        self._sheet_tables.show(roles + ([] if beside else state.tables))
        self._sheet.display = (
            bool(state.text or state.zones or self._sheet_tables.display) or not has_board
        )
        self._sheet.set_class(has_board, "-below")
        height -= (lines + 2) * stacked
        rows = height // 8 if has_board else height - 1 - len(state.text.splitlines())
        if rows != self._zones.rows:
            self._zones.rows = rows
            self._zones.redraw()
