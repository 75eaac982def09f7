"""What surrounds the table: players, turn and clock, the list of moves, and chat."""

import math
from collections import deque
from collections.abc import Sequence
from time import monotonic

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import OptionList, Static

from tictac.client import State
from tictac.rules.view import Action
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.words import ACCENT, color_or, plain, seat_color, situation

KEPT_LINES = 200
MAX_LEGEND = 4
HURRY = 10


class PlayerList(Static):
    """The players, who is to move and who has won; then what the pieces of nobody's stand for."""

    def show(self, state: State) -> None:
        lines = [self._line(state, player) for player in state.seats]
        if state.phase == "waiting":
            free = state.capacity - len(state.seats)
            lines.append(Text(f"  {free} free seat{'s' * (free != 1)}", "dim"))
        lines += _legend(state)
        self.update(Text("\n", no_wrap=True).join(lines))

    def _line(self, state: State, player: str) -> Text:
        seat = state.seat_numbers.get(player)
        glyphs = {piece.glyph for piece in state.pieces.values() if piece.seat == seat}
        glyph = glyphs.pop() if len(glyphs) == 1 else "●"
        waited_for = player in state.turn and situation(state)
        return Text.assemble(
            ("★ " if player in state.winners else "▸ " if waited_for else "  ", ACCENT),
            plain(f"{glyph} {state.players.get(player, '?')}", f"bold {seat_color(state, seat)}"),
            (" (you)" if seat == state.seat else "", "dim"),
        )


class TurnLine(Static):
    """Whose move it is, a running clock, the game's caption, and in the end the result."""

    _state: State | None = None
    _since = 0.0
    _shown = Text()

    def on_mount(self) -> None:
        self.set_interval(0.25, self._redraw)

    def show(self, state: State, since: float | None = None) -> None:
        """`since` is when the state arrived, by `time.monotonic`, if that was not just now."""
        self._state, self._since = state, monotonic() if since is None else since
        self._redraw()

    def _redraw(self) -> None:
        if (state := self._state) is None:
            return
        parts = [plain(situation(state), f"bold {ACCENT}" if state.my_turn else "bold")]
        if state.finished:
            parts = [plain(f" {situation(state)} ", f"bold #000000 on {ACCENT}")]
        if state.clock is not None:
            left = max(0, math.ceil(state.clock.left - (monotonic() - self._since)))
            style = "bold white on #b91c1c" if left <= HURRY else "reverse"
            parts.insert(0, Text(f" {left // 60}:{left % 60:02} ", style))
        line = Text(" ").join(part for part in (*parts, plain(state.caption)) if part)
        if line != self._shown:
            self._shown = line
            self.update(line)


class ActionList(OptionList):
    """Legal moves to pick from. Posts MoveChosen."""

    _actions: Sequence[Action] = ()

    def show(self, actions: Sequence[Action]) -> None:
        if actions != self._actions:
            self._actions = actions
            self.set_options(map(_offer, actions))
            self.highlighted = 0 if actions else None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if event.option in self.options:  # Otherwise the moves have changed since.
            self.post_message(MoveChosen([self._actions[event.option_index]]))


class ChatLog(VerticalScroll, can_focus=False):
    """The latest lines of chat and news. It can be written to before it is mounted."""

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
        """A line that no player wrote, and which none can imitate, as names start with no dot."""
        self._add(plain(f"· {text}", style))

    def _add(self, line: Text) -> None:
        self._written.append(line)
        if self._page.is_attached:
            self._redraw()

    def _redraw(self) -> None:
        self._page.update(Text("\n").join(self._written))
        self.scroll_end(animate=False)


def _legend(state: State) -> list[Text]:
    kinds = {
        (it.glyph, it.label): it for it in state.pieces.values() if it.seat is None and it.label
    }
    return [
        Text.assemble("  ", plain(glyph, color_or(it.color, "")), plain(f" {label}", "dim"))
        for (glyph, label), it in list(kinds.items())[:MAX_LEGEND]
    ]


def _offer(action: Action) -> Text:
    keys = f"  {' '.join(action.keys)}" if action.keys else ""
    return Text.assemble(plain(action.label or action.move), plain(keys, "dim"))
