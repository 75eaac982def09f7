"""The first screen: pick a name, and give its password if it is a member's."""

import contextlib
import getpass
import secrets
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from tictac.client import Client, Disconnected, Refused
from tictac.protocol.names import ACCOUNT_TOKEN, MAX_NAME
from tictac.terminal import passwords
from tictac.terminal.tokens import SavedToken
from tictac.widgets import plain

NO_SERVER = "Start a server with `tictac node`, or name one: tictac play HOST:PORT"


class LoginScreen(Screen[tuple[Client, bool]]):
    """Asks for a name and logs in. Returns the Client, and whether it resumes an earlier run."""

    DEFAULT_CSS = """
    LoginScreen { align: center middle; }
    LoginScreen Vertical {
        width: 56; max-width: 100%; height: auto; padding: 1 2; border: round $accent;
    }
    LoginScreen Input { margin: 1 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "password", "Log in with a password"),
        Binding("f3", "reset", "Use a reset link"),
        Binding("escape", "app.quit", "Quit"),
    ]

    def __init__(self, addresses: list[str], name: str | None, tls: bool) -> None:
        super().__init__()
        self._addresses, self._given, self._tls = addresses, name, tls
        self._offered = ""
        self._tab = secrets.token_hex(8)
        """Lets this terminal use an account's token beside the others on this computer."""
        self._busy = False
        self._hint = Static(plain(f"Enter logs you in at {addresses[0]}.", "dim"))

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = "tictac"
            yield Static("What shall we call you?")
            yield Input(self._given or _login_name(), max_length=MAX_NAME)
            yield self._hint
        yield Footer(compact=True)

    def on_mount(self) -> None:
        if self._given:
            self._try(self._given)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._try(event.value.strip())

    def action_password(self) -> None:
        if (name := self.query_one(Input).value.strip()) and not self._busy:
            self._ask_for_password(name, f"Log in as {name}.")

    def action_reset(self) -> None:
        if not self._busy:
            self.app.push_screen(passwords.reset_form(self._with_password), self._enter)

    def _ask_for_password(self, name: str, why: str) -> None:
        self._hint.update(plain("Give the password, or pick another name.", "dim"))
        self.app.push_screen(passwords.password_form(name, why, self._with_password), self._enter)

    async def _with_password(self, name: str, password: str, reset: str | None) -> Client:
        client = await Client.connect(
            name,
            self._addresses,
            password=password,
            reset=reset,
            device=passwords.device_label(),
            tab=self._tab,
            ssl=self._tls,
        )
        SavedToken(self._addresses[0], name).save(client.token)
        return client

    def _enter(self, client: Client | None) -> None:
        if client is not None:
            self.dismiss((client, False))

    def _try(self, name: str) -> None:
        if name and not self._busy:
            self._busy = True
            self._hint.update(plain("Connecting…", "dim"))
            self.run_worker(self._log_in(name))

    async def _log_in(self, name: str) -> None:
        saved = SavedToken(self._addresses[0], name)
        try:
            client = await self._connect(name, saved)
            was_idle = saved.is_idle
            saved.save(client.token)
            await self._join_if_required(client, saved)
        except Disconnected as failure:
            self._hint.update(plain(f"{failure.reason} {NO_SERVER}", "red"))
        except Refused as refusal:
            if refusal.code == "bad_login":
                saved.forget()
                self._ask_for_password(name, f"This computer has been logged out as {name}.")
            elif refusal.code == "name_taken" and "password" in refusal.reason:
                self._ask_for_password(name, f"{name} is a member's name.")
            else:
                self._hint.update(plain(self._explain(refusal, name, saved), "yellow"))
        else:
            self.dismiss((client, was_idle))
        finally:
            self._busy = False

    async def _join_if_required(self, client: Client, saved: SavedToken) -> None:
        """Where only members may play, have a guest register. Raises Refused if they don't."""
        info = None
        with contextlib.suppress(Refused):
            info = None if client.account.exists else await client.club.info()
        if info is None or info.guests:
            return
        form = passwords.register_form(client, info, lambda: saved.save(client.token))
        if info.signup == "closed" or not await self.app.push_screen_wait(form):
            await client.bye()
            saved.forget()
            closed = ", and takes no new ones" * (info.signup == "closed")
            rule = f"{info.name or 'This server'} is for members{closed}."
            raise Refused("forbidden", f"{rule} If you are one, type your name.")

    async def _connect(self, name: str, saved: SavedToken) -> Client:
        """Log in with the saved token, unless that might throw another terminal out unasked."""
        token = saved.load()
        if token is not None and token.startswith(ACCOUNT_TOKEN):
            return await Client.connect(
                name, self._addresses, token=token, tab=self._tab, ssl=self._tls
            )
        if token is not None and not saved.is_idle and name != self._offered:
            # This raises `name_taken` if the other terminal may still be there.
            await (await Client.connect(name, self._addresses, ssl=self._tls)).bye()
        return await Client.connect(name, self._addresses, token=token, ssl=self._tls)

    def _explain(self, refusal: Refused, name: str, saved: SavedToken) -> str:
        if refusal.code == "bad_name":
            return "A name is one word of letters, digits, _, - or ., starting with no sign."
        if (
            refusal.code != "name_taken"
            or name == self._offered
            or saved.load() is None
            or saved.is_idle
        ):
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
