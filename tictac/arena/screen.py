"""What the organiser sees: who has connected, how far the contest is, and the table."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Console, Group
from rich.control import Control
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from tictac.arena.hall import Hall
from tictac.arena.standings import Standing

HEADINGS = ("Points", "Won", "Drawn", "Lost", "Forfeits", "Rating")


class Screen:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)

    def say(self, text: str = "") -> None:
        self._console.print(text, soft_wrap=True)

    async def gather(self, hall: Hall, least: int, expected: int | None) -> None:
        """Show who is there, until Enter is pressed or those expected have come."""
        entered = _enter_presses()
        named: list[str] = []
        until = f"Starting at {expected}, or on Enter." if expected else "Press Enter to start."
        with Live(console=self._console, transient=True, auto_refresh=False) as live:
            while True:
                names = [entrant.name for entrant in hall.present]
                if pressed := entered.is_set():
                    entered.clear()
                    self._undo_echo()
                if len(names) >= least and (pressed or (expected and len(names) >= expected)):
                    return
                hint = until if len(names) >= least else f"It takes {least} to start."
                live.update(Group(Columns(names), f"{len(names)} connected. {hint}"), refresh=True)
                if names != named and not self._console.is_terminal:
                    self.say(f"Connected: {', '.join(names) or 'nobody'}")
                named = names
                await asyncio.sleep(0.2)

    def _undo_echo(self) -> None:
        """Enter has moved the cursor down a line, behind the live display's back."""
        if self._console.is_terminal:
            self._console.file.write(str(Control.move(y=-1)))

    @contextlib.contextmanager
    def progress(self, total: int) -> Iterator[Callable[[int, str], None]]:
        """Gives a function that shows how many matches are done, and a remark."""
        remark = TextColumn("{task.description}", markup=False)
        columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), remark)
        hidden = not self._console.is_terminal
        with Progress(*columns, console=self._console, transient=True, disable=hidden) as bar:
            task = bar.add_task("", total=total)
            yield lambda done, text: bar.update(task, completed=done, description=text)

    def table(self, rows: Sequence[Standing]) -> None:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        table.add_column("#", justify="right")
        table.add_column("Bot", overflow="fold")
        for heading in HEADINGS:
            table.add_column(heading, justify="right", no_wrap=True)
        for row in rows:
            counts = map(str, (row.won, row.drawn, row.lost, row.forfeits))
            rating = f"{row.rating:.1f} ± {row.sigma:.1f}"
            table.add_row(str(row.rank), row.bot, f"{row.points:g}", *counts, rating)
        self._console.print(table)


def _enter_presses() -> threading.Event:
    pressed = threading.Event()

    def read() -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                pressed.set()

    if sys.stdin.isatty():
        threading.Thread(target=read, daemon=True).start()
    return pressed
