"""Chess pieces for the terminal: a symbol in a small square, and a figure in a large one."""

from functools import lru_cache

from tictac.rules.view import Piece

SYMBOLS = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟"}
"""Both sides use the solid symbols, in their own colour: the outlined ones are too faint."""

_TWO_LINES = {
    "king": ("  ╋  ", " ▜█▛ "),
    "queen": ("▝▄█▄▘", " ▟█▙ "),
    "rook": (" ▖▄▗ ", " ███ "),
    "bishop": ("  ▲  ", " ▗█▖ "),
    "knight": (" ▄▇▖ ", " ▗█▙ "),
    "pawn": ("  ▄  ", " ▝▀▘ "),
}
# Each larger figure is drawn in half blocks, so two rows here make one line of text.
_SMALL = """
...#... #..#..# ....... ....... ...#... .......
..###.. .#.#.#. .#.#.#. ...#... ..###.. .......
...#... .#####. .#####. ..#.#.. .#####. ...#...
.#####. ..###.. ..###.. ..###.. ...###. ..###..
.#####. .#####. .#####. .#####. ..####. ..###..
....... ....... ....... ....... ....... .......
"""
_LARGE = """
....#.... ......... ......... ......... ......... .........
...###... #..#.#..# ......... ....#.... ....#.#.. .........
....#.... #..#.#..# .##.#.##. ...##.... ...####.. .........
.##.#.##. .#.###.#. .#######. ..##.##.. ..#.####. ...###...
######### .#######. ..#####.. ..#####.. .#######. ...###...
######### ..#####.. ..#####.. ...###... .##.####. ....#....
.#######. ..#####.. ..#####.. ....#.... ...#####. ...###...
..#####.. ...###... ..#####.. ...###... ..######. ...###...
.#######. .#######. .#######. .#######. .#######. ..#####..
......... ......... ......... ......... ......... .........
"""
_FIGURES = {3: _SMALL, 5: _LARGE}
_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def kind_of(piece: Piece) -> str:
    """The key of SYMBOLS for a piece labelled such as `white knight`, and otherwise ""."""
    side, _, kind = piece.label.lower().partition(" ")
    return kind if side in ("white", "black") and kind in SYMBOLS else ""


def is_white(piece: Piece) -> bool:
    return piece.label.lower().startswith("white")


@lru_cache(maxsize=64)
def figure(kind: str, height: int) -> tuple[str, ...]:
    """The lines of a piece in a square of this height."""
    if height == 2:
        return _TWO_LINES[kind]
    if height not in _FIGURES:
        return tuple(SYMBOLS[kind] * (line == (height - 1) // 2) for line in range(height))
    rows = [it.split()[list(SYMBOLS).index(kind)] for it in _FIGURES[height].strip().splitlines()]
    return tuple(
        "".join(_BLOCKS[above + below] for above, below in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    )
