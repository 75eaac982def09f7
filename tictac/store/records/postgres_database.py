"""SQLAlchemy on one of our own PostgreSQL connections."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

from sqlalchemy import Connection, StaticPool
from sqlalchemy.exc import DBAPIError, StatementError
from sqlalchemy.ext.asyncio import create_async_engine

from tictac.store.records.transaction import QueryError

T = TypeVar("T")

Purpose: TypeAlias = Literal["read", "write", "migrate"]

_BUGS = ("21", "22", "23", "42", "54")
"""The classes of SQLSTATE that a statement or its values are to blame for."""
_NO_PRIVILEGE = "42501"

_READ = """
SELECT tictac_guard({timeout}), set_config('transaction_read_only', 'on', true),
    set_config('idle_in_transaction_session_timeout', '10000', true)
"""
# A node that is paused while it has the lock holds up all others. The server ends its session if it
# is between two statements. But no timeout runs between the preparing of a statement and its
# execution, or while a result is being sent, so then a node that waits ends that session.
_LOCK = """
DO $$ BEGIN
    PERFORM tictac_guard(500),
        set_config('idle_in_transaction_session_timeout', '{pause}', true);
    FOR attempt IN 1 .. ({pause} + {timeout}) / 500 LOOP
        BEGIN
            PERFORM pg_advisory_xact_lock({key}), tictac_guard({timeout});
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_stat_clear_snapshot();
            PERFORM pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'advisory' AND granted AND datname = current_database()
                AND (classid::bigint << 32 | objid::bigint) = {key}
                AND wait_event_type = 'Client'
                AND state_change < clock_timestamp() - interval '{pause} ms';
        END;
    END LOOP;
    RAISE lock_not_available USING MESSAGE = 'another node keeps the records locked';
END $$
"""


class RecordsEngine:
    """Runs transactions on one asyncpg connection. Behind a pooler it names no statement."""

    def __init__(self, connection: Any, pooled: bool, timeout: int) -> None:
        """`timeout` is the milliseconds after which the server stops waiting for a lock."""
        self.connection = connection
        unnamed = {"prepared_statement_cache_size": 0, "prepared_statement_name_func": str}

        async def given() -> Any:
            return connection

        def adapt() -> Any:
            driver = self._engine.dialect.loaded_dbapi
            return driver.connect(async_creator_fn=given, **(unnamed if pooled else {}))

        self._engine = create_async_engine(
            "postgresql+asyncpg://", creator=adapt, poolclass=StaticPool, hide_parameters=True
        )
        # All statements of a read see the same moment, as they do on SQLite.
        self._for_reads = self._engine.execution_options(isolation_level="REPEATABLE READ")
        self._first_statements = {
            "read": _READ.format(timeout=timeout),
            "write": _LOCK.format(key=int.from_bytes(b"tictacW"), pause=1500, timeout=timeout),
            "migrate": _LOCK.format(key=int.from_bytes(b"tictacM"), pause=10_000, timeout=timeout),
        }

    async def run(self, work: Callable[[Connection], T], purpose: Purpose) -> T | Exception:
        """Raises the faults of the database, and returns the exceptions of the work itself."""
        try:
            async with (self._for_reads if purpose == "read" else self._engine).begin() as db:
                await db.exec_driver_sql(self._first_statements[purpose])
                return await db.run_sync(work)
        except StatementError as error:
            cause = (error.orig and error.orig.__cause__) or error.orig or error
            if isinstance(error, DBAPIError) and not _is_bug(cause, error.statement or ""):
                raise cause from None
            return QueryError.of(error, cause)
        except OSError:
            raise
        except Exception as error:
            if self.connection.is_closed():
                raise
            return error


def _is_bug(cause: BaseException, statement: str) -> bool:
    state = getattr(cause, "sqlstate", None) or ""
    if state == "25006":  # A standby is refused by the guard, so elsewhere a read has written.
        return "tictac_guard" not in statement
    return state.startswith(_BUGS) and state != _NO_PRIVILEGE
