"""The board: 64 squares, numbered 8 * row + column, and the moves from each square."""

from tictac import Pos

SIDE = 8
SQUARES = range(SIDE * SIDE)
PLACES = tuple(Pos(square % SIDE, square // SIDE) for square in SQUARES)


def square_at(place: Pos) -> int:
    return SIDE * place.y + place.x


def _in_line(a: Pos, b: Pos) -> bool:
    return a.x == b.x or a.y == b.y


def _on_diagonal(a: Pos, b: Pos) -> bool:
    return abs(a.x - b.x) == abs(a.y - b.y)


# For each square, the squares that one move can reach. Pieces don't block each other, so these
# never change. Staying put is legal, so each square can reach itself.
ROOK_MOVES = tuple(tuple(to for to in SQUARES if _in_line(at, PLACES[to])) for at in PLACES)
QUEEN_MOVES = tuple(
    tuple(to for to in SQUARES if _in_line(at, PLACES[to]) or _on_diagonal(at, PLACES[to]))
    for at in PLACES
)
