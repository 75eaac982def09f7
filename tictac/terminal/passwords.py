"""The forms that take a password: to register, log in, use a reset link, or change it."""

import re
import socket
from collections.abc import Awaitable, Callable
from typing import TypeAlias
from urllib.parse import unquote

from textual.widgets import Input

from tictac.client import Client, ClubInfo
from tictac.terminal.forms import Control, Form, password_field, required, text_field
from tictac.terminal.options import FormError

LogIn: TypeAlias = Callable[[str, str, str | None], Awaitable[Client]]
"""Takes a name, a password and the secret of a reset link."""

SHORTEST = 8

_link = re.compile(r"#/reset/([^/\s]+)/([\w-]+)").search
_command = re.compile(r"(\S+) reset=([\w-]+)").search


def device_label() -> str:
    return f"tictac play on {socket.gethostname().partition('.')[0][:24]}"


class NewPassword:
    """Two rows, in which a new password is typed twice."""

    def __init__(self, label: str) -> None:
        self._first, self._again = (
            password_field(f"{SHORTEST} characters or more"),
            password_field(),
        )
        self.rows: dict[str, Input] = {label: self._first, "Once more": self._again}

    def read(self) -> str:
        if len(self._first.value) < SHORTEST:
            raise FormError(f"A password has at least {SHORTEST} characters.", self._first)
        if self._first.value != self._again.value:
            raise FormError("The two passwords differ.", self._again)
        return self._first.value


def register_form(client: Client, info: ClubInfo, save_token: Callable[[], None]) -> Form[bool]:
    password, code = NewPassword("Password"), text_field(hint="From a moderator", most=64)
    by_invitation = info.signup == "invite"
    rows: dict[str, Control] = {"Invitation code": code} if by_invitation else {}

    async def send() -> bool:
        invite = required(code, "Type your invitation code.") if by_invitation else None
        await client.account.register(password.read(), invite=invite, device=device_label())
        save_token()
        return True

    intro = f"Keep the name {client.name}, get ratings, and play from any device."
    if not info.guests:
        rule = f"{info.name or 'This server'} is for members. Join as {client.name}."
        intro = f"{info.welcome} {rule}".strip()
    return Form("Register", intro, rows | password.rows, send)


def password_form(name: str, intro: str, log_in: LogIn) -> Form[Client]:
    password = password_field()

    async def send() -> Client:
        typed = required(password, "Type your password.")
        return await log_in(name, typed, None)

    intro += " If you have a reset link, press Esc and then F3."
    return Form("Log in", intro, {"Password": password}, send)


def reset_form(log_in: LogIn) -> Form[Client]:
    link, password = (
        text_field(hint="…/#/reset/NAME/SECRET", most=1000),
        NewPassword("New password"),
    )

    async def send() -> Client:
        if not (found := _link(link.value) or _command(link.value)):
            raise FormError("Paste the whole link that the moderator gave you.", link)
        return await log_in(unquote(found[1]), password.read(), found[2])

    intro = "If you have forgotten your password, ask a moderator for a reset link."
    return Form("Set a new password", intro, {"Reset link": link, **password.rows}, send)


def change_form(client: Client) -> Form[bool]:
    old, new = password_field(), NewPassword("New password")

    async def send() -> bool:
        await client.account.change_password(required(old, "Type your password."), new.read())
        return True

    intro = "This logs your other devices out."
    return Form("Change password", intro, {"Password": old, **new.rows}, send)
