"""The moves that have been played in a match, and the list in which to step through them."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from textual.message import Message

from tictac.client import HistoryStep, State
from tictac.drawing.canvas import Canvas, Ink
from tictac.drawing.colors import BLACK, FAINT
from tictac.drawing.words import shorten
from tictac.widgets.canvas_view import CanvasView
from tictac.widgets.text import ACCENT

MOST_STEPS = 2000
"""A match that grows longer has no list of moves."""


class PastPosition(NamedTuple):
    """A state, and the move that led to it. The starting position has no move."""

    state: State
    move: str = ""


class MoveHistory:
    """The positions of one match so far.

    Steps may be added in any order and more than once, from HIS and from live states.
    """

    def __init__(self) -> None:
        self.is_whole = True
        """False once a move turns out to be secret, or there are too many."""
        self._positions: dict[int, PastPosition] = {}
        self._takebacks: dict[int, int] = {}

    def add(self, state: State, move: str = "") -> None:
        if len(self._positions) >= MOST_STEPS:
            self.is_whole = False
        elif state.phase != "waiting" and (move or state.seq not in self._positions):
            self._positions[state.seq] = PastPosition(state, move)

    def add_step(self, step: HistoryStep) -> None:
        played = step.change == "played"
        if step.state is None or (played and not step.move):
            self.is_whole = False
        elif step.to is not None:
            self.add(step.state)
            self.take_back(step.seq, step.to)
        else:
            self.add(step.state, (step.move or "") * played)

    def take_back(self, seq: int, to: int) -> None:
        self._takebacks[seq] = to

    def line(self) -> list[PastPosition]:
        """The start, and then each move that has not been taken back."""
        line: list[PastPosition] = []
        for seq, position in sorted(self._positions.items()):
            while seq in self._takebacks and line[1:] and line[-1].state.seq > self._takebacks[seq]:
                line.pop()
            if position.move or not line:
                line.append(position)
        return line if self.is_whole else []


class MoveList(CanvasView, can_focus=False):
    """Shows a line of moves, two to a row, and posts Picked when one is clicked."""

    DEFAULT_CSS = "MoveList { display: none; height: 1fr; min-height: 2; max-height: 3; }"

    @dataclass
    class Picked(Message):
        """The player wants to see the position with this index in the line."""

        index: int

    _moves: tuple[str, ...] = ()
    _current = 0

    def show(self, line: list[PastPosition], current: int) -> None:
        moves = tuple(it.move for it in line[1:])
        self.display = bool(line)
        if (moves, current) != (self._moves, self._current):
            self._moves, self._current = moves, current
            self.styles.max_height = max(1, (len(moves) + 1) // 2) + 2
            self.redraw()
            self.call_after_refresh(self._show_current)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_current)

    def draw(self, width: int, height: int) -> Canvas:
        canvas, room = Canvas(), max(4, (width - 7) // 2)
        for at, move in enumerate(self._moves):
            row, column = divmod(at, 2)
            canvas.put(0, row, f"{row + 1:>3}.", Ink(FAINT))
            ink = Ink(BLACK, ACCENT, True) if at + 1 == self._current else Ink()
            canvas.put(5 + column * room, row, f" {shorten(move, room - 2)} ", ink, (str(at + 1),))
        return canvas

    def is_clickable(self, id: str) -> bool:
        return True

    def choose(self, id: str) -> None:
        self.post_message(self.Picked(int(id)))

    def _show_current(self) -> None:
        row = (self._current - 1) // 2
        self.scroll_to(y=max(0, row - self.size.height // 2), animate=False, force=True)


def index_at(line: list[PastPosition], seq: int | None) -> int:
    """Where in the line the position with this `seq` is. None, or one taken back, is the last."""
    last = len(line) - 1
    return last if seq is None else min(last, bisect_left(line, seq, key=lambda it: it.state.seq))
