"""Calls the player to their move: with the bell, and in the terminal's title."""

from collections.abc import Callable, Iterable

from tictac.client import State
from tictac.terminal.notices import waits_for_viewer

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


class Attention:
    """Rings the bell, and sets the terminal's title, when the player is waited for.

    `write` sends control codes to the terminal. No player's text goes into the title.
    """

    def __init__(self, write: Callable[[str], None], ring: Callable[[], None]) -> None:
        self._write, self._ring = write, ring
        self._due: set[str] = set()
        self._title = ""

    def follow(self, states: Iterable[State], challenges: int) -> None:
        """Ring if a match has come to the player's turn, and keep the title current."""
        due = {it.match for it in states if waits_for_viewer(it)}
        if due - self._due:
            self._ring()
        self._due = due
        count = f" ({len(due)})" if len(due) > 1 else ""
        news = f"Your move{count} · " if due else "Challenge · " if challenges else ""
        if (title := f"{news}tictac") != self._title:
            self._write(f"{'' if self._title else _SAVE_TITLE}\x1b]2;{title}\x1b\\")
            self._title = title

    def restore_title(self) -> None:
        if self._title:
            self._title = ""
            self._write(f"\x1b]2;\x1b\\{_RESTORE_TITLE}")
