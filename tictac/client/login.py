"""A login that outlives its connections."""

import asyncio
import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from tictac.client import quoting
from tictac.client.addresses import Place
from tictac.client.connection import ConnectionLostError, ServerConnection
from tictac.client.dialling import Dialler
from tictac.client.errors import Disconnected, Refused, UnencryptedPasswordWarning
from tictac.client.events import EventQueue, Reconnected, Reconnecting
from tictac.client.tracker import MatchTracker
from tictac.protocol.forms import Reply
from tictac.protocol.names import ACCOUNT_TOKEN
from tictac.system.environment import REAL, Now, RandomSource
from tictac.system.timing import DEFAULT, Timing

FIRST_PAUSE = 0.05
"""Seconds before the first retry. The pauses then grow, up to the cluster's heartbeat."""
LONG_SILENCE = 6.0
"""The default `silence` where giving a node up gains nothing, or the nodes are slower to do so."""
TEMPORARY = ("unavailable", "unknown_outcome")
"""The error codes after which a command may succeed if it is tried again."""
CLOSED = "This client has been closed."
FINAL = {
    "replaced": "This player has logged in somewhere else.",
    "name_taken": "Somebody else has taken this player's name.",
    "revoked": "This device has been logged out.",
    "banned": "A moderator has banned you from this server.",
}
"""The server's reasons for closing after which the client must not reconnect."""


@dataclass(frozen=True, repr=False)
class PasswordLogin:
    """With `reset`, the password is a new one. `device` is a label for the account's list."""

    password: str
    reset: str | None = None
    device: str | None = None


