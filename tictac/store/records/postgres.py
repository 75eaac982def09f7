"""The records in the PostgreSQL database that all nodes share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from tictac.store.postgres.address import DatabaseAddress
from tictac.store.postgres.connection import PostgresConnection
from tictac.store.records.base import RecordsJob, RecordsStore
from tictac.store.records.thread import RecordsThread

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from tictac.store.records.postgres_database import Purpose, RecordsEngine

T = TypeVar("T")

_EXIST = "SELECT to_regclass('tictac_records_format') IS NOT NULL"
MIGRATION_SECONDS = 20.0


class PostgresRecords(RecordsStore):
    """Uses a connection of its own, in the records' thread."""

    shared = True

    def __init__(self, url: str, node: str, timeout: float) -> None:
        self._address = DatabaseAddress(url)
        self._connection = PostgresConnection(self._address, f"tictac {node} records", timeout)
        self._thread = RecordsThread()
        self._engine: RecordsEngine | None = None

    def __str__(self) -> str:
        return str(self._address)

    async def find(self) -> str:
        async def find() -> str:
            if not await self._connection.value(_EXIST):
                return ""
            from tictac.store.records import schema

            return await self._transact(schema.read_id, "read")

        return await self._thread.run(find)

    async def create(self, club: str) -> None:
        async def create() -> None:
            from tictac.store.records import schema

            schema.import_alembic()
            await self._transact(lambda db: schema.create(db, club), "migrate", MIGRATION_SECONDS)

        await self._thread.run(create)

    async def run(self, job: RecordsJob) -> bytes:
        async def run() -> bytes:
            from tictac.store.records.transaction import perform, query_for

            query_for(type(job.request))  # Other nodes must not wait for an import.
            purpose: Purpose = "write" if job.request.writes else "read"
            return await self._transact(lambda db: perform(db, job), purpose)

        return await self._thread.run(run)

    async def close(self) -> None:
        async def drop() -> None:
            self._connection.drop()

        await self._thread.stop(drop)

    async def _transact(
        self, work: Callable[["Connection"], T], purpose: "Purpose", seconds: float = 0
    ) -> T:
        """Run `work` as one transaction, which may take `seconds` if the usual bound is too low."""
        from tictac.store.records.postgres_database import RecordsEngine  # A slow import.

        async def use(connection: Any, pooled: bool) -> T | Exception:
            if self._engine is None or self._engine.connection is not connection:
                self._engine = RecordsEngine(connection, pooled, self._connection.server_timeout)
            return await self._engine.run(work, purpose)

        result = await self._connection.lend(use, seconds)
        if isinstance(result, Exception):
            raise result
        return result
