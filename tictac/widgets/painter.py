"""Draws a board as lines of styled text, as large as the space allows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from tictac.client import State
from tictac.drawing.colors import BLACK, FAINT, GROUND, WHITE, blend, color_or, contrast, legible
from tictac.drawing.grids import cell_name, piece_text, stacks, tile_text
from tictac.protocol.text import escape
from tictac.rules.view import Board, Piece, Tile
from tictac.widgets import chessmen, choosing
from tictac.widgets.choosing import Cell
from tictac.widgets.pointing import is_taken
from tictac.widgets.text import ACCENT, TAKEN, TARGET, seat_color

LIGHT, DARK = "#4b5058", "#33373e"
LIGHT_WOOD, DARK_WOOD = "#b8946a", "#8a633f"
"""The squares under chess pieces. Both are middle tones, on which white and black stand out."""
CHESS_TINTS = ("#3f9a55", "#c9a400")
"""For a square that a piece can move to, and for the one under the cursor."""
LAST, ALERT = "#38bdf8", "#ef4444"
MAX_GLYPH = 4

_SIZES = ((11, 5), (7, 3), (5, 2), (3, 1), (2, 1), (1, 1))
_TERRAIN_SIZES = ((2, 1), (1, 1))
_NAMED_TERRAIN_SIZES = ((6, 3), (4, 2), (3, 1), (2, 1), (1, 1))
_LARGE_GLYPHS = {"X": ("▀▄ ▄▀", "  █  ", "▄▀ ▀▄"), "O": ("▄▀▀▀▄", "█   █", "▀▄▄▄▀")}


@dataclass(frozen=True)
class Scale:
    """The size of a cell in characters. `rule` is the width of the line between cells: 0 or 1."""

    width: int
    height: int
    rule: int

    def size(self, board: Board) -> tuple[int, int]:
        across, down = self.corner((board.cols, board.rows))
        return across - self.rule, down - self.rule

    def corner(self, cell: Cell) -> tuple[int, int]:
        return cell[0] * (self.width + self.rule), cell[1] * (self.height + self.rule)

    def cell_at(self, x: int, y: int) -> Cell:
        return x // (self.width + self.rule), y // (self.height + self.rule)


def fit(state: State, board: Board, width: int, height: int) -> Scale:
    """The largest scale at which the board fits. If none does, a compact one to scroll through."""
    if board.intersections:
        large = Scale(4, 2, 0)
        across, down = large.size(board)
        return large if across <= width and down <= height else Scale(2, 1, 0)
    glyphs = [*map(piece_text, state.pieces.values()), *map(tile_text, board.tiles.values())]
    least = min(MAX_GLYPH, max(map(cell_len, glyphs), default=1))
    # Terrain is a landscape, unless its cells have names: then players pick single ones.
    named = board.col_names or board.first_number is not None
    sizes = _SIZES if not board.terrain else _NAMED_TERRAIN_SIZES if named else _TERRAIN_SIZES
    scales = [
        Scale(max(across, least), down, rule)
        for rule in ((1, 0) if board.style == "lines" and not board.terrain else (0,))
        for across, down in sizes
        if across > 2 or not rule
    ]
    narrow = [scale for scale in scales if scale.size(board)[0] <= width] or scales[-1:]
    flat = next((scale for scale in narrow if scale.height == 1 and not scale.rule), narrow[-1])
    return next((scale for scale in narrow if scale.size(board)[1] <= height), flat)


@dataclass(eq=False)
class BoardPainter:
    """Draws a board one line at a time, so that a large map costs only its visible part."""

    state: State
    board: Board
    scale: Scale
    cursor: Cell | None
    selected: Cell | None
    turned: bool
    changed: Collection[Cell]
    """What counts as the last move if the state marks none."""

    def __post_init__(self) -> None:
        state = self.state
        self.pieces = stacks(self.board, state.pieces.values())
        self.taken = {choosing.cell(it.to) for it in state.actions if is_taken(it)}
        self.stars = set(map(choosing.cell, self.board.stars))
        self.last = {choosing.cell(it.pos) for it in state.marks if it.kind == "last"}
        self.last = self.last or set(self.changed)
        self.alerts = {choosing.cell(it.pos) for it in state.marks if it.kind == "alert"}
        owned = (it for it in state.marks if it.kind == "owned")
        self.owners = {choosing.cell(it.pos): color_or(it.color, FAINT) for it in owned}
        self._is_chess = choosing.is_chess(state)
        self._marked: set[Cell] = set()
        if not choosing.moves_by_arrows(state):
            self._marked.update(choosing.targets(state, self.selected))
            self._marked.update(() if self.selected or self._is_chess else choosing.origins(state))

    def turn(self, cell: Cell) -> Cell:
        """Where a cell is drawn, and likewise which cell is drawn at a place."""
        x, y = cell
        return (self.board.cols - 1 - x, self.board.rows - 1 - y) if self.turned else cell

    def line(self, y: int, left: int, right: int) -> list[Segment]:
        """Line `y` of the drawing, from column `left` of the board up to column `right`."""
        scale, last = self.scale, self.board.cols - 1
        row, within = divmod(y, scale.height + scale.rule)
        segments = []
        for col in range(left, min(right, last + 1)):
            if within == scale.height:
                segments.append(Segment("─" * scale.width, style_of(FAINT, GROUND)))
            else:
                segments += self.cell_line(self.turn((col, row)), within)
            if scale.rule and col < last:
                rule = "┼" if within == scale.height else "│"
                segments.append(Segment(rule, style_of(FAINT, GROUND)))
        return segments

    def col_names(self) -> str:
        """The line of column names that goes below the board."""
        names = self.board.col_names[:: -1 if self.turned else 1]
        return (" " * self.scale.rule).join(_centred(escape(it), self.scale.width) for it in names)

    def row_name(self, y: int) -> str:
        """The row name that goes to the left of line `y`, or "" if that line has none."""
        row, within = divmod(y, self.scale.height + self.scale.rule)
        _, row = self.turn((0, row))
        named = within == (self.scale.height - 1) // 2 and row < len(self.board.row_names)
        return escape(self.board.row_names[row]) if named else ""

    def cell_line(self, cell: Cell, within: int) -> list[Segment]:
        """Line number `within` of one cell."""
        stacked, tile = self.pieces.get(cell), self._tile(cell)
        ground = self._ground(cell, tile)
        middle = within == (self.scale.height - 1) // 2
        if stacked:
            text, style = self._piece(cell, stacked, ground, within)
        elif tile is not None and tile_text(tile).strip():
            color = blend(ground, contrast(ground), 0.8 if tile.label else 0.3)
            text, style = tile_text(tile) * middle, style_of(color, ground)
        else:
            color = legible(TARGET, ground) if cell in self._marked else FAINT
            text, style = self._hint(cell) * middle, style_of(color, ground)
        text = _centred(escape(text), self.scale.width)
        if cell == self.cursor and middle and self.scale.width > 2 and text[0] == text[-1] == " ":
            text = f"[{text[1:-1]}]"
        return [Segment(text, style)]

    def _piece(
        self, cell: Cell, stacked: list[Piece], ground: str, within: int
    ) -> tuple[str, Style]:
        """One line of the top piece of a cell. Those under it follow its glyph if there is room."""
        piece = stacked[-1]
        if self._is_chess and (kind := chessmen.kind_of(piece)):
            color = WHITE if chessmen.is_white(piece) else BLACK
            return chessmen.figure(kind, self.scale.height)[within], style_of(color, ground)
        color = color_or(piece.color, seat_color(self.state, piece.seat))
        text = piece_text(piece)
        if below := "".join(piece_text(it) for it in reversed(stacked[:-1]) if not it.span):
            fitting = (it for it in (text + below, text + "…") if cell_len(it) <= self.scale.width)
            text = next(fitting, text)
        line = text * (within == (self.scale.height - 1) // 2)
        if piece.shape == "disc" and not piece.faded and cell not in self.taken:
            fill = blend(color, WHITE, 0.35) if cell == self.cursor else color
            if cell in self.last and within == (self.scale.height - 1) // 2:
                line = f"({line})" if cell_len(line) + 2 <= self.scale.width else line
            return line, style_of(
                contrast(fill), fill, True, underline=bool(line) and cell in self._marked
            )
        if piece.span and cell not in self.taken:
            ground = blend(ground, color, 0.4)
        style = style_of(legible(color, ground), ground, bold=not piece.faded)
        if self.scale.height == 5 and text in _LARGE_GLYPHS:
            return ("", *_LARGE_GLYPHS[text], "")[within], style
        return line, style

    def _hint(self, cell: Cell) -> str:
        """What an empty cell shows: its number if there is room, or a dot."""
        board = self.board
        if board.first_number is not None and self.scale.width > 2:
            number = cell_name(board, *cell)
            if len(number) < self.scale.width:
                return number
        if cell in self._marked:
            return "•"
        return "·" if board.style == "lines" and not self.scale.rule else ""

    def _tile(self, cell: Cell) -> Tile | None:
        x, y = cell
        terrain = self.board.terrain
        if y >= len(terrain) or x >= len(terrain[y]):
            return None
        return self.board.tiles.get(terrain[y][x]) or Tile(terrain[y][x])

    def _ground(self, cell: Cell, tile: Tile | None) -> str:
        ground = GROUND
        if self.board.style == "checkered":
            ground = ((LIGHT_WOOD, DARK_WOOD) if self._is_chess else (LIGHT, DARK))[sum(cell) % 2]
        if tile is not None:
            ground = color_or(tile.color, ground)
        if tile is not None and self.board.style == "lines" and self.scale.width > 2:
            ground = blend(ground, BLACK, 0.07 * (sum(cell) % 2))  # Terrain has no grid lines.
        if cell in self.owners:
            ground = blend(ground, self.owners[cell], 0.3)
        if cell in self.alerts:
            ground = blend(ground, ALERT, 0.7)
        elif cell in self.last:
            ground = blend(ground, LAST, 0.4 if self._is_chess else 0.25)
        if cell in self.taken:
            ground = TAKEN
        light = contrast(ground) == BLACK  # A tint must be stronger to show on a light colour.
        if self._is_chess and cell in (self.cursor, self.selected, *self._marked):
            return blend(ground, CHESS_TINTS[cell in (self.cursor, self.selected)], 0.55)
        if cell in (self.cursor, self.selected):
            return blend(ground, ACCENT, 0.9 if light else 0.3)
        return blend(ground, TARGET, 0.4 if light else 0.16) if cell in self._marked else ground


def _centred(text: str, width: int) -> str:
    return set_cell_size(" " * ((width - cell_len(text)) // 2) + text, width)


@lru_cache(maxsize=1024)
def style_of(color: str, ground: str, bold: bool = False, underline: bool = False) -> Style:
    return Style(color=color, bgcolor=ground, bold=bold, underline=underline)
