"""The tables of reports and of the log. Those that logins obey are in accounts/tables.py.

Both keep names as text, so an entry outlives the accounts that it mentions.
"""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Table, Text

from tictac.store.records.transaction import metadata

reports = Table(
    "tictac_reports",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("created", BigInteger, nullable=False),
    Column("reporter", Text, nullable=False),
    Column("account", Text, ForeignKey("tictac_accounts.id", ondelete="SET NULL"), index=True),
    Column("guest", Boolean, nullable=False),
    Column("source", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Column("match", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("closed", Boolean, nullable=False),
    Index("tictac_reports_by_status", "closed", "number"),
)
"""`source` is what the limit counts by: an account's id or a guest's address, until it closes."""
log = Table(
    "tictac_moderation_log",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("created", BigInteger, nullable=False),
    Column("moderator", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("text", Text, nullable=False),
)
"""`moderator` is empty for the operator. It is never trimmed, so nobody can push an entry out."""
