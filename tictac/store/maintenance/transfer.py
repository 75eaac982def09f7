"""Copies a stopped club from its SQLite files into a PostgreSQL database, in one transaction.

So a transfer that fails leaves none of its rows, and can be run again. One that succeeds leaves a
digest of the files in the table `tictac_transfer`, by which a repeat knows that it is done.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import Boolean, Connection, MetaData, Table, inspect, text

from tictac.store.base import StoreError
from tictac.store.maintenance.folder import explaining
from tictac.store.maintenance.node_file import Rows
from tictac.store.maintenance.source import ClubFiles
from tictac.store.postgres import schema as store_schema
from tictac.store.postgres.address import DatabaseAddress
from tictac.store.postgres.connection import PostgresConnection
from tictac.store.records import schema
from tictac.store.records.postgres_database import RecordsEngine
from tictac.store.records.sqlite_database import RecordsDatabase
from tictac.store.records.transaction import QueryError

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is given a table's name, how many of its rows have been copied, and how many there are."""

BATCH_ROWS, BATCH_BYTES = 10_000, 16 * 2**20
CONNECT_SECONDS, BATCH_SECONDS, TRANSFER_SECONDS = 10.0, 300.0, 86_400.0

_SETTINGS = f"""
SELECT set_config('statement_timeout', '{BATCH_SECONDS:.0f}s', true),
    set_config('idle_in_transaction_session_timeout', '{BATCH_SECONDS:.0f}s', true)
"""
_RUNNING = "SELECT node FROM tictac_leases WHERE fenced IS NULL AND expires > clock_timestamp()"
# Its batch is not that of its matches, so that no reader takes them for unreplicated.
_ADD_LEASE = """
INSERT INTO tictac_leases (id, node, batch, expires, fenced) VALUES (:id, :node, 1, now(), now())
"""


async def transfer(files: ClubFiles, address: DatabaseAddress, progress: Progress) -> bool:
    """Returns False if an earlier transfer has copied these same files. Raises StoreError."""
    connection = PostgresConnection(address, "tictac transfer", CONNECT_SECONDS)

    async def use(driver: Any, pooled: bool) -> bool | Exception:
        engine = RecordsEngine(driver, pooled, connection.server_timeout)
        return await engine.run(lambda db: _Transfer(files, db, address, progress).run(), "migrate")

    try:
        await store_schema.migrate(connection)
        result = await connection.lend(use, TRANSFER_SECONDS)
    finally:
        connection.drop()
    if isinstance(result, QueryError):
        reason = " ".join(str(result).split())
        raise StoreError(f"The database at {address} refused the transfer: {reason}.")
    if isinstance(result, Exception):
        raise result
    return result


