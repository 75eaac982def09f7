"""The first screen: pick a name."""

import contextlib
import getpass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from tictac.client import Client, Disconnected, Refused
from tictac.protocol.names import MAX_NAME
from tictac.terminal.tokens import SavedToken
from tictac.widgets import plain

NO_SERVER = "Start a server with `tictac node`, or name one: tictac play HOST:PORT"


class LoginScreen(Screen[Client]):
    """Is dismissed with a client that has logged in."""

    DEFAULT_CSS = """
    LoginScreen { align: center middle; }
    LoginScreen Vertical {
        width: 56; max-width: 100%; height: auto; padding: 1 2; border: round $accent;
    }
    LoginScreen Input { margin: 1 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "app.quit", "Quit")]

    def __init__(self, addresses: list[str], name: str | None, tls: bool) -> None:
        super().__init__()
        self._addresses, self._given, self._tls = addresses, name, tls
        self._offered = ""
        self._busy = False
        self._remark = Static(plain(f"Enter logs you in at {addresses[0]}.", "dim"))

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = "tictac"
            yield Static("What shall we call you?")
            yield Input(self._given or _login_name(), max_length=MAX_NAME)
            yield self._remark
        yield Footer(compact=True)

    def on_mount(self) -> None:
        if self._given:
            self._try(self._given)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._try(event.value.strip())

    def _try(self, name: str) -> None:
        if name and not self._busy:
            self._busy = True
            self._remark.update(plain("Connecting…", "dim"))
            self.run_worker(self._log_in(name))

    async def _log_in(self, name: str) -> None:
        saved = SavedToken(self._addresses[0], name)
        token = saved.load() if name == self._offered else None
        try:
            client = await Client.connect(name, self._addresses, token=token, ssl=self._tls)
        except Disconnected as failure:
            self._remark.update(plain(f"{failure.reason} {NO_SERVER}", "red"))
        except Refused as refusal:
            self._remark.update(plain(self._explain(refusal, name, saved), "yellow"))
        else:
            saved.save(client.token)
            self.dismiss(client)
        finally:
            self._busy = False

    def _explain(self, refusal: Refused, name: str, saved: SavedToken) -> str:
        if refusal.code == "bad_name":
            return "A name is one word of letters, digits, _, - or ., starting with no sign."
        if refusal.code != "name_taken" or name == self._offered or saved.load() is None:
            return refusal.reason
        self._offered = name
        return (
            f"You are {name} already, in another terminal or one that was closed."
            " Enter takes those seats over. Or pick another name."
        )


def _login_name() -> str:
    with contextlib.suppress(OSError, KeyError):
        return getpass.getuser()[:MAX_NAME]
    return ""
