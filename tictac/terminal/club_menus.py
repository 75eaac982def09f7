"""The menus that lead to the club's screens: one for the club, and one for a player."""

import contextlib
from typing import Any

from textual.app import App

from tictac.client import Refused
from tictac.protocol.names import MAX_NAME
from tictac.system.tasks import wait_at_most
from tictac.terminal import complaints
from tictac.terminal.archive import ArchiveScreen, Search
from tictac.terminal.context import ClubContext
from tictac.terminal.forms import Form, Menu, required, text_field
from tictac.terminal.leaderboard import LeaderboardScreen, ask_for_game
from tictac.terminal.moderator import ModeratorScreen
from tictac.terminal.profile import ProfileScreen

RIGHTS_SECONDS = 2.0
"""How long the menu waits to learn whether the player is a moderator."""


async def open_club(app: App[Any], club: ClubContext) -> None:
    client = club.client
    choices = {"leaders": "Leaderboards", "archive": "Past matches"}
    choices |= {"profile": "My profile"} if club.is_member else {}
    choices["player"] = "Look a player up"

    async def add_moderating() -> None:
        with contextlib.suppress(Refused):
            if club.is_member and (await client.account.info()).moderator:
                choices["moderate"] = "Moderate"

    await wait_at_most(RIGHTS_SECONDS, add_moderating())
    match await app.push_screen_wait(Menu((club.info and club.info.name) or "Club", choices)):
        case "leaders":
            if game := await app.push_screen_wait(ask_for_game(club)):
                app.push_screen(LeaderboardScreen(club, game.name))
        case "archive":
            app.push_screen(ArchiveScreen(club, Search(client.name if club.is_member else None)))
        case "profile":
            app.push_screen(ProfileScreen(club, await client.club.profile()))
        case "player":
            if name := await app.push_screen_wait(_name_form()):
                await open_player(app, club, [name])
        case "moderate":
            app.push_screen(ModeratorScreen(club))


async def open_player(
    app: App[Any], club: ClubContext, names: list[str], match: str | None = None
) -> None:
    """Offer what can be done about one of these players. A report is about `match`."""
    client, name = club.client, next(iter(names), None)
    if len(names) > 1:
        name = await app.push_screen_wait(Menu("Players", {it: it for it in names}))
    if name is None:
        return
    choices = {"profile": "Profile", "archive": "Past matches"}
    if name != client.name:
        choices |= {"block": "Block"} if club.is_member else {}
        choices["report"] = "Report to the moderators"
    match await app.push_screen_wait(Menu(name, choices)):
        case "profile":
            app.push_screen(ProfileScreen(club, await client.club.profile(name)))
        case "archive":
            app.push_screen(ArchiveScreen(club, Search(name)))
        case "block":
            await complaints.block(app, client, name)
        case "report":
            await complaints.report(app, client, name, match)


def _name_form() -> Form[str]:
    name = text_field(most=MAX_NAME)

    async def read() -> str:
        return required(name, "Type a name.")

    return Form("Look up", "", {"Name": name}, read)
