"""The form in which a move's blanks are filled, one at a time."""

from collections.abc import Callable, Collection
from typing import ClassVar

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from tictac.drawing.canvas import Canvas, Ink, beside, flow, stack
from tictac.drawing.colors import FAINT, NEUTRAL, WHITE
from tictac.drawing.words import shorten, wrap
from tictac.rules.blanks import Number, Pick, Text
from tictac.rules.reading import how_many, wanted
from tictac.widgets.canvas_view import CanvasView
from tictac.widgets.draft import Draft
from tictac.widgets.prompt import MAX_TEXT
from tictac.widgets.text import ACCENT, ERROR, TARGET, plain

# The id of a control starts with its kind. The rest is the blank or the choice that it is for.
_BLANK, _CHOICE, _FEWER, _GO, _CANCEL = "@", "+", "-", ">", "x"
_CHIP = Ink(WHITE, "#3f3f46")


class _Controls(CanvasView):
    """Buttons that the form draws and handles."""

    DEFAULT_CSS = "_Controls { height: auto; overflow: hidden hidden; }"

    def __init__(self, draw: Callable[[int], Canvas], choose: Callable[[str], None]) -> None:
        super().__init__()
        self._draw, self._choose = draw, choose

    def draw(self, width: int, height: int) -> Canvas:
        return self._draw(width)

    def choose(self, id: str) -> None:
        self._choose(id)

    def open_ink(self, ink: Ink) -> Ink:
        return ink

    def is_clickable(self, id: str) -> bool:
        return True


