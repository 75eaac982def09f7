"""One connection to whichever host is the primary, with a deadline on everything."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import asyncpg
from asyncpg.connect_utils import SessionAttribute

from tictac.store.base import StoreError
from tictac.store.postgres.address import Address

# What we rely on, whatever the server's defaults are. The keepalives make the server let go of
# the locks of a node that has been cut off.
_SETTINGS = """
SET client_min_messages = warning;
SET default_transaction_isolation = 'read committed';
SET statement_timeout = {milliseconds};
SET jit = off;
SET tcp_keepalives_idle = 2;
SET tcp_keepalives_interval = 1;
SET tcp_keepalives_count = 3;
SET tcp_user_timeout = 5000;
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') IN ('off', 'local');
"""


class Session:
    """Runs one statement at a time, each as a transaction of its own.

    No transaction spans two round trips, so a node that is paused holds no lock on any row.
    After any failure the outcome is unknown, and the next call connects afresh.
    """

    def __init__(self, address: Address, name: str, patience: float) -> None:
        self._address = address
        self._name = name
        self._patience = patience
        self._host = 0
        self._connection: asyncpg.Connection[asyncpg.Record] | None = None
        self._warning = ""

    async def fetch(self, statement: str, *arguments: object) -> list[asyncpg.Record]:
        """The rows of a statement that has committed, and been replicated if that is required."""
        connection = self._connection or await self._connect()
        with self._guard():
            async with asyncio.timeout(self._patience):
                return await connection.fetch(statement, *arguments)

    async def value(self, statement: str, *arguments: object) -> Any:
        """The first column of the one row that `fetch` would give."""
        return (await self.fetch(statement, *arguments))[0][0]

    async def run(self, script: str) -> None:
        """Run several statements as one transaction."""
        connection = self._connection or await self._connect()
        with self._guard():
            async with asyncio.timeout(self._patience):
                await connection.execute(script)

    def drop(self) -> None:
        """Hang up at once. A polite goodbye could wait for ever on a frozen host."""
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.terminate()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        self._warning = ""
        try:
            yield
            if self._warning:
                # A wait for replication that is cancelled reports success, with only a warning.
                raise RuntimeError(self._warning)
        except Exception as error:
            self._move_on()
            raise StoreError(
                f"The database at {self._address} failed: {self._describe(error)}."
            ) from None
        except asyncio.CancelledError:
            self.drop()
            raise

    async def _connect(self) -> "asyncpg.Connection[asyncpg.Record]":
        """Give each host its own time, so that a frozen one can't use up the others'."""
        problems = []
        for _ in self._address.urls:
            try:
                async with asyncio.timeout(self._patience):
                    return await self._dial(self._address.urls[self._host])
            except Exception as error:
                problems.append(self._describe(error))
                self._move_on()
            except asyncio.CancelledError:
                self.drop()
                raise
        reasons = "; ".join(dict.fromkeys(problems))
        raise StoreError(f"Can't connect to the database at {self._address}: {reasons}.")

    async def _dial(self, url: str) -> "asyncpg.Connection[asyncpg.Record]":
        self._connection = connection = await asyncpg.connect(
            url,
            target_session_attrs=SessionAttribute.read_write,
            server_settings={"application_name": self._name},
        )
        await connection.execute(_SETTINGS.format(milliseconds=round(self._patience * 2000)))
        connection.add_log_listener(self._note)
        return connection

    def _note(self, connection: object, message: asyncpg.PostgresLogMessage) -> None:
        self._warning = str(message)

    def _move_on(self) -> None:
        self.drop()
        self._host = (self._host + 1) % len(self._address.urls)

    def _describe(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"no answer within {self._patience:g} s"
        if isinstance(error, ConnectionRefusedError):
            return "connection refused"
        if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
            return "the server is read-only"
        # Later lines give details, which may quote the rows of a match.
        lines = self._address.censor(str(error)).splitlines()
        return lines[0].rstrip(".") if lines else type(error).__name__
