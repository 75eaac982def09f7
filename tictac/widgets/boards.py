"""The widgets for a view's `boards`: a map, and the container that lays out maps and grids."""

import math

from msgspec.structs import replace
from textual.containers import Container

from tictac.client import State
from tictac.drawing.canvas import Canvas
from tictac.drawing.maps import draw_map
from tictac.drawing.seats import Seating
from tictac.rules.maps import Map
from tictac.rules.view import Grid
from tictac.widgets.board import BoardView
from tictac.widgets.canvas_view import MovesOnCanvas
from tictac.widgets.players import MAX_LEGEND
from tictac.widgets.text import plain, seat_color


class MapView(MovesOnCanvas):
    """Shows a map, and posts MoveChosen when the player picks a place, a link or a marker."""

    CENTRED = True

    _shown: tuple[Map, Seating] | None = None
    _drawn: tuple[object, Canvas] = None, Canvas()

    def show(self, state: State, map: Map) -> None:
        colors = {seat: seat_color(state, seat) for seat in range(state.capacity)}
        self._shown = map, Seating(state.names, colors)
        places = {it.id for it in map.places} | {it.id for it in map.links if it.id}
        markers = {it.id for it in map.markers}
        moves = [(it.place, it) for it in state.actions if it.place in places]
        moves += [(it.piece, it) for it in state.actions if it.piece in markers and not it.place]
        own = [it.at for it in map.markers if it.seat is not None and it.seat == state.seat]
        if len(own) == 1 and not self.actions:
            self.cursor = own[0]
        self.offer_moves(moves)

    def draw(self, width: int, height: int) -> Canvas:
        if self._shown is not None and self._drawn[0] != (key := (self._shown, width, height)):
            canvas = draw_map(*self._shown, width, height)
            if canvas.height > height:  # The scrollbar takes a column.
                canvas = draw_map(*self._shown, width - 1, height)
            self._drawn = key, canvas
        return self._drawn[1]


class BoardsView(Container):
    """Shows a state's `boards` side by side or one above the other, whichever suits them."""

    DEFAULT_CSS = """
    BoardsView {
        layout: grid; grid-gutter: 0 1;
        BoardView, MapView {
            width: 1fr; height: 1fr; border-top: solid $foreground 15%;
            border-title-color: $foreground 70%; border-title-align: center;
        }
        BoardView:focus, MapView:focus { border-title-color: $accent; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.views: list[BoardView | MapView] = []
        self._boards: list[Grid | Map] = []

    def show(self, state: State) -> None:
        if list(map(type, state.boards)) != list(map(type, self._boards)):
            self.remove_children()
            self.views = [BoardView() if isinstance(it, Grid) else MapView() for it in state.boards]
            self.mount_all(self.views)
        self._boards = state.boards
        for view, board in zip(self.views, state.boards, strict=True):
            view.border_title = plain(" · ".join([board.name, *_legend(board)]))
            if isinstance(view, MapView) and isinstance(board, Map):
                view.show(state, board)
            elif isinstance(view, BoardView) and isinstance(board, Grid):
                view.show(on_grid(state, board))
        self._arrange_boards()

    def on_resize(self) -> None:
        self._arrange_boards()

    def _arrange_boards(self) -> None:
        if not self._boards:
            return
        width, height = map(max, zip(*map(_least_size, self._boards), strict=True))
        count = len(self._boards)

        def room(cols: int) -> float:
            rows = math.ceil(count / cols)
            return float(min(self.size.width / cols / width, self.size.height / rows / height))

        self.styles.grid_size_columns = max(range(count, 0, -1), key=room)


def on_grid(state: State, grid: Grid) -> State:
    """The state as if this grid were its only board."""
    pieces = {piece.id: piece for piece in grid.pieces}
    actions = [it for it in state.actions if it.board == grid.name]
    marks = [] if grid.name else state.marks
    return replace(state, board=grid.board, pieces=pieces, actions=actions, marks=marks)


def _legend(board: Grid | Map) -> list[str]:
    """What the players' markers mean. The list of players explains those of a replaced board."""
    if isinstance(board, Grid) or board.replaces_board:
        return []
    owned = (it for it in board.markers if it.label and it.seat is not None)
    return list(dict.fromkeys(f"{it.glyph} {it.label}" for it in owned))[:MAX_LEGEND]


def _least_size(board: Grid | Map) -> tuple[int, int]:
    """About the columns and rows that a board needs to be read."""
    if isinstance(board, Grid):
        return 2 * board.board.cols + 4, board.board.rows + 2
    side = math.isqrt(len(board.places)) + 1
    return 5 * side, 2 * side