@dataclass(eq=False, repr=False)
class ResumingLogin:
    """Keeps one connection logged in, and replaces it when it is lost.

    It ends when it is closed, or when it has failed to reconnect for `patience` seconds.
    """

    dialler: Dialler
    events: EventQueue
    reconnect: bool
    patience: float
    silence: float | None
    """None follows the cluster's `--takeover-after`."""
    now: Now = REAL.time.now
    random: RandomSource = REAL.random
    _connection: ServerConnection = field(init=False)
    _place: Place = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.id = self.token = ""
        self.tab: str | None = None
        """Sets this login apart from others with the same account's token."""
        self._was_shut_out = False
        self.password: PasswordLogin | None = None
        """Used if there is no token, or if a REG whose answer was lost has ended the guest's."""
        self.tracker = MatchTracker(self.events.put, self.now)
        self.ending: Disconnected | None = None
        self.parting = False
        """Whether `Client.bye` has begun, so that the end of the connection is expected."""
        self.timing = DEFAULT
        self._silence = self.silence or LONG_SILENCE
        self._book = self.dialler.book
        self._changed = asyncio.Event()
        self._stray_logins = 0
        """How many attempts to resume were given up.

        Each may still succeed, and replace a later one.
        """
        self._lost_logins = 0
        """How many logins have ended with no word from their node, which may still hold them."""

    @property
    def connected(self) -> bool:
        return not self._connection.closed.is_set()

    @property
    def is_member(self) -> bool:
        return self.token.startswith(ACCOUNT_TOKEN)

    def adopt(self, reply: Reply) -> None:
        """Take the name, id and token that CON or REG has given."""
        self.name, self.id, self.token = reply.data["name"], reply.data["id"], reply.data["token"]
        if self.is_member:
            self.password = None

    def adopt_account(self, reply: Reply) -> None:
        """Take what REG has given. A members-only server lists its nodes only from now on."""
        self.adopt(reply)
        if self._was_shut_out:
            self._ask_for_nodes()

    def warn_of_password(self, place: Place | None = None) -> None:
        if self.dialler.is_exposed(place := place or self._place):
            text = f"The password goes to {place[0]} unencrypted. Give ssl=True if it has TLS."
            warnings.warn(text, UnencryptedPasswordWarning, stacklevel=2)

    def pauses(self) -> Iterator[float]:
        """Growing waits, jittered so that a node's clients don't all come back at once."""
        pause = FIRST_PAUSE
        while True:
            yield pause * self.random.uniform(0.5, 1)
            pause = min(2 * pause, self.timing.heartbeat)

    async def start(self, name: str, token: str, password: PasswordLogin | None = None) -> None:
        """Log in at the first address that answers."""
        self.password = password
        self.name, self.token = quoting.word(name, "bad_name"), token
        await self._log_in_anywhere(None)
        self._task = asyncio.create_task(self._stay_connected())

    async def connection(self) -> ServerConnection:
        """The current connection. If there is none, wait for the next."""
        while self.ending is None:
            if self.connected:
                return self._connection
            self._changed.clear()
            await self._changed.wait()
        raise Disconnected(self.ending.code, self.ending.reason)

    async def close(self) -> None:
        self._end(Disconnected("closed", CLOSED))
        self._task.cancel()
        await asyncio.wait([self._task])

    def _end(self, ending: Disconnected) -> None:
        if self.ending is None:
            self.ending = ending
            self._connection.close(ending.code)
            self.events.end(ending)
            self._changed.set()

    async def _stay_connected(self) -> None:
        try:
            while True:
                await self._maintain(self._connection)
                await self._replace(self._connection)
        except Disconnected as ending:
            self._end(ending)
        except Refused as refusal:
            self._end(Disconnected(refusal.code, FINAL.get(refusal.code, refusal.reason)))
        finally:
            self._end(Disconnected("lost", "The client has stopped."))

    async def _maintain(self, connection: ServerConnection) -> None:
        """Refresh stale matches and the lobby, and wait for the close."""
        subscribed = False
        with contextlib.suppress(ConnectionLostError):
            for pause in self.pauses():
                await self._catch_up(connection)
                subscribed = subscribed or await self._subscribe_again(connection)
                if (subscribed and not self.tracker.stale) or connection.closed.is_set():
                    break
                await asyncio.sleep(pause)
        await connection.closed.wait()

    async def _subscribe_again(self, connection: ServerConnection) -> bool:
        """Send LOB if the last connection had the lobby. False if that must be tried again."""
        try:
            if self.tracker.lobby is not None:
                await connection.send("LOB")
        except Refused as refusal:
            if refusal.code in TEMPORARY:
                return False
            self.tracker.lobby = None
        return True

    def _ask_for_nodes(self) -> None:
        self._connection.send("STA").add_done_callback(self._learn_cluster)

    def _learn_cluster(self, asked: asyncio.Future[Reply]) -> None:
        if asked.cancelled():
            return
        error = asked.exception()
        self._was_shut_out = isinstance(error, Refused) and error.code == "forbidden"
        if error is None:
            nodes = asked.result().data.get("nodes", ())
            if self.dialler.opener is None:
                self._book.learn((node.get("address", "") for node in nodes), self._place)
            leases = [it.get("lease") or LONG_SILENCE for it in nodes if it.get("state") != "down"]
            self.timing = Timing(max(leases, default=LONG_SILENCE))
            if self.silence is None:
                self._silence = max(self.timing.lease, 0 if len(nodes) > 1 else LONG_SILENCE)
                self._connection.silence = self._silence

    async def _catch_up(self, connection: ServerConnection) -> None:
        """Send OBS for each match that resuming left stale: watched, ended or unreachable."""
        tracker = self.tracker
        asked = {
            match: connection.send("OBS", match, *quoting.options({"code": self._code(match)}))
            for match in sorted(tracker.stale)
        }
        for match, reply in asked.items():
            try:
                await reply
            except Refused as refusal:
                if refusal.code not in TEMPORARY:
                    tracker.lose(match, refusal.code)
            else:
                if match not in tracker.states and match not in tracker.ended:
                    # Our seat is gone, so OBS made us an observer. Undo that.
                    connection.send("LEA", match)

    def _code(self, match: str) -> str | None:
        return self.tracker.states[match].code or self.tracker.codes.get(match) or None

    async def _replace(self, old: ServerConnection) -> None:
        if self.parting:
            raise Disconnected("closed", CLOSED)
        self._raise_if_final(old)
        if not self.reconnect:
            raise Disconnected(old.reason, f"The connection has ended ({old.reason}).")
        self.events.put(Reconnecting("", old.reason))
        self._book.learn(old.elsewhere, self._place)
        deadline = self.now() + self.patience
        for pause in self.pauses():
            await asyncio.sleep(pause)
            try:
                await self._log_in_anywhere(self._place)
                break
            except Disconnected as failure:
                if failure.code in FINAL or self.now() >= deadline:
                    raise
        self.events.put(Reconnected(""))

    async def _log_in_anywhere(self, failed: Place | None) -> None:
        problems = []
        for place in self._book.in_order(failed):
            try:
                self._connection, self._place = await self._log_in(place), place
            except (OSError, UnicodeError, ConnectionLostError, Refused) as error:
                if _is_final(error, is_guess=self.password is not None and not self.token):
                    raise
                problems.append(self.dialler.explain(place, error))
            else:
                # STA goes first, so that whoever has had a reply also knows where else to go.
                if self.reconnect and (self.dialler.opener is None or self.silence is None):
                    self._ask_for_nodes()
                return self._changed.set()
        raise Disconnected("unreachable", f"Can't reach {' or '.join(problems)}.")

    async def _log_in(self, place: Place) -> ServerConnection:
        async with asyncio.timeout(self._silence):
            streams = await self.dialler.dial(place)
        connection = ServerConnection(streams, self.tracker, self._silence)
        self.tracker.withdraw = lambda match: connection.send("PLA", match, "resign")
        try:
            await self._send_login(connection, place)
        except BaseException:
            connection.close("lost")
            self._raise_if_final(connection)
            raise
        return connection

    def _raise_if_final(self, connection: ServerConnection) -> None:
        """Raise if the server's reason for closing forbids reconnecting.

        `replaced` is ignored if one of our own abandoned logins may have caused it.
        """
        self._lost_logins += connection.reason in ("lost", "silent", "garbled", "unknown_outcome")
        if connection.is_doubtful and self._lost_logins:
            self._lost_logins -= 1
        elif connection.reason == "replaced" and self._stray_logins:
            self._stray_logins -= 1
        elif connection.reason == "name_taken" and self.password is not None:
            pass  # Our own REG may have taken it.
        elif connection.reason in FINAL:
            raise Disconnected(connection.reason, FINAL[connection.reason]) from None

    async def _send_login(self, connection: ServerConnection, place: Place) -> None:
        # Send CON only once the node has answered MOD. A paused node could otherwise run the CON
        # much later, and replace a newer login.
        await connection.send("MOD", "json")
        self.tracker.stale = set(self.tracker.states)
        try:
            if self.token or self.password is None:
                await self._send_token(connection)
        except Refused as refusal:
            if self.password is None or refusal.code != "name_taken":
                raise
            await self._send_password(connection, place, self.password)
        if self.password is not None and not self.token:
            await self._send_password(connection, place, self.password)

    async def _send_token(self, connection: ServerConnection) -> None:
        tab = self.tab if self.is_member else None
        resuming = quoting.options({"token": self.token or None, "tab": tab})
        self._stray_logins += bool(resuming)
        try:
            self.adopt(await connection.send("CON", self.name, *resuming))
        except Refused as refusal:
            self._stray_logins -= bool(resuming) and refusal.code not in TEMPORARY
            raise
        self._stray_logins -= bool(resuming)
        if resuming:
            await connection.send("PNG")  # Answered after the states of all our seats.

    async def _send_password(
        self, connection: ServerConnection, place: Place, login: PasswordLogin
    ) -> None:
        self.warn_of_password(place)
        plain = quoting.options(
            {"password": login.password, "device": login.device, "tab": self.tab}
        )
        reset = quoting.options({"reset": login.reset})
        try:
            self.adopt(await connection.send("CON", self.name, *plain, *reset))
        except Refused as refusal:
            if not reset or refusal.code != "bad_login":
                raise
            try:  # An attempt whose answer was lost may have used the link up.
                self.adopt(await connection.send("CON", self.name, *plain))
            except Refused:
                raise refusal from None
        await connection.send("PNG")


def _is_final(error: Exception, is_guess: bool) -> bool:
    """Whether trying another node is pointless, because it would give the same error."""
    if isinstance(error, Refused):
        return is_guess if error.code == "limit" else error.code not in (*TEMPORARY, "internal")
    return isinstance(error, Disconnected)
