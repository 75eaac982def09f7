"""Runs one request's query as a transaction. It is the same for every database, and it blocks."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Executable,
    LargeBinary,
    MetaData,
    Row,
    Table,
    Text,
    delete,
    insert,
    select,
    update,
)
from sqlalchemy.exc import StatementError

from tictac.store.records.base import RecordsJob
from tictac.store.records.request import encode

KEPT_RESULTS = 10_000
"""A repeat of a write is recognised until this many others have followed it."""

metadata = MetaData()
"""Has the tables of the features that have been imported. Their names start with `tictac_`."""

club = Table(
    "tictac_club",
    metadata,
    Column("id", Text, primary_key=True),
    Column("writes", BigInteger, nullable=False),
)
results = Table(
    "tictac_write_results",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False, unique=True),
    Column("result", LargeBinary, nullable=False),
)

_QueryFunction = TypeVar("_QueryFunction", bound=Callable[..., Any])
QUERIES: dict[type, Callable[..., Any]] = {}


class QueryError(Exception):
    """A statement failed through a bug in its query. The message has none of its values."""

    @classmethod
    def of(cls, error: StatementError, cause: BaseException) -> "QueryError":
        """Drivers quote values in their messages, so only the kind of error is passed on."""
        kind = getattr(cause, "sqlite_errorname", None) or type(cause).__name__
        return cls(f"{kind} in: {error.statement}").with_traceback(error.__traceback__)


@dataclass(frozen=True, slots=True)
class Transaction:
    """What a query is given. Writes run one at a time in the whole cluster, so none needs locks."""

    db: Connection
    now: int
    """Milliseconds since 1970."""
    number: int = 0
    """For a write: how many there have been, counting this one."""

    def run(self, statement: Executable, rows: Sequence[dict[str, Any]] | None = None) -> int:
        """Returns how many rows were changed."""
        return self.db.execute(statement, rows).rowcount if rows is None or rows else 0

    def rows(self, statement: Executable) -> Sequence[Row[Any]]:
        return self.db.execute(statement).all()

    def row(self, statement: Executable) -> Row[Any] | None:
        return self.db.execute(statement).first()

    def value(self, statement: Executable) -> Any:
        """The first column of the first row, or None."""
        return self.db.execute(statement).scalar()


def answers(query: _QueryFunction) -> _QueryFunction:
    """Marks `query(tx, request)` as the one for the class that `request` is annotated with."""
    QUERIES[get_type_hints(query)["request"]] = query
    return query


def query_for(kind: type) -> Callable[..., Any]:
    """The query for a class of request. It is in the module or package `queries` beside it."""
    if kind not in QUERIES:
        importlib.import_module(f"{kind.__module__.rpartition('.')[0]}.queries")
    return QUERIES[kind]


def perform(db: Connection, job: RecordsJob) -> bytes:
    """Run the job in the transaction that `db` has begun, and that excludes other writes."""
    query = query_for(type(job.request))
    if not job.request.writes:
        return encode(query(Transaction(db, job.now), job.request))
    # A repeat writes this too, because only a commit that writes shows that the first attempt has
    # reached the standbys.
    db.execute(update(club).values(writes=club.c.writes + 1))
    earlier: bytes | None = db.scalar(select(results.c.result).where(results.c.key == job.key))
    if earlier is not None:
        return earlier
    number = db.execute(select(club.c.writes)).scalar_one()
    result = encode(query(Transaction(db, job.now, number), job.request))
    db.execute(insert(results).values(number=number, key=job.key, result=result))
    db.execute(delete(results).where(results.c.number <= number - KEPT_RESULTS))
    return result
