"""The records in an open SQLite database. Every call blocks."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import StaticPool, create_engine, inspect
from sqlalchemy.exc import StatementError

from tictac.store.records import schema
from tictac.store.records.base import RecordsJob
from tictac.store.records.transaction import QueryError, perform
from tictac.store.sqlite.file import RECORDS_ID

_BUGS = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_TOOBIG,
)
"""The errors that a statement or its values are to blame for."""


class RecordsDatabase:
    """Raises sqlite3's own errors for faults of the file or the disk."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        """The connection must have an `isolation_level` of None."""
        self.connection = connection
        connection.execute("PRAGMA foreign_keys = ON")
        engine = create_engine(
            "sqlite://", creator=lambda: connection, poolclass=StaticPool, hide_parameters=True
        )
        self.db = engine.connect()

    def create(self, club: str) -> None:
        with self._transaction(writes=True):
            self.connection.execute(f"PRAGMA application_id = {int.from_bytes(RECORDS_ID)}")
            schema.create(self.db, club)

    def read_id(self) -> str:
        """The records' id. Raises StoreError if their format is too new."""
        with self._transaction(writes=False):
            return schema.read_id(self.db)

    def read_format(self) -> int:
        with self._transaction(writes=False):
            return schema.read_format(self.db)

    def read_columns(self) -> dict[str, list[str]]:
        """The names of every table's columns, as the file has them."""
        with self._transaction(writes=False):
            found = inspect(self.db).get_multi_columns()
        return {table: [it["name"] for it in columns] for (_, table), columns in found.items()}

    def run(self, job: RecordsJob) -> bytes:
        with self._transaction(job.request.writes):
            changes = self.connection.total_changes
            result = perform(self.db, job)
            if not job.request.writes and self.connection.total_changes != changes:
                raise QueryError(f"{type(job.request).__name__} is a read, but its query writes.")
            return result

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[None]:
        try:
            with self.db.begin():
                self.connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield
        except StatementError as error:
            cause = error.orig or error
            if getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _BUGS:
                raise QueryError.of(error, cause) from None
            raise cause from None
        finally:
            self.connection.rollback()  # A commit that fails may leave its transaction open.

    def close(self) -> None:
        self.db.close()
        self.connection.close()
