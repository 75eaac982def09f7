"""The panels around the board: turn and clock, the list of moves, tables, the log and chat."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import OptionList, Static

from tictac.client import State
from tictac.client.turns import is_awaited
from tictac.drawing.durations import countdown
from tictac.drawing.words import columns, table_lines
from tictac.rules.game import offered
from tictac.rules.panels import Table
from tictac.rules.view import Action
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.clocks import clock_text
from tictac.widgets.text import ACCENT, plain, situation

KEPT_LINES = 200
INDENT = "  "
SMALL_TABLES = 7


class TurnLine(Static):
    """Shows whose move it is, the running clock and the game's caption, and finally the result."""

    _state: State | None = None
    _since = 0.0
    _shown = Text()

    def on_mount(self) -> None:
        self.set_interval(0.25, self._redraw)

    def show(self, state: State, since: float | None = None) -> None:
        """Show a state. `since` is when it arrived, by `time.monotonic`; by default, just now."""
        self._state, self._since = state, monotonic() if since is None else since
        self._redraw()

    def _redraw(self) -> None:
        if (state := self._state) is None:
            return
        parts = [plain(situation(state), f"bold {ACCENT}" if is_awaited(state) else "bold")]
        if state.finished:
            parts = [plain(f" {situation(state)} ", f"bold #000000 on {ACCENT}")]
        if state.clock is not None:
            left = state.clock.left - (monotonic() - self._since)
            parts.insert(0, clock_text(left, "reverse", margin=" "))
        if state.expires is not None and state.phase == "waiting":
            left = state.expires - (monotonic() - self._since)
            parts.append(plain(f"Expires in {countdown(left)}.", "dim"))
        line = Text(" ").join(part for part in (*parts, plain(state.caption)) if part)
        if line != self._shown:
            self._shown = line
            self.update(line)


class ActionList(OptionList):
    """Lists the legal moves, and posts MoveChosen when the player picks one."""

    _actions: Sequence[Action] = ()

    def show(self, actions: Sequence[Action]) -> None:
        if actions != self._actions:
            self._actions = actions
            self.set_options(map(_action_line, actions))
            self.highlighted = 0 if actions else None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if event.option in self.options:  # Otherwise the moves have changed since.
            self.post_message(MoveChosen([self._actions[event.option_index]]))


@dataclass
class _HangingLines:
    """Lines that are indented where they wrap, so that no part of one can pass for another."""

    lines: list[Text]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lines:
            first, *rest = line.wrap(console, max(1, options.max_width - len(INDENT)))
            for part in (first, *(Text(INDENT) + it for it in rest)):
                part.rstrip()
                yield part


class ChatLog(VerticalScroll, can_focus=False):
    """Shows the latest chat and notices. It can be written to before it is mounted."""

    def __init__(self) -> None:
        super().__init__()
        self._written: deque[Text] = deque(maxlen=KEPT_LINES)
        self._page = Static()

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self._redraw()

    def on_resize(self) -> None:
        self.scroll_end(animate=False)

    def say(self, speaker: str, text: str, color: str = "") -> None:
        self._add(Text.assemble(plain(f"{speaker}: ", f"bold {color}"), plain(text)))

    def note(self, text: str, style: str = "dim") -> None:
        """Add a notice. It starts with a dot, as no name can, so that no player can imitate it."""
        self._add(plain(f"· {text}", style))

    def _add(self, line: Text) -> None:
        self._written.append(line)
        if self._page.is_attached:
            self._redraw()

    def _redraw(self) -> None:
        self._page.update(_HangingLines(list(self._written)))
        self.scroll_end(animate=False)


class GameLog(VerticalScroll, can_focus=False):
    """Shows a view's log, with the latest line at the bottom."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[str] = ()
        self._page = Static()

    def compose(self) -> ComposeResult:
        yield self._page

    def on_resize(self) -> None:
        self.scroll_end(animate=False)

    def show(self, lines: Sequence[str]) -> None:
        if lines != self._lines:
            self._lines = lines
            earlier = [plain(line, "dim") for line in lines[:-1]]
            self._page.update(_HangingLines([*earlier, *map(plain, lines[-1:])]))
            self.scroll_end(animate=False)


@dataclass
class _Tables:
    """Tables, each under its name if `named`, in columns that fit the width."""

    tables: Sequence[Table]
    named: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in self.tables:
            if self.named:
                yield plain(table.name, "bold")
            headings = len(columns([table.columns], options.max_width))
            for at, line in enumerate(table_lines(table, options.max_width)):
                yield Text(line, "dim" if at < headings else "", no_wrap=True)


class TablesView(Static):
    """Shows a view's tables. It is hidden while there are none."""

    _tables: Sequence[Table] = ()

    @staticmethod
    def is_small(tables: Sequence[Table], width: int) -> bool:
        """Whether the tables fit a panel of this width, in a few rows."""
        return sum(1 + len(table_lines(it, width)) for it in tables) <= SMALL_TABLES

    def show(self, tables: Sequence[Table], titled: bool = False) -> None:
        """With `titled`, the name of a lone table goes on the widget's border."""
        self.display = bool(tables)
        if tables != self._tables:
            self._tables, alone = tables, titled and len(tables) == 1
            self.border_title = plain(tables[0].name) if alone else None
            self.update(_Tables(tables, named=not alone))


def _action_line(action: Action) -> Text:
    keys = f"  {' '.join(action.keys)}" if action.keys else ""
    words = (action.label or offered(action)) + "…" * bool(action.blanks)
    return Text.assemble(plain(words, "bold" if action.main else ""), plain(keys, "dim"))
