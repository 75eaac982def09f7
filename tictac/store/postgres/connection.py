"""A connection to whichever database host is the primary, with a timeout on every call.

The host may be a pooler, such as PgBouncer, that runs each transaction in another session. So
nothing that keeps a match safe may depend on the session: each statement brings its own settings.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import asyncpg
from asyncpg.connect_utils import SessionAttribute
from asyncpg.prepared_stmt import PreparedStatement

from tictac.store.base import StoreError
from tictac.store.postgres.address import DatabaseAddress, Host
from tictac.system.tasks import RunningTimeout

log = logging.getLogger(__name__)

T = TypeVar("T")

LEAST_VERSION = 12

_INSPECT = """
SELECT current_setting('server_version_num')::integer / 10000,
    current_setting('transaction_read_only')::boolean,
    current_setting('transaction_isolation'), pg_backend_pid()
"""
# Only for a session of our own: behind a pooler, other clients would inherit these. The keepalives
# make the server end the session of a node that has been cut off.
_SESSION_SETTINGS = """
SET default_transaction_isolation = 'read committed';
SET statement_timeout = {milliseconds};
SET jit = off;
SET tcp_keepalives_idle = 2;
SET tcp_keepalives_interval = 1;
SET tcp_keepalives_count = 3;
SET tcp_user_timeout = 5000;
"""
_REPLICATION_WAIT = "SyncRepWaitForLSN"
"""The server's function that waits for standbys. Unlike a message, its name is never translated."""


