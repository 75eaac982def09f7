"""The moderators' commands. Times are seconds since 1970, and a `by` of None is the operator."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from tictac.client import quoting
from tictac.client.pages import Page, page_of
from tictac.protocol.forms import Reply

T = TypeVar("T")


class MemberInfo(Struct, frozen=True):
    """An account, as moderators see it."""

    name: str
    bot: bool
    moderator: bool
    banned: bool
    muted: bool
    created: int


class Sanction(Struct, frozen=True):
    """A name that is banned or muted. `at`, `by` and `text` are those of the latest sanction."""

    name: str
    banned: bool
    muted: bool
    at: int
    by: str | None
    text: str


class Invitation(Struct, frozen=True):
    """An invitation with `uses` left. Only `Moderation.invite` gives its `code`."""

    id: str
    uses: int
    expires: int
    by: str | None = None
    text: str = ""
    code: str | None = None


class Report(Struct, frozen=True):
    """What `sender`, who may be a `guest`, has told the moderators about `name`."""

    id: int
    at: int
    sender: str = field(name="from")
    guest: bool
    name: str
    match: str | None = field(name="instanceID")
    text: str


class LogEntry(Struct, frozen=True):
    """One thing that a moderator or the operator did."""

    id: int
    at: int
    by: str | None
    action: str
    target: str
    text: str


class ResetLink(Struct, frozen=True):
    """Lets a member set a new password, once. `link` starts at its `#` without `--public-url`."""

    name: str
    secret: str
    link: str
    expires: int


@dataclass(repr=False)
class Moderation:
    """Use it as `client.moderation`. All of it is ADM, and `forbidden` for all but moderators.

    An action is never sent twice. If it may not have arrived, it raises `unknown_outcome`.
    """

    _request: Callable[..., Awaitable[Reply]]

    async def ban(self, name: str, reason: str = "") -> None:
        await self._act("ban", name, reason)

    async def unban(self, name: str, reason: str = "") -> None:
        await self._act("unban", name, reason)

    async def mute(self, name: str, reason: str = "") -> None:
        await self._act("mute", name, reason)

    async def unmute(self, name: str, reason: str = "") -> None:
        await self._act("unmute", name, reason)

    async def abort(self, match: str, reason: str = "") -> None:
        """End a match with no winner and no rating."""
        await self._act("abort", match, reason)

    async def reset(self, name: str, reason: str = "") -> ResetLink:
        """Make a link for a member who has forgotten their password."""
        return msgspec.convert((await self._act("reset", name, reason)).data, ResetLink)

    async def invite(
        self, note: str = "", *, uses: int | None = None, days: int | None = None
    ) -> Invitation:
        """Make an invitation code, by default for one use within seven days."""
        words = [*quoting.options({"uses": uses, "days": days}), *quoting.remark(note)]
        return msgspec.convert((await self._request("ADM", "invite", *words)).data, Invitation)

    async def withdraw(self, invitation: str, reason: str = "") -> None:
        """Withdraw an invitation, by its id or its code."""
        await self._act("withdraw", invitation, reason)

    async def close_report(self, report: int, reason: str = "") -> None:
        await self._act("close", str(report), reason)

    async def members(
        self, *, limit: int | None = None, after: str | None = None
    ) -> Page[MemberInfo]:
        return await self._list("members", MemberInfo, limit=limit, after=after)

    async def sanctions(
        self, *, limit: int | None = None, after: str | None = None
    ) -> Page[Sanction]:
        return await self._list("sanctions", Sanction, limit=limit, after=after)

    async def invitations(
        self, *, limit: int | None = None, after: str | None = None
    ) -> Page[Invitation]:
        return await self._list("invitations", Invitation, limit=limit, after=after)

    async def reports(
        self, *, closed: bool = False, limit: int | None = None, after: str | None = None
    ) -> Page[Report]:
        status = "closed" if closed else "open"
        return await self._list("reports", Report, status=status, limit=limit, after=after)

    async def log(self, *, limit: int | None = None, after: str | None = None) -> Page[LogEntry]:
        return await self._list("log", LogEntry, limit=limit, after=after)

    async def _act(self, action: str, target: str, reason: str) -> Reply:
        return await self._request("ADM", action, quoting.word(target), *quoting.remark(reason))

    async def _list(self, name: str, kind: type[T], **options: object) -> Page[T]:
        return page_of(await self._request("ADM", name, repeatable=True, **options), name, kind)
