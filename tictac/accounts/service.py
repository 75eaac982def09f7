"""What a player does with an account: making it, changing it, and deleting it."""

import re
from dataclasses import dataclass

from tictac.accounts import requests as rq
from tictac.accounts.hashing import hash_invitation
from tictac.accounts.logins import Logins
from tictac.accounts.seats import SeatMarking
from tictac.cluster.messages import Call, Caller
from tictac.config.settings import Settings
from tictac.protocol.commands import ChangePassword, DeleteAccount, Register
from tictac.protocol.look_alikes import is_invisible
from tictac.protocol.names import fold
from tictac.sessions.registry import Rights
from tictac.store.records.request import RefusalError

_is_reserved = re.compile(r"arena(\..*)?|bot[0-9]+").fullmatch
"""The names that the arena and seated bots use."""
_LOOPBACK = re.compile("7f[0-9a-f]{6}|0{16}|").fullmatch
"""Matches a `Session.address` that is in 127.0.0.0/8, is that of ::1, or is empty."""


@dataclass
class AccountService:
    """Each method raises RefusalError if it does nothing."""

    logins: Logins
    seats: SeatMarking
    settings: Settings

    async def register(self, call: Call, command: Register) -> None:
        """Make the account. The connection is then logged in to it, and gets its reply."""
        logins, caller, signup = self.logins, call.caller, self._signup(call.caller, command)
        await logins.records.keeper.ensure_records()
        await logins.records.run(signup)
        password = command.password and await logins.hashing.hash(command.password)
        token, device = logins.new_device(command.device, command.address)
        if not caller.checked:  # It must be able to use its seats, even if the rest fails.
            logins.sessions.tell(caller.conn, Rights())
        with logins.watcher.exempting(caller):
            await self.seats.mark_all(caller, command)
            verdict = await logins.records.run(rq.CreateAccount(signup, password, device))
            await logins.watcher.spread()
            logins.sessions.log_out(caller)
            await logins.enter(call, token, verdict)

    async def change_password(self, caller: Caller, command: ChangePassword) -> None:
        logins = self.logins
        guess = await logins.guess(caller.name, command.old, command.address)
        password = await logins.hashing.hash(command.new)
        if not await logins.records.run(rq.SetPassword(rq.Member.of(caller), guess, password)):
            raise _wrong_password()
        await logins.watcher.spread()

    async def log_out(self, caller: Caller, device: str) -> None:
        member = rq.Member.of(caller)
        await self.logins.records.run(rq.RevokeDevice(member, device or member.device))
        await self.logins.watcher.spread()

    async def delete(self, caller: Caller, command: DeleteAccount) -> None:
        if command.is_playing:
            raise RefusalError("Finish or resign your matches first.", "already_seated")
        guess = await self.logins.guess(caller.name, command.password, command.address)
        if not await self.logins.records.run(rq.RemoveAccount(rq.Member.of(caller), guess)):
            raise _wrong_password()
        await self.logins.watcher.spread()

    def _signup(self, caller: Caller, command: Register) -> rq.CheckSignup:
        policy = self.settings.signup
        if caller.device:
            raise RefusalError("You have an account already.", "already_connected")
        if policy == "closed":
            raise RefusalError("This server takes no new members.", "forbidden")
        if policy == "invite" and not command.invite:
            raise RefusalError("To register here you need an invitation code.", "forbidden")
        if _is_reserved(fold(caller.name)) or is_invisible(caller.name):
            raise RefusalError(f"Nobody can register the name {caller.name}.", "forbidden")
        invite = hash_invitation(command.invite) if policy == "invite" else None
        is_limited = self.settings.limits.loopback or not _LOOPBACK(command.address)
        return rq.CheckSignup(caller.name, caller.player, invite, command.address * is_limited)


def _wrong_password() -> RefusalError:
    return RefusalError("That is not your password.", "bad_login")
