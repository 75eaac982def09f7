"""The board, with a cursor, the mouse, and scrolling that follows one's own piece."""

from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tictac.client import State
from tictac.widgets import choosing
from tictac.widgets.choosing import Cell, MoveChosen
from tictac.widgets.picture import FAINT, Picture, fit


class BoardView(ScrollView, can_focus=True):
    """Posts MoveChosen. Where several pieces can move, one is picked first and then its target."""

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
    _picture: Picture | None = None
    _followed: Cell | None = None

    def show(self, state: State) -> None:
        self._state = state
        if self.selected not in choosing.origins(state):
            self.selected = None
        if choosing.is_steered(state) or state.finished:
            self.cursor = None
        self._redraw()
        if (own := self._own_cell()) != self._followed:
            self._followed = own
            self._bring_into_sight(own)

    def offset_of(self, cell: Cell) -> Offset:
        """Where in this widget a cell's top left corner is drawn."""
        assert self._picture is not None
        return Offset(*self._picture.scale.corner(cell)) + self._origin()

    def on_resize(self) -> None:
        self._redraw()
        self.call_after_refresh(lambda: self._bring_into_sight(self.cursor or self._followed))

    def render_line(self, y: int) -> Strip:
        picture, origin, width = self._picture, self._origin(), self.size.width
        if picture is None or not 0 <= y - origin.y < self.virtual_size.height:
            below = picture is not None and y - origin.y == self.virtual_size.height
            names = " " * origin.x + picture.col_names() if picture and below else ""
            return self._faint(names[max(0, -origin.x) :]).adjust_cell_length(
                width, self.rich_style
            )
        scale, hidden = picture.scale, max(0, -origin.x)
        left, right = scale.cell_at(hidden, 0)[0], scale.cell_at(hidden + width, 0)[0] + 1
        strip = Strip(picture.line(y - origin.y, left, right))
        strip = strip.crop(hidden - scale.corner((left, 0))[0])
        name = f"{picture.row_name(y - origin.y)} "
        room = origin.x - cell_len(name)
        margin = self._faint(" " * room + name if room >= 0 else " " * origin.x)
        return Strip.join([margin, strip]).adjust_cell_length(width, self.rich_style).simplify()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if self._picture is not None and at is not None:
            self.cursor = None
            self._pick(self._picture.scale.cell_at(*(at - self._origin())))

    def action_step(self, across: int, down: int) -> None:
        if self._picture is None or self._state is None:
            return None
        if self._state.seat is None or self._state.finished:
            return self.scroll_relative(4 * across, 2 * down, animate=False)
        board = self._picture.board
        x, y = self.cursor or self._followed or (board.cols // 2, board.rows // 2)
        self.cursor = (
            min(max(x + across, 0), board.cols - 1),
            min(max(y + down, 0), board.rows - 1),
        )
        self._redraw()
        return self._bring_into_sight(self.cursor)

    def action_pick(self) -> None:
        if self.cursor is not None:
            self._pick(self.cursor)
        elif self._state is not None and not choosing.is_steered(self._state):
            self.action_step(0, 0)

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
        # The names of rows and columns lie outside the picture.
        width = self.outer_size.width - 6 * bool(state.board.row_names)
        scale = fit(state, state.board, width, self.outer_size.height - bool(state.board.col_names))
        self._picture = Picture(state, state.board, scale, self.cursor, self.selected)
        self.virtual_size = Size(*scale.size(state.board))
        self.refresh()

    def _faint(self, text: str) -> Strip:
        return Strip([Segment(text, self.rich_style + Style(color=FAINT))])

    def _origin(self) -> Offset:
        """Where the picture's corner is: centred if there is room, and otherwise scrolled."""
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

    def _bring_into_sight(self, cell: Cell | None) -> None:
        """Scroll as little as keeps a cell a third of the window from its edges."""
        if cell is None or self._picture is None:
            return
        x, y = self._picture.scale.corner(cell)
        width, height = self.scrollable_content_region.size
        left = min(max(self.scroll_x, x - 2 * width // 3), x - width // 3)
        top = min(max(self.scroll_y, y - 2 * height // 3), y - height // 3)
        self.scroll_to(left, top, animate=False, immediate=True)
