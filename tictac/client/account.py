"""A client's commands about its own account."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from tictac.client import quoting
from tictac.client.connection import ConnectionLostError
from tictac.client.errors import Disconnected, Refused
from tictac.client.login import TEMPORARY, PasswordLogin, ResumingLogin
from tictac.protocol.forms import Reply


class Device(Struct, frozen=True):
    """One login of an account. Times are seconds since 1970."""

    id: str
    label: str
    created: int
    used: int
    current: bool


class AccountInfo(Struct, frozen=True):
    """What ACT shows."""

    id: str
    name: str
    created: int
    devices: list[Device]
    bot: bool = False
    moderator: bool = False
    muted: bool = False
    blocked: list[str] = []


@dataclass(repr=False)
class Account:
    """Use it as `client.account`. All but registering is `forbidden` for a guest."""

    _login: ResumingLogin
    _request: Callable[..., Awaitable[Reply]]

    @property
    def exists(self) -> bool:
        """False for a guest."""
        return self._login.is_member

    async def register(
        self, password: str, *, invite: str | None = None, device: str | None = None
    ) -> None:
        """REG: make the player's name an account. The seats stay, and `client.token` changes."""
        login, waits, doubt = self._login, self._login.pauses(), None
        words = quoting.options({"password": password, "invite": invite, "device": device})
        deadline, was_member = login.now() + login.patience, login.is_member
        while True:
            connection = await login.connection()
            if login.is_member and not was_member:
                return None
            login.warn_of_password()
            earlier, login.password = login.password, PasswordLogin(password, device=device)
            try:
                return login.adopt_account(await connection.send("REG", *words))
            except ConnectionLostError:
                doubt = failure = Refused("unknown_outcome", "The connection was lost.")
            except Refused as refusal:
                failure = refusal
                if refusal.code == "unknown_outcome" or (doubt and refusal.code == "name_taken"):
                    doubt = refusal
                    connection.close("unknown_outcome")  # Logging in again shows how it went.
                else:
                    login.password = earlier
                    if refusal.code not in TEMPORARY:
                        raise
            if login.now() >= deadline:
                raise doubt or failure
            await asyncio.sleep(next(waits))

    async def register_bot(self, *, invite: str | None = None) -> None:
        """REG: make a bot's account. It has no password, so keep the new `client.token`."""
        self._login.adopt_account(await self._request("REG", bot=True, invite=invite))

    async def info(self) -> AccountInfo:
        """ACT: the account and its devices."""
        return msgspec.convert((await self._request("ACT", repeatable=True)).data, AccountInfo)

    async def change_password(self, old: str, new: str) -> None:
        """PWD: change it, and log every other device out."""
        self._login.warn_of_password()
        await self._request("PWD", old=old, new=new)

    async def log_out(self, device: str | None = None) -> None:
        """ACT: revoke a device's token. By default it is this one's, and the client then ends."""
        if device is None:
            return await self._end("logout")
        await self._request("ACT", "logout", quoting.word(device))
        return None

    async def delete(self, password: str | None = None) -> None:
        """ACT: delete the account for good. The client then ends."""
        if password:
            self._login.warn_of_password()
        await self._end("delete", password=password)

    async def export(self) -> dict[str, list[dict[str, Any]]]:
        """ACT: all that the server holds about the member, as rows by section."""
        sections: dict[str, list[dict[str, Any]]] = {}
        after = None
        while True:
            page = (await self._request("ACT", "export", repeatable=True, after=after)).data
            for name, rows in page["data"].items():
                sections.setdefault(name, []).extend(rows)
            if not (after := page.get("next")):
                return sections

    async def block(self, name: str) -> None:
        """BLK: get no chat, challenges or rematch offers from a name. `info` lists the blocked."""
        await self._request("BLK", quoting.word(name), repeatable=True)

    async def unblock(self, name: str) -> None:
        """BLK: undo that."""
        await self._request("BLK", quoting.word(name), "off", repeatable=True)

    async def _end(self, action: str, **options: object) -> None:
        """Send a command that ends this login. The server may close before its reply is read."""
        await self._login.connection()
        try:
            await self._request("ACT", action, **options)
        except Disconnected as ending:
            if ending.code != "revoked":
                raise
