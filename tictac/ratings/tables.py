"""The tables of ratings, results and achievements. Times are milliseconds since 1970."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Index, Integer, Table, Text

from tictac.accounts.tables import account_column, accounts
from tictac.store.records.transaction import metadata

counted_matches = Table("tictac_counted_matches", metadata, Column("match", Text, primary_key=True))
"""The matches whose endings are in these tables. It names no account, so it outlasts them all."""
ratings = Table(
    "tictac_ratings",
    metadata,
    Column("game", Text, primary_key=True),
    Column("entry", BigInteger, primary_key=True, autoincrement=False),
    Column("account", Text, ForeignKey(accounts.c.id, ondelete="SET NULL")),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("best", Integer, nullable=False),
    Column("games", BigInteger, nullable=False),
    Index("tictac_ratings_by_account", "account", "game", unique=True),
    Index("tictac_ratings_in_order", "game", "rating", "entry"),
)
"""`rating` is `mu`, rounded. `entry` numbers a game's rows, and breaks ties on its leaderboard.

A deleted account's rows stay, with no account, until the next ending takes them off `leaderboards`.
"""
leaderboards = Table(
    "tictac_leaderboards",
    metadata,
    Column("game", Text, primary_key=True),
    Column("players", BigInteger, nullable=False),
    Column("entries", BigInteger, nullable=False),
)
"""How many rows of `ratings` each game has, and how many it has ever had."""
rating_changes = Table(
    "tictac_rating_changes",
    metadata,
    account_column(primary_key=True),
    Column("game", Text, primary_key=True),
    Column("games", BigInteger, primary_key=True, autoincrement=False),
    Column("match", Text, nullable=False, index=True),
    Column("at", BigInteger, nullable=False),
    Column("before", Integer, nullable=False),
    Column("after", Integer, nullable=False),
)
"""`games` counts the account's rated matches of the game, up to and including this one."""
tallies = Table(
    "tictac_tallies",
    metadata,
    account_column(primary_key=True),
    Column("game", Text, primary_key=True),
    Column("wins", BigInteger, nullable=False),
    Column("draws", BigInteger, nullable=False),
    Column("losses", BigInteger, nullable=False),
)
achievements = Table(
    "tictac_achievements",
    metadata,
    account_column(primary_key=True),
    Column("game", Text, primary_key=True),
    Column("title", Text, primary_key=True),
    Column("caption", Text, nullable=False),
    Column("times", BigInteger, nullable=False),
    Column("first", BigInteger, nullable=False),
)
