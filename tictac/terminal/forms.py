"""Dialogs for the club: a form that sends a command, a menu, and text to pass on."""

import warnings
from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar, TypeAlias, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button, Input, OptionList, Static
from textual.widgets.option_list import Option

from tictac.client import Disconnected, Refused, UnencryptedPasswordWarning
from tictac.terminal.dialogs import Dialog, FormDialog
from tictac.terminal.options import Choice, FormError, Row, Switch
from tictac.widgets import plain
from tictac.widgets.text import ERROR

T = TypeVar("T")
Control: TypeAlias = Input | Choice | Switch

UNENCRYPTED = (
    "This connection is not encrypted, so others on the network could read your password."
    " If the server has a certificate, start again with --tls."
)
SEND_ANYWAY = "Send it unencrypted"


def text_field(value: str = "", hint: str = "", most: int = 500) -> Input:
    return Input(value, placeholder=hint, max_length=most, compact=True)


def password_field(hint: str = "") -> Input:
    return Input(placeholder=hint, password=True, max_length=256, compact=True)


def required(field: Input, sentence: str) -> str:
    """What has been typed. Raises FormError if that is nothing."""
    if not (text := field.value if field.password else field.value.strip()):
        raise FormError(sentence, field)
    return text


class Menu(Dialog[str]):
    """Asks for one of some labelled choices, and returns its key."""

    def __init__(self, title: str, choices: Mapping[str, str], text: str = "") -> None:
        super().__init__()
        self._title, self._choices, self._text = title, choices, text

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            if self._text:
                yield Static(plain(self._text))
            options = (Option(plain(label), key) for key, label in self._choices.items())
            yield OptionList(*options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_id)


class Form(FormDialog[T]):
    """Rows to fill, and a button that runs `send`. It stays open, and says why, if that fails.

    A password that `send` would put on the network unencrypted goes only after a confirmation.
    """

    DEFAULT_CSS = """
    Form Row > Input, Form Row > Select, Form Row > Checkbox { width: 42; margin-top: 0; }
    Form #intro { margin-bottom: 1; }
    Form Button { margin-top: 1; width: 100%; }
    """

    def __init__(
        self,
        title: str,
        intro: str,
        rows: Mapping[str, Control],
        send: Callable[[], Awaitable[T]],
    ) -> None:
        super().__init__()
        self._title, self._intro, self._rows, self._send = title, intro, rows, send
        self._status = Static(classes="below")
        self._status.display = False
        self._busy = self._may_expose = False

    def compose(self) -> ComposeResult:
        with self.box(self._title) as box:
            box.border_subtitle = "↑↓ move · Enter goes on · Esc cancels"
            if self._intro:
                yield Static(plain(self._intro), id="intro")
            yield from (Row(label, control) for label, control in self._rows.items())
            yield self._status
            yield Button(plain(self._title), "success", compact=True, action="screen.start")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (self._busy and action in ("dismiss", "start"))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if event.input is not list(self._rows.values())[-1]:
            self.focus_next()
        else:
            self.action_start()

    def action_start(self) -> None:
        if not self._busy:
            self._busy = True
            self._say("Just a moment…", "dim")
            # The app runs it, so that a REG is seen through even if a match takes the screen.
            self.app.run_worker(self._submit())

    async def _submit(self) -> None:
        try:
            result = await self._send_with_consent()
        except FormError as error:
            self._say(str(error), ERROR)
            error.control.focus()
        except (Refused, Disconnected) as refusal:
            self._say(refusal.reason, ERROR)
        except UnencryptedPasswordWarning:
            self._say("Your password was not sent.", ERROR)
        else:
            if self.is_active:
                self.dismiss(result)
        finally:
            self._busy = False

    async def _send_with_consent(self) -> T:
        if not self._may_expose:
            try:
                with warnings.catch_warnings(action="error", category=UnencryptedPasswordWarning):
                    return await self._send()
            except UnencryptedPasswordWarning:
                question = Menu("Warning", {"no": "Don't send it", "yes": SEND_ANYWAY}, UNENCRYPTED)
                if await self.app.push_screen_wait(question) != "yes":
                    raise
        self._may_expose = True
        with warnings.catch_warnings(action="ignore", category=UnencryptedPasswordWarning):
            return await self._send()

    def _say(self, text: str, style: str) -> None:
        self._status.display = True
        self._status.update(plain(text, style))


class ShowSecret(Dialog[None]):
    """Shows a code or a link that the server gives only once."""

    DEFAULT_CSS = "ShowSecret VerticalScroll { width: 100%; max-width: 110; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy", show=False)]

    def __init__(self, title: str, advice: str, secret: str) -> None:
        super().__init__()
        self._title, self._advice, self._secret = title, advice, secret

    def compose(self) -> ComposeResult:
        with self.box(self._title) as box:
            box.border_subtitle = "c copies · Esc closes"
            yield Static(plain(self._advice))
            yield Static(plain(self._secret, "bold"), classes="below")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(plain(self._secret).plain)
        self.notify("Copied, if your terminal allows that.")
