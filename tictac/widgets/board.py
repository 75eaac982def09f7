"""The board widget: a cursor, clicks and drags, and scrolling that follows the viewer's piece."""

from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Size, clamp
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tictac.client import State
from tictac.drawing.colors import FAINT
from tictac.drawing.grids import faces_away
from tictac.rules.view import Action
from tictac.widgets import choosing
from tictac.widgets.changes import changed_cells
from tictac.widgets.choosing import Cell, MoveChosen
from tictac.widgets.intersections import IntersectionPainter
from tictac.widgets.painter import BoardPainter, fit


class BoardView(ScrollView, can_focus=True):
    """Shows the board, and posts MoveChosen when the player picks a move on it.

    Where several pieces can move, the player picks the piece first and then its target, or drags
    it there. The board faces the viewer's seat, and marks the last move.
    """

    DEFAULT_CSS = """
    BoardView { overflow: auto auto; scrollbar-size: 1 1; }
    """
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1, 0)", show=False),
        Binding("right", "step(1, 0)", show=False),
        Binding("up", "step(0, -1)", show=False),
        Binding("down", "step(0, 1)", show=False),
        Binding("enter", "pick", show=False),
    ]

    cursor: Cell | None = None
    selected: Cell | None = None
    _state: State | None = None
    _painter: BoardPainter | None = None
    _followed: Cell | None = None
    _flipped = False
    _changed: frozenset[Cell] = frozenset()
    _pressed: Cell | None = None
    _dragged = False
    """Whether the button came up on another cell than it went down on, which is no click."""

    @property
    def offered(self) -> list[Action]:
        """The moves that can be made on the board."""
        return [it for it in self._state.actions if it.to] if self._state else []

    def show(self, state: State) -> None:
        earlier, self._state = self._state, state
        if earlier is not None and earlier.seq != state.seq:
            follows = earlier.seq < state.seq
            self._changed = frozenset(changed_cells(earlier, state) if follows else ())
        if self.selected not in choosing.origins(state):
            self.selected = None
        if choosing.moves_by_arrows(state) or state.finished:
            self.cursor = None
        self._redraw()
        if (own := self._own_cell()) != self._followed:
            self._followed = own
            self._scroll_to_cell(own)

    def flip(self) -> None:
        """Turn the board round."""
        self._flipped = not self._flipped
        self._redraw()

    def offset_of(self, cell: Cell) -> Offset:
        """Where in this widget a cell's top left corner is drawn."""
        assert self._painter is not None
        corner = self._painter.scale.corner(self._painter.turn(cell))
        return Offset(*corner) + self._origin() + self.styles.gutter.top_left

    def on_resize(self) -> None:
        self._redraw()
        self.call_after_refresh(lambda: self._scroll_to_cell(self.cursor or self._followed))

    def render_line(self, y: int) -> Strip:
        painter, origin, width = self._painter, self._origin(), self.size.width
        hidden = max(0, -origin.x)
        if painter is None or not 0 <= y - origin.y < self.virtual_size.height:
            below = painter is not None and y - origin.y == self.virtual_size.height
            names = " " * origin.x + painter.col_names() if painter and below else ""
            return self._faint(names[hidden:]).adjust_cell_length(width, self.rich_style)
        scale = painter.scale
        left, right = scale.cell_at(hidden, 0)[0], scale.cell_at(hidden + width, 0)[0] + 1
        strip = Strip(painter.line(y - origin.y, left, right))
        strip = strip.crop(hidden - scale.corner((left, 0))[0])
        name = f"{painter.row_name(y - origin.y)} "
        room = origin.x - cell_len(name)
        margin = self._faint(" " * room + name if room >= 0 else " " * origin.x)
        return Strip.join([margin, strip]).adjust_cell_length(width, self.rich_style).simplify()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed, self._dragged = self._cell_under(event), False

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self._pressed = None
        elif self._moves_from(self._pressed):
            cell = self._cell_under(event)
            if cell != (self.cursor if self._dragged else self._pressed):
                self.selected, self.cursor, self._dragged = self._pressed, cell, True
                self._redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, cell, self._pressed = self._pressed, self._cell_under(event), None
        if start is None or (start == cell and not self._dragged):
            return
        self._dragged, self.cursor = True, None
        self.selected = self.selected if start == cell else None
        if moves := [it for it in self._moves_from(start) if choosing.cell(it.to) == cell]:
            self.post_message(MoveChosen(moves))
        self._redraw()

    def on_click(self, event: events.Click) -> None:
        if not self._dragged and (cell := self._cell_under(event)) is not None:
            self.cursor = None
            self._pick(cell)

    def action_step(self, across: int, down: int) -> None:
        if self._painter is None or self._state is None:
            return None
        if self._state.seat is None or self._state.finished:
            return self.scroll_relative(4 * across, 2 * down, animate=False)
        board = self._painter.board
        if self._painter.turned:
            across, down = -across, -down
        x, y = self.cursor or self._followed or (board.cols // 2, board.rows // 2)
        self.cursor = clamp(x + across, 0, board.cols - 1), clamp(y + down, 0, board.rows - 1)
        self._redraw()
        return self._scroll_to_cell(self.cursor)

    def action_pick(self) -> None:
        if self.cursor is not None:
            self._pick(self.cursor)
        elif self._state is not None and not choosing.moves_by_arrows(self._state):
            self.action_step(0, 0)

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        at = event.get_content_offset(self)
        if self._painter is None or at is None:
            return None
        return self._painter.turn(self._painter.scale.cell_at(*(at - self._origin())))

    def _moves_from(self, cell: Cell | None) -> list[Action]:
        return [it for it in self.offered if cell and choosing.cell(it.origin) == cell]

    def _pick(self, cell: Cell) -> None:
        if self._state is None:
            return
        actions = choosing.targets(self._state, self.selected).get(cell)
        again = cell == self.selected
        self.selected = None
        if actions:
            self.post_message(MoveChosen(actions))
        elif cell in choosing.origins(self._state) and not again:
            self.selected = cell
        self._redraw()

    def _redraw(self) -> None:
        state = self._state
        if state is None or state.board is None:
            return
        # Leave room for the names of rows and columns, which are drawn outside the board.
        width, height = self.outer_size - self.styles.gutter.totals
        width -= max((2 * cell_len(name) + 2 for name in state.board.row_names), default=0)
        scale = fit(state, state.board, width, height - bool(state.board.col_names))
        turned = faces_away(state.board, state.seat) != self._flipped
        self._painter = (IntersectionPainter if state.board.intersections else BoardPainter)(
            state, state.board, scale, self.cursor, self.selected, turned, self._changed
        )
        self.virtual_size = Size(*scale.size(state.board))
        self.refresh()

    def _faint(self, text: str) -> Strip:
        return Strip([Segment(text, self.rich_style + Style(color=FAINT))])

    def _origin(self) -> Offset:
        """Where the board's top left corner is: centred if it fits, and otherwise scrolled."""
        room, needed = self.scrollable_content_region.size, self.virtual_size
        spare = Offset(room.width - needed.width, room.height - needed.height).clamped
        return Offset(spare.x // 2, spare.y // 2) - self.scroll_offset

    def _own_cell(self) -> Cell | None:
        """Where the viewer's piece is, if they have exactly one."""
        state = self._state
        if state is None or state.seat is None:
            return None
        own = [piece.pos for piece in state.pieces.values() if piece.seat == state.seat]
        return choosing.cell(own[0]) if len(own) == 1 else None

    def _scroll_to_cell(self, cell: Cell | None) -> None:
        """Scroll just enough to keep a cell a third of the window away from every edge."""
        if cell is None or self._painter is None:
            return
        x, y = self._painter.scale.corner(self._painter.turn(cell))
        width, height = self.scrollable_content_region.size
        left = min(max(self.scroll_x, x - 2 * width // 3), x - width // 3)
        top = min(max(self.scroll_y, y - 2 * height // 3), y - height // 3)
        self.scroll_to(left, top, animate=False, immediate=True)