class PostgresConnection:
    """A database connection that runs one statement at a time, each as a transaction of its own.

    No transaction spans two round trips, so a node that is paused holds no lock on any row. After a
    failure, the statement may or may not have committed, and the next call opens a new connection.

    Every statement on the store's tables has `{guard}` among its conditions. That becomes a call of
    tictac_guard in additions.sql, which refuses a standby and makes the transaction durable.
    """

    def __init__(self, address: DatabaseAddress, name: str, timeout: float) -> None:
        self._address = address
        self._name = name
        self._timeout = timeout
        self.server_timeout = round(timeout * 2000)
        """Milliseconds after which the server stops a wait that this node has given up on."""
        self._host = 0
        self._connection: asyncpg.Connection[asyncpg.Record] | None = None
        self._pooled = False
        self._statements: dict[str, PreparedStatement[asyncpg.Record]] = {}
        self._unreplicated = False
        self._warned_by: set[str | None] = set()
        """The server's functions whose warnings have been logged."""

    async def fetch(self, statement: str, *arguments: object) -> list[asyncpg.Record]:
        """Run a statement. Returns its rows once it is committed and, if required, replicated."""
        connection = self._connection or await self._connect()
        with self._handling_failure():
            async with RunningTimeout(self._timeout):
                if statement not in self._statements:
                    self._statements[statement] = await self._prepare(connection, statement)
                return await self._statements[statement].fetch(*arguments)

    async def value(self, statement: str, *arguments: object) -> Any:
        """Like `fetch`, but return only the first column of the first row."""
        return (await self.fetch(statement, *arguments))[0][0]

    async def run(self, script: str) -> None:
        """Run several statements as one transaction."""
        connection = self._connection or await self._connect()
        with self._handling_failure():
            async with RunningTimeout(self._timeout):
                await connection.execute(script)

    async def lend(self, use: Callable[[Any, bool], Awaitable[T]], seconds: float = 0) -> T:
        """Give `use` the asyncpg connection, and whether a pooler is behind it.

        The records need this for transactions of several statements.
        """
        connection = self._connection or await self._connect()
        with self._handling_failure():
            async with RunningTimeout(seconds or self._timeout):
                return await use(connection, self._pooled)

    def drop(self) -> None:
        """Abort the connection. An orderly close could wait for ever on a frozen host."""
        connection, self._connection = self._connection, None
        self._statements = {}
        if connection is not None:
            connection.terminate()

    async def _prepare(
        self, connection: "asyncpg.Connection[asyncpg.Record]", statement: str
    ) -> "PreparedStatement[asyncpg.Record]":
        """A statement without a name is sent again with each call, in the same round trip."""
        guarded = statement.replace("{guard}", f"(SELECT tictac_guard({self.server_timeout}))")
        return await connection.prepare(guarded, name="" if self._pooled else None)

    @contextmanager
    def _handling_failure(self) -> Iterator[None]:
        """On an error, drop the connection and raise StoreError."""
        self._unreplicated = False
        try:
            yield
            if self._unreplicated:
                raise StoreError("the wait for synchronous replication was cancelled")
        except Exception as error:
            self._next_host()
            reason = self._describe(error, self._timeout)
            raise StoreError(f"The database at {self._address} failed: {reason}.") from None
        except asyncio.CancelledError:
            self.drop()
            raise

    async def _connect(self) -> "asyncpg.Connection[asyncpg.Record]":
        """Try the hosts in turn, each with its own timeout, in case an earlier one is frozen."""
        problems = []
        timeout = self._address.connect_timeout or self._timeout
        for _ in self._address.hosts:
            try:
                async with RunningTimeout(timeout):
                    return await self._connect_to(self._address.hosts[self._host])
            except Exception as error:
                problems.append(self._describe(error, timeout))
                self._next_host()
            except asyncio.CancelledError:
                self.drop()
                raise
        reasons = "; ".join(dict.fromkeys(problems))
        raise StoreError(f"Can't connect to the database at {self._address}: {reasons}.")

    async def _connect_to(self, host: Host) -> "asyncpg.Connection[asyncpg.Record]":
        connection: asyncpg.Connection[asyncpg.Record] = await asyncpg.connect(
            **self._address.arguments(host, self._name),
            # asyncpg would believe the greeting, which a pooler repeats long after a promotion.
            target_session_attrs=SessionAttribute.any,
            statement_cache_size=0,
        )
        self._connection = connection
        # asyncpg has no public way to its socket.
        self._address.set_keepalives(connection._transport.get_extra_info("socket"))  # type: ignore[attr-defined]
        await self._set_up(connection)
        connection.add_log_listener(self._on_message)
        return connection

    async def _set_up(self, connection: "asyncpg.Connection[asyncpg.Record]") -> None:
        version, read_only, isolation, process = (await connection.fetch(_INSPECT))[0]
        if version < LEAST_VERSION:
            raise StoreError(
                f"it runs PostgreSQL {version}, and tictac needs {LEAST_VERSION} or later"
            )
        if read_only:
            raise StoreError("the server is read-only")
        # A pooler greets its client with a process id of its own making.
        self._pooled = process != connection.get_server_pid()
        if not self._pooled:
            await connection.execute(_SESSION_SETTINGS.format(milliseconds=self.server_timeout))
        elif isolation != "read committed":
            raise StoreError(
                "behind a pooler, run ALTER ROLE CURRENT_USER SET default_transaction_isolation = "
                "'read committed', and have the pooler reconnect"
            )

    def _on_message(self, connection: object, message: asyncpg.PostgresLogMessage) -> None:
        if message.severity_en != "WARNING":
            return
        if message.server_source_function == _REPLICATION_WAIT:
            # If its wait is cancelled, a commit reports success with only this warning.
            self._unreplicated = True
        elif message.server_source_function not in self._warned_by:
            # A warning such as the one about wraparound comes with every commit.
            self._warned_by.add(message.server_source_function)
            log.warning("The database warns: %s.", self._first_line(message.message))

    def _next_host(self) -> None:
        self.drop()
        self._host = (self._host + 1) % len(self._address.hosts)

    def _describe(self, error: Exception, timeout: float) -> str:
        if isinstance(error, StoreError):
            return str(error)
        if isinstance(error, TimeoutError):
            return f"no answer within {timeout:g} s"
        if isinstance(error, ConnectionRefusedError):
            return "connection refused"
        if isinstance(error, FileNotFoundError):
            missing = " or ".join(self._address.missing_files())
            return f"there is no file at {missing}" if missing else "there is no such socket"
        return self._first_line(error)

    def _first_line(self, message: object) -> str:
        """The later lines may quote the rows of a match."""
        lines = self._address.censor(str(message)).splitlines()
        return lines[0].rstrip(".") if lines else type(message).__name__
