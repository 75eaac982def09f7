"""The line in which a move or a message is typed."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from tictac.widgets.text import plain

MAX_TEXT = 900
"""The most characters that can be typed. At four bytes each, the command still fits a line."""


class Prompt(Horizontal):
    """A line of input, hidden until it is opened.

    `choices` are what the text may be for, such as the players to send it to. The first is the
    current choice.
    """

    DEFAULT_CSS = """
    Prompt { height: 1; display: none; background: $panel; }
    Prompt Static { width: auto; padding: 0 1; text-style: bold; color: $text-accent; }
    Prompt Input { width: 1fr; }
    """

    def __init__(self, closed: Callable[[], None]) -> None:
        super().__init__()
        self.choices: list[str] = []
        self._after_closing = closed
        self._form = ""
        self._done: Callable[[str, str], None] | None = None
        self._label = Static()
        self._input = Input(max_length=MAX_TEXT, compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield self._label
        yield self._input

    @property
    def is_open(self) -> bool:
        return self._done is not None

    def open(self, form: str, choices: Sequence[str], done: Callable[[str, str], None]) -> None:
        """Ask for a line, and then call `done(choice, text)`.

        `form` is the label, with `{}` where the current choice goes.
        """
        self._form, self.choices, self._done = form, list(choices), done
        self._input.value = ""
        self._input.placeholder = "Tab picks another player" if len(choices) > 1 else ""
        self._relabel()
        self.display = True
        self.screen.set_focus(self._input)

    def suggest(self, text: str, placeholder: str) -> None:
        """Give the open line a text to start from, and a hint for while it is empty."""
        self._input.value, self._input.placeholder = text, plain(placeholder).plain
        self._input.cursor_position = len(text)

    def next_choice(self) -> None:
        self.choices.append(self.choices.pop(0))
        self._relabel()

    def close(self) -> None:
        self._done = None
        self._after_closing()
        self.display = False

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        done = self._done
        self.close()
        if done is not None and event.value.strip():
            done(self.choices[0], event.value.strip())

    def _relabel(self) -> None:
        self._label.update(plain(self._form.format(self.choices[0])))
