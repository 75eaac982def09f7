"""Draws a board whose pieces stand where its lines cross, as in go."""

from rich.segment import Segment

from tictac.drawing.colors import BLACK, WHITE, blend, color_or, contrast
from tictac.rules.view import Piece
from tictac.widgets.choosing import Cell
from tictac.widgets.painter import ALERT, LAST, BoardPainter, style_of
from tictac.widgets.text import ACCENT, TAKEN, seat_color

WOOD, LINES = "#b98d4f", "#6b4c20"
_CROSSINGS = ("┌┬┐", "├┼┤", "└┴┘")


class IntersectionPainter(BoardPainter):
    """Paints at two columns and one row for each point, or at four and two."""

    def cell_line(self, cell: Cell, within: int) -> list[Segment]:
        large = self.scale.height > 1
        ground = blend(WOOD, self.owners[cell], 0.45) if large and cell in self.owners else WOOD
        for applies, tint, share in (
            (cell in self.last and not (large and cell in self.pieces), LAST, 0.6),
            (cell in self.alerts, ALERT, 0.7),
            (cell in self.taken, TAKEN, 0.7),
            (cell in (self.cursor, self.selected), ACCENT, 0.9),
        ):
            ground = blend(WOOD, tint, share) if applies else ground
        piece = self.pieces[cell][-1] if cell in self.pieces else None
        if not large:
            return self._small(cell, piece, ground)
        if piece is not None:
            return self._large_stone(cell, piece, ground, within)
        return self._large_point(cell, ground, within)

    def _small(self, cell: Cell, piece: Piece | None, ground: str) -> list[Segment]:
        across, down = self._edges(cell)
        sign, color = _CROSSINGS[down][across], LINES
        if piece is not None:
            sign = "✕" if piece.faded else "◉" if cell in self.last else "●"
            color = self._color(piece)
        elif cell in self.owners:
            sign, color = "▪", self.owners[cell]
        elif cell in self.stars:
            sign = "╋"
        line = " " if across == 2 or piece is not None else "─"
        return [Segment(sign, style_of(color, ground)), Segment(line, style_of(LINES, ground))]

    def _large_stone(self, cell: Cell, piece: Piece, ground: str, within: int) -> list[Segment]:
        color = blend(self._color(piece), ground, 0.5 * piece.faded)
        outline, rim = ("▗▇▇▖", "▝██▘")[within], style_of(color, ground)
        if cell not in self.last and not piece.faded:
            return [Segment(outline, rim)]
        sign = ("╲\u2571", "\u2571╲") if piece.faded else ("▗▖", "▝▘")
        middle = Segment(sign[within], style_of(contrast(self._color(piece)), color))
        return [Segment(outline[0], rim), middle, Segment(outline[-1], rim)]

    def _large_point(self, cell: Cell, ground: str, within: int) -> list[Segment]:
        """The point lies between the middle characters, so an underline is the line across."""
        across, down = self._edges(cell)
        middle = "▕ " if down != (0, 2)[within] else "  "
        if cell in self.stars:
            middle = ("▗▖", "▝▘")[within]
        color = blend(ground, BLACK, 0.45)
        return [
            Segment(half, style_of(color, ground, underline=not within and across != edge))
            for half, edge in ((f" {middle[0]}", 0), (f"{middle[1]} ", 2))
        ]

    def _edges(self, cell: Cell) -> tuple[int, int]:
        """For each axis as it is drawn: 0 on the first line, 2 on the last, and otherwise 1."""
        x, y = self.turn(cell)
        return (x > 0) + (x == self.board.cols - 1), (y > 0) + (y == self.board.rows - 1)

    def _color(self, piece: Piece) -> str:
        color = color_or(piece.color, seat_color(self.state, piece.seat))
        return blend(color, BLACK if contrast(color) == WHITE else WHITE, 0.3)
