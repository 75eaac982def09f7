"""The tables of notifications. Times are milliseconds since 1970."""

from sqlalchemy import BigInteger, Column, ForeignKeyConstraint, Integer, Table, Text

from tictac.accounts.tables import account_column, devices
from tictac.store.records.transaction import metadata

push_keys = Table(
    "tictac_push_keys",
    metadata,
    Column("public", Text, primary_key=True),
    Column("private", Text, nullable=False),
)
"""The club's one VAPID key pair, with which it signs its pushes."""
subscriptions = Table(
    "tictac_push_subscriptions",
    metadata,
    Column("account", Text, primary_key=True),
    Column("device", Text, primary_key=True),
    Column("endpoint", Text, nullable=False),
    Column("p256dh", Text, nullable=False),
    Column("auth", Text, nullable=False, index=True),
    ForeignKeyConstraint(
        ["account", "device"], [devices.c.account, devices.c.id], ondelete="CASCADE"
    ),
)
chosen_channels = Table(
    "tictac_chosen_channels",
    metadata,
    account_column(primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("address", Text, nullable=False),
)
noticed_turns = Table(
    "tictac_noticed_turns",
    metadata,
    account_column(primary_key=True),
    Column("match", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("mark", Text, nullable=False),
    Column("ticket", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
)
"""A member's latest turn in each match that has been seen to. `ticket` is empty if none was due."""
notice_counts = Table(
    "tictac_notice_counts",
    metadata,
    account_column(primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("sent", Integer, nullable=False),
    Column("until", BigInteger, nullable=False),
)
