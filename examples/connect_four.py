"""Serve it with: tictac node --game connect_four.py"""

from collections.abc import Iterator
from dataclasses import dataclass

from tictac import Action, Board, Game, Outcome, Piece, Pos, Seat, Setup, View

COLS, ROWS = 7, 6
BOARD = Board(COLS, ROWS, col_names=list("1234567"))
COLORS = ("#ef4444", "#facc15")


@dataclass(frozen=True)
class State:
    discs: tuple[Pos, ...] = ()  # In the order played, so seat 0 has the even ones.


def landing(state: State, x: int) -> Pos:
    return Pos(x, ROWS - 1 - sum(disc.x == x for disc in state.discs))


class ConnectFour(Game[State, str]):
    """Drop discs to get four in a line. A move is a column from 1 to 7."""

    name = "connect4"
    title = "Connect Four"
    open_information = True

    def setup(self, setup: Setup) -> State:
        return State()

    def turn(self, state: State) -> list[Seat]:
        return [len(state.discs) % 2]

    def legal_moves(self, state: State, seat: Seat) -> Iterator[Action]:
        for x, key in enumerate(BOARD.col_names):
            if (cell := landing(state, x)).y >= 0:
                yield Action(key, to=cell, keys=[key])

    def play(self, state: State, seat: Seat, move: str) -> State:
        return State((*state.discs, landing(state, int(move) - 1)))

    def outcome(self, state: State) -> Outcome | None:
        mover = (len(state.discs) - 1) % 2
        own = {(disc.x, disc.y) for disc in state.discs[mover::2]}
        for x, y in own:
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
                if own >= {(x + n * dx, y + n * dy) for n in (1, 2, 3)}:
                    return Outcome(winners=[mover])
        return Outcome() if len(state.discs) == COLS * ROWS else None

    def view(self, state: State, seat: Seat | None) -> View:
        pieces = [
            Piece(str(n), cell, "XO"[n % 2], seat=n % 2, color=COLORS[n % 2], shape="disc")
            for n, cell in enumerate(state.discs)
        ]
        played = "".join(str(disc.x + 1) for disc in state.discs)
        return View({"played": played}, BOARD, pieces)
