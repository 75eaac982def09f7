"""Reporting a player to the moderators, and blocking one."""

from typing import Any

from textual.app import App

from tictac.client import Client
from tictac.terminal.forms import Form, required, text_field
from tictac.terminal.running import tell


async def report(app: App[Any], client: Client, name: str, match: str | None = None) -> None:
    text = text_field()

    async def send() -> int:
        return await client.club.report(name, required(text, "Say what happened."), match=match)

    intro = f"Tell the moderators about {name}{' in this match' * bool(match)}."
    if await app.push_screen_wait(Form("Report", intro, {"What happened": text}, send)) is not None:
        tell(app, "The moderators will see your report.")


async def block(app: App[Any], client: Client, name: str) -> None:
    await client.account.block(name)
    tell(app, f"You get no more chat, challenges or rematch offers from {name}.")
