"""Carries out the orders of moderators and of the operator."""

import contextlib
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import quote

from tictac.accounts.hashing import hash_invitation, hash_secret
from tictac.accounts.requests import Member
from tictac.accounts.watcher import LoginWatcher
from tictac.cluster.admin import MatchOrderError, order_match
from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import MatchOrder
from tictac.config.settings import Settings
from tictac.moderation import requests as rq
from tictac.moderation.columns import COLUMNS
from tictac.moderation.forfeits import LONGEST_GRACE
from tictac.moderation.inputs import INVITATION_ID
from tictac.moderation.known_names import require_known
from tictac.protocol.club.moderation import ListAction, Moderate, SanctionAction
from tictac.protocol.names import TOKEN_BYTES, random_word
from tictac.records.access import Records
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RecordsAwayError, RefusalError

MAKING_ATTEMPTS = 5
"""Making the records can take a slow machine longer than one request waits."""


@dataclass
class ModerationService:
    """Each write checks the moderator's rights again, and adds to the log, in its transaction."""

    records: Records
    watcher: LoginWatcher
    locator: MatchLocator
    settings: Settings

    async def as_moderator(self, by: Member, order: Moderate) -> dict[str, Any]:
        """The reply as JSON has it. Raises RefusalError."""
        await self.records.run(rq.CheckModerator(by))
        if order.action in ("grant", "revoke"):
            raise RefusalError("Only the server's operator may do that.", "forbidden")
        return await self._carry_out(by, order)

    async def as_operator(self, order: Moderate) -> dict[str, Any]:
        """The same, for somebody who has the cookie. There may be no records yet."""
        keeper = self.records.keeper
        await keeper.look_again()
        if order.action in ("ban", "mute", "abort", "invite"):
            if refusal := keeper.router.check_upgraded(Moderate):
                raise RecordsAwayError(refusal.reason)
            if order.action in ("ban", "mute") and not self.records.exist:
                await require_known(self.records, order.target)  # A slip must not make records.
            for _ in range(MAKING_ATTEMPTS - 1):  # The order's own write is the last attempt.
                with contextlib.suppress(RecordsAwayError):
                    await keeper.ensure_records()
        elif not self.records.exist:
            if not keeper.is_sure():
                raise RecordsAwayError
            if order.action in COLUMNS:
                return {order.action: []}
            reason = "This club has no members or records yet. A player registers with REG."
            raise RefusalError(reason, "bad_argument")
        return await self._carry_out(None, order)

    async def _carry_out(self, by: Member | None, order: Moderate) -> dict[str, Any]:
        run, target, text = self.records.run, order.target, order.text
        match order.action:
            case "ban" | "unban" | "mute" | "unmute":
                await self._sanction(by, order)
            case "abort":
                await self._abort(by, order)
            case "grant" | "revoke":
                await run(rq.SetModerator(target, order.action == "grant", text))
            case "withdraw":
                await run(rq.WithdrawInvitation(by, target, text))
            case "close":
                await run(rq.CloseReport(by, int(target), text))
            case "reset":
                return await self._reset(by, order)
            case "invite":
                return await self._invite(by, order)
            case _:
                return await self._list(by, order)
        return {}

    async def _sanction(self, by: Member | None, order: Moderate) -> None:
        await require_known(self.records, order.target)
        action = cast(SanctionAction, order.action)
        grace = round(1000 * min(self.settings.grace, LONGEST_GRACE))
        await self.records.run(rq.SetSanction(by, action, order.target, order.text, grace))
        await self.watcher.spread()

    async def _abort(self, by: Member | None, order: Moderate) -> None:
        found = await self.locator.find(order.target, hops=0)
        if isinstance(found, Refusal):
            raise RefusalError(found.reason, found.code)
        if not isinstance(found, str):
            raise RefusalError(f"Match {order.target} is over already.", "finished")
        entry = await self.records.run(rq.LogAbort(by, order.target, order.text))
        try:
            await order_match(self.records.queries, MatchOrder(order.target, "end"))
        except MatchOrderError as error:
            if error.code != "unknown_outcome":
                with contextlib.suppress(RefusalError):
                    await self.records.run(rq.UnlogAbort(entry))
            raise RefusalError(str(error), error.code) from None

    async def _reset(self, by: Member | None, order: Moderate) -> dict[str, Any]:
        secret = self.records.environment.random.randbytes(TOKEN_BYTES).hex()
        it = await self.records.run(
            rq.IssueReset(by, order.target, hash_secret(secret), order.text)
        )
        return {
            "name": it.name,
            "secret": secret,
            "link": self._link(f"reset/{quote(it.name)}/{secret}"),
            "command": f"CON 1 {it.name} reset={secret} password=NEW",
            "expires": it.expires // 1000,
        }

    def _link(self, route: str) -> str:
        """The route is in the fragment, which a browser sends to no server."""
        page = self.settings.public_url and f"{self.settings.public_url}/"
        return f"{page}#/{route}"

    async def _invite(self, by: Member | None, order: Moderate) -> dict[str, Any]:
        code = "-".join(random_word(self.records.environment.random.choice, 4) for _ in range(4))
        stored = hash_invitation(code)
        request = rq.IssueInvitation(by, stored, order.uses, order.days, order.text)
        expires = await self.records.run(request) // 1000
        terms = {"uses": order.uses, "expires": expires, "signup": self.settings.signup}
        return {
            "id": stored[:INVITATION_ID],
            "code": code,
            "link": self._link(f"join/{code}"),
            **terms,
        }

    async def _list(self, by: Member | None, order: Moderate) -> dict[str, Any]:
        kind, closed = cast(ListAction, order.action), order.target == "closed"
        request = rq.ReadModerationList(by, kind, closed, order.limit, order.after)
        page = await self.records.run(request)
        return {kind: page.rows} | ({"next": page.next} if page.next else {})
