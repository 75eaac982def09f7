"""The account's menu: for a guest, registering; for a member, all that concerns the account."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App

from tictac.client import ClubInfo, Record
from tictac.terminal.account_lists import BlockedScreen, DevicesScreen, NoticesScreen
from tictac.terminal.context import ClubContext
from tictac.terminal.forms import Form, Menu, password_field
from tictac.terminal.lists import ListScreen
from tictac.terminal.passwords import change_form, register_form
from tictac.terminal.records import save_and_say
from tictac.terminal.running import tell

CHOICES = {
    "devices": "Devices",
    "password": "Change password",
    "notices": "Notifications",
    "blocked": "Blocked names",
    "export": "Download my data",
    "logout": "Log out",
    "delete": "Delete my account",
}
SCREENS: dict[str, type[ListScreen[Any]]] = {
    "devices": DevicesScreen,
    "notices": NoticesScreen,
    "blocked": BlockedScreen,
}
NO_SIGNUP = "This server takes no new members."
LOGGING_OUT = (
    "Every terminal on this computer will need your password again."
    " Your matches go on, and so do their clocks."
)
DELETING = (
    "This can't be undone. Your ratings go, and anybody may take your name."
    " Your past matches stay in the archive, for your opponents."
)


async def open_account(app: App[Any], club: ClubContext) -> None:
    client, info = club.client, club.info or ClubInfo()
    if not club.is_member:
        if info.signup == "closed":
            tell(app, NO_SIGNUP)
        elif await app.push_screen_wait(register_form(client, info, club.save_token)):
            tell(app, f"You are a member now, {client.name}.")
        return
    match await app.push_screen_wait(Menu(f"{client.name}'s account", CHOICES)):
        case "password":
            if await app.push_screen_wait(change_form(client)):
                tell(app, "Your password is changed.")
        case "export":
            text = json.dumps(await client.account.export(), indent=2, ensure_ascii=False)
            record = Record(f"tictac-{client.name}.json", "application/json", text)
            tell(app, save_and_say(record, private=True))
        case "logout":
            if await app.push_screen_wait(Menu("Log out", {"yes": "Log out"}, LOGGING_OUT)):
                await _leave(club, "You are logged out.", client.account.log_out)
        case "delete":
            app.push_screen(_delete_form(club))
        case str(choice):
            app.push_screen(SCREENS[choice](club))


def _delete_form(club: ClubContext) -> Form[None]:
    password = password_field()

    async def delete() -> None:
        await club.client.account.delete(password.value or None)

    async def send() -> None:
        await _leave(club, "Your account is deleted.", delete)

    return Form("Delete my account", DELETING, {"Password": password}, send)


async def _leave(club: ClubContext, farewell: str, command: Callable[[], Awaitable[None]]) -> None:
    """Run a command after which the server closes the connection, which ends the app."""
    club.leaving = farewell
    try:
        await command()
    except Exception:
        club.leaving = ""
        raise
