"""The rows of the new-match form, and those among them for a game's typed options and roles."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Checkbox, Input, Select, Static

from tictac.client import GameInfo
from tictac.engine import roles
from tictac.rules.options import Option
from tictac.widgets import plain

ANY_ROLE = "Any role"


class FormError(Exception):
    """What is wrong with a row, in a sentence, and the control in which to mend it."""

    def __init__(self, sentence: str, control: "Switch | Input | Choice") -> None:
        super().__init__(sentence)
        self.control = control


class Switch(Checkbox):
    """A checkbox that says in a word how it is set."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,right", "toggle_button", show=False),
        Binding("enter", "screen.start", show=False),
    ]

    def __init__(self, value: bool) -> None:
        super().__init__("yes" if value else "no", value, compact=True)

    def on_checkbox_changed(self) -> None:
        self.label = "yes" if self.value else "no"


class Choice(Select[str]):
    """A list of labelled values. Left and Right step through it, and Space opens it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("enter", "screen.start", show=False),
    ]

    def __init__(self, choices: Iterable[tuple[str, str]], value: str) -> None:
        labelled = [(plain(label), it) for label, it in choices]
        self._values = [it for _, it in labelled]
        value = value if value in self._values else self._values[0]
        super().__init__(labelled, value=value, allow_blank=False, compact=True)

    def action_step(self, by: int) -> None:
        self.value = self._values[(self._values.index(str(self.value)) + by) % len(self._values)]


class Row(Horizontal):
    """A label, and its control."""

    DEFAULT_CSS = """
    Row {
        height: auto;
        & > Static { width: 1fr; }
        & > Input, & > Select, & > Checkbox { width: 32; }
        Input, SelectCurrent, Checkbox { background: $foreground 12%; }
        SelectOverlay { margin: 0; }
        &:focus-within > Static { color: $text-accent; text-style: bold; }
    }
    """

    def __init__(self, label: str, control: Switch | Input | Choice) -> None:
        super().__init__(Static(plain(label)), control)


class GameOptions:
    """Has a row for each typed option: a checkbox, a field for a number, or a list of choices."""

    def __init__(self, game: GameInfo, with_role: bool = True) -> None:
        self._options = dict(game.option_types)
        if game.roles and with_role:
            self._options[roles.OPTION] = Option(
                "Your role", ANY_ROLE, choices=[ANY_ROLE, *game.roles]
            )
        self._controls = {key: _control(option) for key, option in self._options.items()}

    def labelled(self) -> Iterator[tuple[str, Switch | Input | Choice]]:
        for key, option in self._options.items():
            limits = f" ({option.low} to {option.high})" if option.kind == "number" else ""
            yield option.label + limits, self._controls[key]

    def read(self) -> dict[str, str]:
        """The options that differ from their defaults. Raises FormError if one is wrong."""
        changed = {}
        for key, option in self._options.items():
            text = str(self._controls[key].value)
            if (value := option.read(text)) is None:
                raise FormError(f"{option.label}: give {option.allowed}.", self._controls[key])
            if value != option.default:
                changed[key] = text
        return changed


def read_typed_options(field: Input) -> dict[str, str]:
    """Words up to the next `name=` belong to the value before, as in a chess position."""
    options: dict[str, str] = {}
    key = ""
    for word in field.value.split():
        if "=" in word:
            key, _, options[key] = word.partition("=")
        elif key:
            options[key] += f" {word}"
        else:
            raise FormError("Write each option as name=value.", field)
    return {key: value.strip(' "') for key, value in options.items()}


def _control(option: Option) -> Switch | Input | Choice:
    if isinstance(option.default, bool):
        return Switch(option.default)
    if isinstance(option.default, int):
        return Input(str(option.default), type="integer", max_length=19, compact=True)
    return Choice([(it, it) for it in option.choices], option.default)
