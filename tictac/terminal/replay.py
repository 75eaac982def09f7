"""Steps through a finished match of any game."""

import contextlib
from dataclasses import dataclass
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from tictac.client import ArchivedMatch, Disconnected, HistoryStep, Refused
from tictac.terminal.context import ClubContext
from tictac.terminal.lists import titled
from tictac.terminal.move_list import MOST_STEPS, MoveList, PastPosition
from tictac.terminal.records import save_and_say
from tictac.terminal.running import attempt, tell
from tictac.widgets import TableView, TurnLine, plain
from tictac.widgets.text import ERROR


@dataclass(frozen=True)
class MatchToReplay:
    """A finished match. `facts` go into the title of its replay."""

    match: str
    code: str | None
    game: str
    seats: int
    facts: tuple[str, ...]


def download(screen: Screen[None], club: ClubContext, match: ArchivedMatch | MatchToReplay) -> None:
    async def save() -> None:
        tell(screen.app, save_and_say(await club.client.record(match.match, code=match.code)))

    attempt(screen.app, save)


class ReplayScreen(Screen[None]):
    """Shows each step as the player saw it, or as an observer did. It opens at the start."""

    DEFAULT_CSS = """
    ReplayScreen #title { height: 1; padding: 0 1; background: $panel; }
    ReplayScreen #step, ReplayScreen TurnLine { height: auto; max-height: 2; padding: 0 1; }
    ReplayScreen TableView #side > ChatLog { display: none; }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,left_square_bracket", "step(-1)", "Step", key_display="←→", priority=True),
        Binding("right,right_square_bracket", "step(1)", show=False, priority=True),
        Binding("home", f"step(-{MOST_STEPS})", "First", priority=True),
        Binding("end", f"step({MOST_STEPS})", "Last", priority=True),
        Binding("F", "flip", "Flip"),
        Binding("W", "save", "Save"),
        Binding("escape", "dismiss", "Back", priority=True),
    ]

    def __init__(self, club: ClubContext, match: MatchToReplay) -> None:
        super().__init__()
        self._club, self._match = club, match
        self._steps: list[HistoryStep] = []
        self._at, self._note = 0, "Loading…"
        self._list = MoveList()
        self._list.border_title = "Played"
        self._table, self._turn, self._line = TableView(self._list), TurnLine(), Static(id="step")

    def compose(self) -> ComposeResult:
        match = self._match
        facts = *match.facts, f"match {match.match}"
        yield Static(titled(self._club.games.title_of(match.game), *facts), id="title")
        yield from (self._table, self._turn, self._line, Footer(compact=True))

    def on_mount(self) -> None:
        self._table.display = False
        self._show()
        self.run_worker(self._load())

    def action_step(self, by: int) -> None:
        self._at = max(0, min(self._at + by, len(self._steps) - 1))
        self._show()

    def on_move_list_picked(self, event: MoveList.Picked) -> None:
        self.action_step(event.index - self._at)

    def action_flip(self) -> None:
        if self._steps:
            self._table.flip()

    def action_save(self) -> None:
        download(self, self._club, self._match)

    async def _load(self) -> None:
        steps = self._club.client.steps(self._match.match, code=self._match.code)
        note = ""
        try:
            async with contextlib.aclosing(steps):
                async for step in steps:
                    if len(self._steps) >= MOST_STEPS:
                        note = "The match goes on; W saves all of it."
                        break
                    if step.state is not None and step.state.phase != "waiting":
                        self._steps.append(step)
        except (Refused, Disconnected) as refusal:
            note = refusal.reason
        self._note = note or ("" if self._steps else "This match can't be replayed.")
        self._show()

    def _show(self) -> None:
        if not self._steps or (state := (step := self._steps[self._at]).state) is None:
            return self._line.update(plain(self._note, "dim" if "…" in self._note else ERROR))
        still = replace(state, actions=[], clock=None, banks={}, away={}, offers=[])
        self._table.display, self._turn.display = True, state.finished
        self._table.show(still)
        self._turn.show(still)
        self._list.show(self._line_of_moves(), self._at)
        what = _describe(step) if self._at else "The start."
        count = f"Step {self._at} of {len(self._steps) - 1}."
        return self._line.update(plain(f"{count} {what} {self._note}"))

    def _line_of_moves(self) -> list[PastPosition]:
        """The list has two moves to a row, so it is only for two who take turns at a board."""
        line = [PastPosition(it.state, it.move or "") for it in self._steps if it.state]
        line = line if line[-1].move else line[:-1]
        fits = self._match.seats == 2 and all(it.move and it.state.board for it in line[1:])
        return line if fits else []


def _describe(step: HistoryStep) -> str:
    if step.agreed:
        return f"A {step.agreed} is agreed."
    if step.change == "played":
        return f"{step.name} plays {step.move}." if step.move else f"{step.name} moves."
    return f"{step.name} leaves." if step.change == "left" else ""
