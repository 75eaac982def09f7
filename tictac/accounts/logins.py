"""Logs a connection in, as a guest or to an account."""

import contextlib
from dataclasses import dataclass

from msgspec.structs import replace

from tictac.accounts import requests as rq
from tictac.accounts.hashing import PasswordHashing, hash_secret
from tictac.accounts.requests import LoginQuestion, LoginVerdict, NewDevice
from tictac.accounts.watcher import LoginWatcher, rights_in
from tictac.cluster.messages import Call, Caller
from tictac.cluster.router import MessageRouter
from tictac.players.names import NameRegistry
from tictac.protocol.commands import Connect, Register
from tictac.protocol.names import ACCOUNT_TOKEN, TOKEN_BYTES, fold, player_id
from tictac.records.access import Records
from tictac.sessions.registry import LoggedIn, SessionRegistry
from tictac.store.records.request import RecordsAwayError, RefusalError
from tictac.system.environment import RandomSource

GUEST_PATIENCE = 1.0
"""Seconds that a guest waits for the records. The login then goes on, and is checked later."""
MOST_CONNECTIONS = 256
"""Of one account, on one node."""


@dataclass
class Logins:
    """Each method raises RefusalError, or has the psocket write the reply and attach the seats."""

    records: Records
    names: NameRegistry
    sessions: SessionRegistry
    watcher: LoginWatcher
    hashing: PasswordHashing
    router: MessageRouter
    random: RandomSource

    async def connect(self, call: Call, command: Connect) -> None:
        if not (command.password or command.token.startswith(ACCOUNT_TOKEN)):
            return await self._as_guest(call, command)
        # A node of the first release would give the account's seats to whoever has its id.
        if refusal := self.router.check_upgraded(Register):
            raise RecordsAwayError(refusal.reason)
        if not await self.records.find():
            raise RefusalError(rq.WRONG_LOGIN, "bad_login")
        if command.token:
            token, verdict = command.token, await self._by_token(command)
        else:
            token, device = self.new_device(command.device, command.address)
            verdict = await self._by_password(command, device)
        return await self.enter(call, token, verdict, command.tab)

    def new_device(self, label: str, address: str) -> tuple[str, NewDevice]:
        """A new token, and what the records keep of it."""
        token = ACCOUNT_TOKEN + self.random.randbytes(TOKEN_BYTES).hex()
        return token, NewDevice(self.random.randbytes(4).hex(), hash_secret(token), label, address)

    async def guess(self, name: str, password: str, address: str) -> rq.Guess:
        """Compare a password with the account's. Only the records may tell how that went."""
        stored = await self.records.run(rq.ReadPassword(fold(name), address))
        return rq.Guess(fold(name), address, stored, await self.hashing.verify(stored, password))

    async def enter(self, call: Call, token: str, verdict: LoginVerdict, tab: str = "") -> None:
        """Log in to the account that the records have confirmed."""
        _require_ok(verdict, verdict.name)
        if len(self.sessions.named(fold(verdict.name))) >= MOST_CONNECTIONS:
            raise RefusalError(f"An account may have {MOST_CONNECTIONS} connections.", "limit")
        device = f"{verdict.device}/{tab}" if tab else verdict.device
        caller = replace(call.caller, name=verdict.name, player=verdict.account, device=device)
        await self._claim(call, replace(caller, checked=True), token, verdict, resuming=True)

    async def _as_guest(self, call: Call, command: Connect) -> None:
        token, verdict = command.token or self.random.randbytes(TOKEN_BYTES).hex(), None
        player = player_id(token, command.name)
        if self.records.exist:
            check = rq.CheckLogins([LoginQuestion(fold(command.name), player)])
            try:
                [verdict] = await self.records.run(check, GUEST_PATIENCE)
                _require_ok(verdict, command.name)
            except RecordsAwayError:
                # On a shared store no match runs meanwhile, and REG may have missed one that was
                # changing owners.
                if command.token and self.records.keeper.store.shared:
                    raise
        caller = replace(call.caller, name=command.name, player=player, checked=bool(verdict))
        await self._claim(call, caller, token, verdict, resuming=bool(command.token))

    async def _claim(
        self, call: Call, caller: Caller, token: str, verdict: LoginVerdict | None, resuming: bool
    ) -> None:
        if (login := await self.names.log_in(caller, resuming)) is None:
            raise RefusalError(
                f"Somebody else is called {caller.name}. Pick another.", "name_taken"
            )
        rights = rights_in(verdict) if verdict else None
        news = LoggedIn(call.number, login.caller, token, login.seats, rights, login.unasked)
        self.sessions.tell(caller.conn, news)
        self.watcher.note_login(caller, verdict)

    async def _by_token(self, command: Connect) -> LoginVerdict:
        question = LoginQuestion(fold(command.name), token=hash_secret(command.token))
        [verdict] = await self.records.run(rq.CheckLogins([question]))
        if verdict.is_rarely_used:
            self.watcher.tasks.start(self._note_use(rq.Member(verdict.account, verdict.device)))
        return verdict

    async def _note_use(self, member: rq.Member) -> None:
        with contextlib.suppress(RefusalError):
            await self.records.run(rq.NoteDeviceUsed(member))

    async def _by_password(self, command: Connect, device: NewDevice) -> LoginVerdict:
        if command.reset:
            reset = rq.CheckReset(fold(command.name), hash_secret(command.reset))
            await self.records.run(reset)
            password = await self.hashing.hash(command.password)
            verdict = await self.records.run(rq.LogInByReset(reset, password, device))
            await self.watcher.spread()
            return verdict
        guess = await self.guess(command.name, command.password, command.address)
        try:
            found = await self.records.run(rq.LogInByPassword(guess, device))
        except RecordsAwayError:  # At worst there is a device whose token nobody has.
            raise RecordsAwayError from None
        if found is None:
            raise RefusalError(rq.WRONG_LOGIN, "bad_login")
        return found


def _require_ok(verdict: LoginVerdict, name: str) -> None:
    if verdict.outcome == "banned":
        raise RefusalError(rq.BANNED, "forbidden")
    if verdict.outcome == "revoked":
        raise RefusalError("That token has been logged out. Log in again.", "bad_login")
    if verdict.outcome == "name_taken":
        reason = f"{name} is a member's name. Give its password, or pick another."
        raise RefusalError(reason, "name_taken")