class _Field(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """A colon at the start opens the line for a whole move, as it does everywhere else."""
        return super().check_consume_key(key, character) and bool(self.value or key != "colon")

    def action_delete_left(self) -> None:
        if not self.value:
            raise SkipAction  # The table then goes back to the blank before.
        super().action_delete_left()


class MoveForm(VerticalScroll, can_focus=False):
    """Lists a draft's blanks, with the control for the current one below its line."""

    DEFAULT_CSS = f"""
    MoveForm {{ height: auto; }}
    MoveForm Input {{ background: $foreground 15%; }}
    MoveForm #problem {{ color: {ERROR}; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(1)", show=False),
        Binding("down", "step(-1)", show=False),
    ]

    class Edited(Message):
        """The draft has changed."""

    class Finished(Message):
        """The player wants the draft played."""

    class Cancelled(Message):
        """The player has given the draft up."""

    def __init__(self) -> None:
        super().__init__()
        self._draft: Draft | None = None
        self._on_table: Collection[str] = ()
        self._can_cancel = False
        self._blanks = _Controls(self._draw_blanks, self._choose)
        self._blanks.can_focus = False
        self._controls = _Controls(self._draw_controls, self._choose)
        self._field = _Field(compact=True, select_on_focus=False)
        self._problem = Static(id="problem")
        self._step: tuple[Draft, str] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._blanks, self._field, self._problem, self._controls)

    @property
    def control(self) -> Widget | None:
        """The part of the form that the keys should go to, or None if they belong on the table."""
        if self._field.display:
            return self._field
        return self._controls if self._listed() or not self._on_table or self._is_ready else None

    @property
    def buttons(self) -> Widget:
        return self._controls

    def show(self, draft: Draft, on_table: Collection[str], can_cancel: bool) -> None:
        """Show a draft. `on_table` has the current blank's choices that the table offers."""
        self._draft, self._on_table, self._can_cancel = draft, on_table, can_cancel
        self.border_title = plain(draft.action.label or draft.action.move.split()[0].capitalize())
        blank, name = draft.blank(draft.current), draft.current
        self._field.display = isinstance(blank, Text | Number)
        if isinstance(blank, Text | Number):
            self._field.placeholder = wanted(blank) + " (↑↓)" * isinstance(blank, Number)
            self._field.restrict = "[-+0-9]*" if isinstance(blank, Number) else None
            self._field.max_length = MAX_TEXT
        if self._step != (draft, name):
            self._step, self._controls.cursor = (draft, name), None
            self._write(draft.typed[name])
        if self._controls.cursor == _GO and not isinstance(draft.value(name), str):
            self._controls.cursor = None  # It returns to the choices.
        self._problem.display = bool(draft.problem)
        self._problem.update(plain(draft.problem))
        self._blanks.redraw()
        stops = {_GO, *[_CANCEL] * can_cancel, *(_CHOICE + it for it in self._listed())}
        stops.update(_BLANK + it for it in draft.names if draft.is_done(it))
        amounts = isinstance(blank, Pick) and blank.limits
        self._controls.offer(stops, () if amounts else {_CHOICE + it for it in draft.picked[name]})
        if self._is_ready:
            self._controls.move_cursor(_GO)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if (draft := self._draft) and draft.typed[draft.current] != self._field.value:
            draft.type(self._field.value)
            self.post_message(self.Edited())

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._choose(_GO)

    def on_key(self, event: events.Key) -> None:
        """With the cursor on an amount, a digit sets it, and plus and minus change it."""
        draft, cursor, key = self._draft, self._controls.cursor or "", event.character or "?"
        blank = draft and draft.blank(draft.current)
        on_amount = isinstance(blank, Pick) and blank.limits and cursor[:1] == _CHOICE
        if draft and on_amount and key in "0123456789+-":
            event.stop()
            held = draft.picked[draft.current][cursor[1:]]
            draft.add(cursor[1:], int(key) - held if key.isdigit() else int(key + "1"))
            self.post_message(self.Edited())

    def action_step(self, by: int) -> None:
        """Up and Down change a number. In a text, they go to the blank before or after."""
        if (draft := self._draft) and isinstance(draft.blank(draft.current), Number):
            draft.step(by)
            self._write(draft.typed[draft.current])
            self.post_message(self.Edited())
        elif draft and 0 <= (at := draft.names.index(draft.current) - by) < len(draft.names):
            if by > 0 or draft.confirm():
                draft.go_to(draft.names[at])
            self.post_message(self.Edited())

    @property
    def _is_ready(self) -> bool:
        return self._draft is not None and self._draft.is_ready

    def _write(self, text: str) -> None:
        with self._field.prevent(Input.Changed):
            self._field.value = text
        self._field.cursor_position = len(text)

    def _choose(self, id: str) -> None:
        if (draft := self._draft) is None:
            return
        kind, rest = id[0], id[1:]
        if kind == _GO and self._field.display:
            draft.type(self._field.value)
        if kind == _BLANK:
            draft.go_to(rest)
        elif kind == _CHOICE:
            draft.pick(rest)
        elif kind == _FEWER:
            draft.add(rest, -1)
        elif kind == _CANCEL:
            self.post_message(self.Cancelled())
            return
        elif draft.confirm() and draft.is_ready:
            self.post_message(self.Finished())
            return
        self.post_message(self.Edited())

    def _listed(self) -> list[str]:
        """The current blank's choices that have a control in the form."""
        blank = self._draft and self._draft.blank(self._draft.current)
        if not isinstance(blank, Pick):
            return []
        return [it for it in blank.choices if blank.limits or it not in self._on_table]

    def _draw_blanks(self, width: int) -> Canvas:
        """The blanks up to the current one."""
        if (draft := self._draft) is None:
            return Canvas()
        names = draft.names[: draft.names.index(draft.current) + 1]
        return stack(_blank_line(draft, name, width) for name in names)

    def _draw_controls(self, width: int) -> Canvas:
        if (draft := self._draft) is None:
            return Canvas()
        blank, picked = draft.blank(draft.current), draft.picked[draft.current]
        chips, hint = [], ""
        if isinstance(blank, Pick):
            chips = [_chip(blank, it, picked[it], width) for it in self._listed()]
            if self._on_table and not draft.is_ready:
                hint = f"Pick {how_many(blank)} in green: click, or use the arrows and Enter."
        if blank is None or (isinstance(blank, Pick) and not blank.sizes):
            hint = "The earlier choices leave nothing for this. Backspace goes back."
        fits = isinstance(draft.value(draft.current), str)
        go = (draft.action.label or "Play") if draft.is_last else "Next"
        ink = Ink("#052e16", TARGET, True) if fits else Ink(FAINT, "#27272a")
        buttons = [Canvas(f" {shorten(go, width - 4)} ▸ ", ink, (_GO,))]
        buttons += [Canvas(" Cancel ", _CHIP, (_CANCEL,))] * self._can_cancel
        hints = [Canvas(line, Ink(FAINT)) for line in wrap(hint, width, "")]
        later = draft.names[draft.names.index(draft.current) + 1 :]
        lines = [_blank_line(draft, name, width) for name in later]
        return stack([*hints, flow(chips, width), *lines, flow(buttons, width)])


def _blank_line(draft: Draft, name: str, width: int) -> Canvas:
    mark, color = ("✓", TARGET) if draft.is_done(name) else (" ", FAINT)
    if name == draft.current and not draft.is_ready:
        mark, color = "▸", ACCENT
    ids = (_BLANK + name,)
    label = Canvas(shorten(f"{mark} {draft.label(name)}", width), Ink(color, "", True), ids)
    lines = wrap(_summary(draft, name), width - 2, "")
    value = stack(Canvas(line, Ink(NEUTRAL), ids) for line in lines)
    if label.width + 2 + value.width <= width:
        return beside([label, value], 2)
    return stack([label, beside([Canvas(" "), value])])


def _chip(pick: Pick, choice: str, amount: int, width: int) -> Canvas:
    name, ids = pick.names.get(choice, choice), (_CHOICE + choice,)
    if not pick.limits:
        return Canvas(f" {shorten(name, width - 2)} ", _CHIP, ids)
    room = min(max(len(pick.names.get(it, it)) for it in pick.choices), max(1, width - 10))
    text = f"{amount} {shorten(name, room):<{room}}"
    ink = Ink(WHITE if amount else FAINT, "#27272a", bool(amount))
    parts = [
        Canvas(" - ", _CHIP, (_FEWER + choice,)),
        Canvas(text, ink, ids),
        Canvas(" + ", _CHIP, ids),
    ]
    return beside(parts, 0)


def _summary(draft: Draft, name: str) -> str:
    """What has been typed or picked for a blank, for people."""
    if not isinstance(blank := draft.blank(name), Pick):
        return draft.typed[name] if name != draft.current else ""
    named = [(blank.names.get(it, it), amount) for it, amount in draft.picked[name].items()]
    return ", ".join(f"{amount} {it}" if blank.limits else it for it, amount in named)
