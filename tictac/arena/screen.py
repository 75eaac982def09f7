"""What the organiser gets: who has connected, how far the contest is, the table and the files."""

import contextlib
import os
import sys
import threading
from pathlib import Path

from msgspec import json
from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table

from tictac.arena import report
from tictac.arena.plan import Plan
from tictac.client import Tournament
from tictac.entrant.player import with_code
from tictac.protocol.text import escape
from tictac.system.process import command_line

HEADINGS = ("Points", "Won", "Drawn", "Lost", "Forfeits", "Rating")
LISTED = 20
"""The matches are listed under the standings if there are at most this many."""


class Screen:
    """Only a terminal shows the `status`. `site` is the server's address, for other people."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan, self._folder, self.site = plan, folder, ""
        self._console = Console(markup=False, highlight=False, emoji=False)
        self.status = Live("", console=self._console, transient=True)
        self._said: set[object] = set()
        self._entered = threading.Event()
        if plan.remote and sys.stdin.isatty():
            threading.Thread(target=self._watch_for_enter, daemon=True).start()

    def say(self, text: str, subject: object = None) -> None:
        """Print a line, unless it has been printed, or another about the same `subject`."""
        if (subject or text) not in self._said:
            self._said.add(subject or text)
            self._console.print(text, soft_wrap=True)

    def is_time_to_start(self, contest: Tournament, names: list[str], least: int) -> bool:
        """Show how to enter, and who has. With `least`, it is time on Enter or at `--expect`."""
        plan, pressed = self._plan, self._entered.is_set()
        self._entered.clear()
        flags = plan.bot_flags.format(contest.id)
        self.say(f"To enter:  tictac bot FILE {self.site} --name YOURNAME{flags}")
        self.say("Bots need the same release of tictac as this arena.")
        if not plan.server and plan.bind == "127.0.0.1":
            self.say("Only this machine can connect. To let others in, add --bind 0.0.0.0.")
        self._say_page(contest)
        if names and not self._console.is_terminal:
            self.say(f"Connected: {', '.join(names)}")
        when = f"Starting at {plan.expect}, or on Enter" if plan.expect else "Press Enter to start"
        hint = when if len(names) >= least else f"It takes {least} to start"
        self.status.update(f"{'  '.join(names)}\n{len(names)} connected. {hint}.")
        return len(names) >= least and (pressed or len(names) >= (plan.expect or sys.maxsize))

    def show_progress(self, it: Tournament, results: list[report.Result]) -> None:
        size = f"{it.total} matches" if it.format == "roundrobin" else it.format
        if it.total:
            terms = f"{self._plan.options['clock']:g} s a move, --seed {self._plan.seed}"
            self.say(f"{it.game}: {it.entrants} bots, {size}, {terms}", "start")
            self._say_page(it)
        for name, why in (forfeit for result in results for forfeit in result.forfeits.items()):
            self.say(escape(f"Forfeit: {name} {why}"), (name, why[:12]))
        away = ", ".join(row.name for row in it.standings if row.status == "away")
        count = f"{it.decided}/{it.total} {away and f'Away: {away}'}"
        self.status.update(Group(count, ProgressBar(it.total, it.decided, 40)))

    def report(self, contest: Tournament, played: report.ContestResults) -> None:
        plan, folder, results, rows = self._plan, self._folder, played.all(), played.table(contest)
        self.status.stop()
        numbers = (Column(it, justify="right", no_wrap=True) for it in HEADINGS)
        columns = Column("#", justify="right"), Column("Bot", overflow="fold"), *numbers
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for row in rows:
            counts = map(str, (row.won, row.drawn, row.lost, row.forfeits))
            rating = f"{row.rating:.1f} ± {row.sigma:.1f}"
            table.add_row(str(row.rank), row.bot, f"{row.points:g}", *counts, rating)
        self._console.print(table)
        if 0 < len(results) <= LISTED:
            self.say("".join(f"{report.describe(it)}\n" for it in results))
        self.say(f"Every match, with its replay's id: {folder / 'matches.txt'}")
        if any((folder / "logs").iterdir()):
            self.say(f"Tracebacks, and what bots printed: {folder / 'logs'}")
        if contest.phase != "finished":
            self.say(f"To carry on, run: tictac arena --resume {command_line([str(folder)])}")
        elif not plan.server:
            words = ["tictac", "node", "--data", str(folder), "--keep-finished", "inf"]
            words += [f"--game={file}" for file in plan.game_files]
            self.say(f"To see replays, run: {command_line(words)}")
            self.say(f"and open http://127.0.0.1:8000/#/tournament/{contest.id}")
        whole = {"game": contest.game, "seed": plan.seed, "standings": rows, "matches": results}
        report.write(plan.csv, report.as_csv(rows).encode("utf-8-sig"))
        report.write(plan.json, json.format(json.encode(whole)) + b"\n")

    def _say_page(self, contest: Tournament) -> None:
        page = f"{self.site}/#/tournament/{with_code(contest.id, contest.code)}"
        self.say(f"Live page: http{'s' * self._plan.tls}://{page}")

    def _watch_for_enter(self) -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                if self._console.is_terminal:
                    self._console.file.write("\x1b[A")  # The echo has moved the cursor down.
                self._entered.set()
