"""Tic-tac-toe. A state is the nine cells, row by row: `X`, `O` or `.`."""

from collections.abc import Sequence
from functools import cache

from tictac import (
    Achievement,
    Action,
    Board,
    Chance,
    Game,
    Outcome,
    Piece,
    Pos,
    Refusal,
    Seat,
    Setup,
    View,
)

MARKS = "XO"
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
BOARD = Board(cols=3, rows=3, first_number=1)
PLACES = tuple(Pos(cell % 3, cell // 3) for cell in range(9))
PIECES = {
    (cell, mark): Piece(f"{mark}{cell + 1}", PLACES[cell], mark, seat)
    for cell in range(9)
    for seat, mark in enumerate(MARKS)
}
ACTIONS = tuple(Action(str(n), to=at, keys=(str(n),)) for n, at in enumerate(PLACES, 1))
SPELLINGS = {
    spelling: cell
    for cell, place in enumerate(PLACES)
    for spelling in (f"{cell + 1}", f"{place.y + 1} {place.x + 1}")
}
NOT_A_CELL = Refusal("A move is a cell from 1 to 9, or a row and a column from 1 to 3.")


class TicTacToe(Game[str, int]):
    """Three in a row wins. The creator is X and starts."""

    name = "tictactoe"
    title = "Tic-tac-toe"
    help = "Get three in a row. A move is a cell from 1 to 9, row by row, or a row and a column."
    open_information = True

    def setup(self, setup: Setup) -> str:
        return "." * 9

    def turn(self, state: str) -> tuple[Seat]:
        return (0,) if state.count(".") % 2 else (1,)

    def parse(self, text: str) -> int | Refusal:
        return SPELLINGS.get(text, NOT_A_CELL)

    def position(self, move: int) -> Pos:
        return PLACES[move]

    def evaluate(self, state: str, seat: Seat, move: int) -> str | Refusal:
        if state[move] != ".":
            return Refusal(f"Cell {move + 1} is taken.")
        return _marked(state, move, seat)

    def legal_moves(self, state: str, seat: Seat) -> list[Action]:
        return [ACTIONS[cell] for cell, mark in enumerate(state) if mark == "."]

    def outcome(self, state: str) -> Outcome | None:
        if lines := full_lines(state):
            return Outcome(winners=(MARKS.index(state[lines[0][0]]),))
        return None if "." in state else Outcome()

    def view(self, state: str, seat: Seat | None) -> View:
        return _view(state)

    def achievements(self, state: str) -> list[Achievement]:
        lines = full_lines(state)
        if not lines:
            return []
        mark = state[lines[0][0]]
        feats = (
            (state.count(mark) == 3, "Hat trick", "Win with your first three marks."),
            (mark == "O", "Underdog", "Win although you moved second."),
            (len(lines) > 1, "Crossfire", "Complete two lines with one mark."),
            (state[4] != mark, "Outsider", "Win without the centre."),
        )
        return [Achievement(MARKS.index(mark), *words) for earned, *words in feats if earned]

    def suggest(
        self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance
    ) -> Action | None:
        cells = view.status["board"].replace("/", "")
        return max(
            chance.shuffled(actions),
            key=lambda action: -_minimax(_marked(cells, int(action.move) - 1, seat), 1 - seat),
        )


def _marked(cells: str, cell: int, seat: Seat) -> str:
    return cells[:cell] + MARKS[seat] + cells[cell + 1 :]


# The game has 5,478 positions, which bounds these caches.
@cache
def _minimax(cells: str, seat: Seat) -> int:
    """The value of a position to the seat that is to move, under perfect play.

    It is positive for a win, negative for a loss and 0 for a draw. A sooner end counts for more.
    """
    free = [cell for cell, mark in enumerate(cells) if mark == "."]
    if full_lines(cells):
        return -1 - len(free)
    return max((-_minimax(_marked(cells, cell, seat), 1 - seat) for cell in free), default=0)


@cache
def full_lines(cells: str) -> tuple[tuple[int, int, int], ...]:
    """The lines whose three cells have the same player's mark."""
    return tuple((a, b, c) for a, b, c in LINES if cells[a] == cells[b] == cells[c] != ".")


@cache
def _view(cells: str) -> View:
    return View(
        status={"board": f"{cells[:3]}/{cells[3:6]}/{cells[6:]}"},
        board=BOARD,
        pieces=tuple(PIECES[cell, mark] for cell, mark in enumerate(cells) if mark != "."),
    )
