"""A board as lines of styled text, as large as the space allows."""

from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.color import Color

from tictac.client import State
from tictac.protocol.text import escape
from tictac.rules.view import Board, Piece, Tile
from tictac.widgets import choosing
from tictac.widgets.choosing import Cell
from tictac.widgets.words import ACCENT, NEUTRAL, color_or, seat_color

GROUND, LIGHT, DARK = "#1c1c21", "#4b5058", "#33373e"
FAINT, TARGET = "#8b8f98", "#4ade80"
MAX_GLYPH = 4

_SIZES = ((11, 5), (7, 3), (5, 2), (3, 1), (2, 1), (1, 1))
_TERRAIN_SIZES = ((2, 1), (1, 1))
_LARGE_GLYPHS = {"X": ("▀▄ ▄▀", "  █  ", "▄▀ ▀▄"), "O": ("▄▀▀▀▄", "█   █", "▀▄▄▄▀")}


@dataclass(frozen=True)
class Scale:
    """A cell's size in characters, and the width of the line between cells: 0 or 1."""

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
    """The largest scale at which the board fits. If none does, it will have to scroll."""
    glyphs = [it.glyph for it in state.pieces.values()] + [it.glyph for it in board.tiles.values()]
    least = min(MAX_GLYPH, max(map(cell_len, glyphs), default=1))
    scales = [
        Scale(max(across, least), down, rule)
        for rule in ((1, 0) if board.style == "lines" else (0,))
        for across, down in (_TERRAIN_SIZES if board.terrain else _SIZES)
        if across > 2 or not rule
    ]
    narrow = [scale for scale in scales if scale.size(board)[0] <= width] or scales[-1:]
    flat = next((scale for scale in narrow if scale.height == 1 and not scale.rule), narrow[-1])
    return next((scale for scale in narrow if scale.size(board)[1] <= height), flat)


class Picture:
    """Draws a line at a time, so a large map costs only what is in sight."""

    def __init__(
        self, state: State, board: Board, scale: Scale, cursor: Cell | None, selected: Cell | None
    ) -> None:
        self.board, self.scale = board, scale
        self._state, self._cursor, self._selected = state, cursor, selected
        self._pieces = {(it.pos.x, it.pos.y): it for it in state.pieces.values()}
        self._marked: set[Cell] = set()
        if not choosing.is_steered(state):
            self._marked.update(choosing.targets(state, selected))
            self._marked.update(() if selected else choosing.origins(state))

    def line(self, y: int, left: int, right: int) -> list[Segment]:
        """Line `y` of the picture, from column `left` of the board up to column `right`."""
        scale, last = self.scale, self.board.cols - 1
        row, within = divmod(y, scale.height + scale.rule)
        segments = []
        for col in range(left, min(right, last + 1)):
            if within == scale.height:
                segments.append(Segment("─" * scale.width, _style(FAINT, GROUND)))
            else:
                segments.append(self._slice((col, row), within))
            if scale.rule and col < last:
                rule = "┼" if within == scale.height else "│"
                segments.append(Segment(rule, _style(FAINT, GROUND)))
        return segments

    def col_names(self) -> str:
        """The line to go below the picture."""
        names = (_centred(escape(name), self.scale.width) for name in self.board.col_names)
        return (" " * self.scale.rule).join(names)

    def row_name(self, y: int) -> str:
        """What goes to the left of line `y`."""
        row, within = divmod(y, self.scale.height + self.scale.rule)
        named = within == (self.scale.height - 1) // 2 and row < len(self.board.row_names)
        return escape(self.board.row_names[row]) if named else ""

    def _slice(self, cell: Cell, within: int) -> Segment:
        piece, tile = self._pieces.get(cell), self._tile(cell)
        ground = self._ground(cell, tile)
        middle = within == (self.scale.height - 1) // 2
        if piece is not None:
            text, style = self._piece(piece, ground, within, middle)
        elif tile is not None and tile.glyph.strip():
            text, style = tile.glyph * middle, _style(_blend(ground, "#ffffff", 0.3), ground)
        else:
            ink = TARGET if cell in self._marked else FAINT
            text, style = self._hint(cell) * middle, _style(ink, ground)
        text = _centred(escape(text), self.scale.width)
        if cell == self._cursor and middle and self.scale.width > 2 and text[0] == text[-1] == " ":
            text = f"[{text[1:-1]}]"
        return Segment(text, style)

    def _piece(self, piece: Piece, ground: str, within: int, middle: bool) -> tuple[str, Style]:
        ink = color_or(piece.color, seat_color(self._state, piece.seat))
        if piece.shape == "disc" and not piece.faded:
            fill = _blend(ink, "#ffffff", 0.35) if self._cursor == choosing.cell(piece.pos) else ink
            return piece.glyph * middle, _style(_contrast(fill), fill, bold=True)
        style = _style(_legible(ink, ground), ground, bold=not piece.faded)
        if self.scale.height == 5 and piece.glyph in _LARGE_GLYPHS:
            return ("", *_LARGE_GLYPHS[piece.glyph], "")[within], style
        return piece.glyph * middle, style

    def _hint(self, cell: Cell) -> str:
        """What an empty cell shows: its number if there is room, or a dot."""
        board = self.board
        if board.first_number is not None and self.scale.width > 2:
            number = str(board.first_number + cell[1] * board.cols + cell[0])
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
            ground = DARK if sum(cell) % 2 else LIGHT
        if tile is not None:
            ground = color_or(tile.color, ground)
        if cell in (self._cursor, self._selected):
            return _blend(ground, ACCENT, 0.3)
        return _blend(ground, TARGET, 0.16) if cell in self._marked else ground


def _centred(text: str, width: int) -> str:
    return set_cell_size(" " * ((width - cell_len(text)) // 2) + text, width)


@lru_cache(maxsize=1024)
def _style(ink: str, ground: str, bold: bool = False) -> Style:
    return Style(color=ink, bgcolor=ground, bold=bold)


@lru_cache(maxsize=1024)
def _blend(color: str, toward: str, share: float) -> str:
    return Color.parse(color).blend(Color.parse(toward), share).hex6


def _contrast(fill: str) -> str:
    return "#000000" if Color.parse(fill).brightness > 0.5 else "#ffffff"


def _legible(ink: str, ground: str) -> str:
    """A game's colours may be meant for another background, as black pieces are."""
    if abs(Color.parse(ink).brightness - Color.parse(ground).brightness) >= 0.25:
        return ink
    return _blend(ink, NEUTRAL if Color.parse(ground).brightness < 0.5 else "#000000", 0.5)
