"""The tables of the archive.

A match's *position* orders it: its end in microseconds since 1970, raised until it is unique.
Each search that ARC offers is kept as a *list* of positions with its length, so that no page has
to filter, sort or count.
"""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from tictac.accounts.tables import accounts
from tictac.store.records.transaction import metadata

archived = Table(
    "tictac_archived",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("summary", LargeBinary),
    sqlite_with_rowid=False,
)
"""`summary` is a PastMatch. It is null while a long log is being stored or removed."""
pieces = Table(
    "tictac_archived_pieces",
    metadata,
    Column("position", BigInteger, ForeignKey(archived.c.position), primary_key=True),
    Column("chapter", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("pieces", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
lists = Table(
    "tictac_archive_lists",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", Text, nullable=False, unique=True),
    Column("viewer", Text, ForeignKey(accounts.c.id, ondelete="CASCADE"), index=True),
    Column("player", Text, ForeignKey(accounts.c.id, ondelete="CASCADE"), index=True),
    Column("total", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
"""`key` is a ListKey. `viewer` and `player` repeat its accounts, so it is deleted with them."""
entries = Table(
    "tictac_archive_entries",
    metadata,
    Column("list", BigInteger, ForeignKey(lists.c.id, ondelete="CASCADE"), primary_key=True),
    Column("position", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)
