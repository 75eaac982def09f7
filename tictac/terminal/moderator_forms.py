"""The forms in which a moderator acts. Each function returns whether something was done."""

from typing import Any

from textual.app import App

from tictac.client import Invitation, ResetLink
from tictac.terminal.context import ClubContext
from tictac.terminal.dates import minute
from tictac.terminal.forms import Control, Form, ShowSecret, required, text_field
from tictac.terminal.options import FormError
from tictac.terminal.running import tell

ACTIONS = {
    "ban": "Ban",
    "unban": "Lift the ban on",
    "mute": "Mute",
    "unmute": "Unmute",
    "reset": "Make a reset link for",
    "abort": "Abort match",
    "withdraw": "Withdraw invitation",
    "close": "Close report",
}
ON_A_NAME = ("ban", "unban", "mute", "unmute", "reset")


async def act(app: App[Any], club: ClubContext, action: str, target: str) -> bool:
    """Ask for a reason, and for the `target` if that is empty, and then act."""
    rules = club.client.moderation
    whom, reason = text_field(target, most=64), text_field(hint="For the moderators' log")
    commands = {
        "ban": rules.ban,
        "unban": rules.unban,
        "mute": rules.mute,
        "unmute": rules.unmute,
        "abort": rules.abort,
        "withdraw": rules.withdraw,
    }

    async def send() -> ResetLink | bool:
        word = required(whom, "Fill this in.")
        if action == "reset":
            return await rules.reset(word, reason.value)
        if action == "close":
            await rules.close_report(int(word), reason.value)
        else:
            await commands[action](word, reason.value)
        return True

    rows: dict[str, Control] = {} if target else {"Match" if action == "abort" else "Name": whom}
    title = label(action, target)
    done = await app.push_screen_wait(Form(title, "", rows | {"Reason": reason}, send))
    if isinstance(done, ResetLink):
        advice = f"Give this to {done.name} alone. It works once, until {minute(done.expires)}."
        link = f"{club.site}/{done.link}" if done.link.startswith("#") else done.link
        await app.push_screen_wait(ShowSecret("Reset link", advice, link))
    elif done:
        tell(app, "Done.")
    return bool(done)


def label(action: str, target: str) -> str:
    return f"{ACTIONS[action]} {target or 'a name' * (action in ON_A_NAME)}".strip()


async def invite(app: App[Any], club: ClubContext) -> bool:
    uses, days = text_field("1", most=5), text_field("7", most=3)
    note = text_field(hint="Whom it is for")

    async def send() -> Invitation:
        for field in (uses, days):
            if not field.value.isdecimal():
                raise FormError("Give a whole number.", field)
        rules = club.client.moderation
        return await rules.invite(note.value, uses=int(uses.value), days=int(days.value))

    rows = {"Uses": uses, "Days": days, "Note": note}
    if made := await app.push_screen_wait(Form("Make an invitation", "", rows, send)):
        advice = f"This code is shown only now. It lasts until {minute(made.expires)}."
        await app.push_screen_wait(ShowSecret("Invitation", advice, made.code or ""))
    return bool(made)