@dataclass
class _Transfer:
    files: ClubFiles
    db: Connection
    address: DatabaseAddress
    progress: Progress

    def run(self) -> bool:
        self._run(_SETTINGS)
        self._run("LOCK tictac_leases IN EXCLUSIVE MODE")  # No node can start meanwhile.
        if inspect(self.db).has_table("tictac_transfer"):
            # It is a write, because only that waits until the earlier transfer is replicated.
            same = "UPDATE tictac_transfer SET digest = digest WHERE digest = :it RETURNING true"
            if self._run(same, it=self.files.digest):
                return False
        self._require_unused()
        if self.files.records is not None:
            self._copy_records(self.files.records)
        self._copy_matches()
        self._run("CREATE TABLE IF NOT EXISTS tictac_transfer (digest text PRIMARY KEY)")
        self._run("INSERT INTO tictac_transfer VALUES (:it)", it=self.files.digest)
        return True

    def _require_unused(self) -> None:
        if node := self._run(_RUNNING):
            raise StoreError(f"Node {node} is using {self.address}; stop every node first.")
        if club := schema.read_id(self.db):
            has = "this club from another time" if club == self.files.club else "another club"
        elif self._run("SELECT true FROM tictac_matches LIMIT 1"):
            has = "other matches"
        else:
            return
        raise StoreError(f"{self.address} has {has}, and was left as it is; use a new database.")

    def _copy_records(self, records: RecordsDatabase) -> None:
        path = self.files.records_path
        schema.migrate(self.db, to=records.read_format())
        with explaining(path):
            columns = records.read_columns()
        del columns[schema.FORMAT_TABLE]
        target = MetaData()
        target.reflect(self.db, only=lambda name, _: name in columns)
        for name, own in columns.items():
            if name not in target.tables or set(own) != set(target.tables[name].c.keys()):
                raise StoreError(f"The table {name} in {path} is not one that this release has.")
        for table in target.sorted_tables:  # Each comes after those that it refers to.
            with explaining(path):
                [(count,)] = records.connection.execute(f'SELECT count(*) FROM "{table.name}"')
            self._copy(table.name, self._read(records, table), count)
        schema.migrate(self.db)

    def _read(self, records: RecordsDatabase, table: Table) -> Rows:
        flags = [n for n, column in enumerate(table.c) if isinstance(column.type, Boolean)]
        names = ", ".join(f'"{column.name}"' for column in table.c)
        with explaining(self.files.records_path):
            for row in records.connection.execute(f'SELECT {names} FROM "{table.name}"'):
                values = list(row)
                for n in flags:  # SQLite has them as numbers.
                    values[n] = None if row[n] is None else bool(row[n])
                yield tuple(values)

    def _copy_matches(self) -> None:
        nodes, counts = self.files.nodes, Counter[str]()
        for node in nodes:
            counts.update(node.counts())
            self._run(_ADD_LEASE, id=node.lease, node=node.node)
        for table, count in counts.items():
            self._copy(table, chain(*(node.rows(table) for node in nodes)), count)
        failures = {key: cause for node in nodes for key, cause in node.failures.items() if cause}
        uptimes = {(it.run, it.began): it.until for node in nodes for it in node.uptimes}
        small: dict[str, list[tuple[Any, ...]]] = {
            "tictac_failures": list(failures.items()),
            "tictac_uptimes": [(*key, until) for key, until in uptimes.items()],
            "tictac_sleeper_counts": [(0, counts["tictac_sleepers"])],
        }
        for table, rows in small.items():
            self._run(f"DELETE FROM {table}")  # A node that tried the database may have left some.
            self._copy(table, rows, len(rows))

    def _copy(self, table: str, rows: Iterable[tuple[Any, ...]], count: int) -> None:
        """Fill an empty table, and check that it then has `count` rows."""
        adapter: Any = self.db.connection.dbapi_connection
        done = 0
        for batch in _batches(rows):
            adapter.run_async(lambda driver, batch=batch: self._send(driver, table, batch))
            if (done := done + len(batch)) < count:
                self.progress(table, done, count)
        self._run(f'ANALYZE "{table}"')
        if (found := self._run(f'SELECT count(*) FROM "{table}"')) != count:
            raise StoreError(f"{table} got {found} rows and not {count}, so nothing was kept.")
        self.progress(table, count, count)

    async def _send(self, driver: Any, table: str, batch: Sequence[tuple[Any, ...]]) -> None:
        try:
            async with asyncio.timeout(BATCH_SECONDS):
                await driver.copy_records_to_table(table, records=batch)
        except asyncpg.UniqueViolationError:
            twice = f"A row of {table} is there twice. Is one store a copy of another?"
            raise StoreError(f"{twice} Nothing was kept.") from None
        except (asyncpg.DataError, ArithmeticError, TypeError, ValueError) as error:
            kind = type(error).__name__  # The message may quote a secret.
            reason = f"A value in {table} does not fit PostgreSQL ({kind})"
            raise StoreError(f"{reason}, so nothing was kept.") from None
        except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
            reason = self.address.censor(str(error)).partition("\n")[0] or "no answer"
            failed = f"The database at {self.address} failed on {table}: {reason.rstrip('.')}"
            raise StoreError(f"{failed}. Nothing was kept.") from None

    def _run(self, statement: str, **values: object) -> Any:
        """The first value of the result, if it has any."""
        result = self.db.execute(text(statement), values)
        return result.scalar() if result.returns_rows else None


def _batches(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, bytes | str))
        if len(batch) >= BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
