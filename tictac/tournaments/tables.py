"""The tables of tournaments. A `body` is a class of stored.py, as msgpack."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from tictac.store.records.transaction import metadata

tournaments = Table(
    "tictac_tournaments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("position", BigInteger, nullable=False, unique=True),
    Column("version", BigInteger, nullable=False),
    Column("active", Boolean, nullable=False, index=True),
    Column("phase", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("organiser", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("expires", BigInteger, index=True),
    Column("body", LargeBinary, nullable=False),
)
"""`organiser` is a player's id, and `folded` their name."""


def _tournament_column() -> Column[str]:
    owner = ForeignKey(tournaments.c.id, ondelete="CASCADE")
    return Column("tournament", Text, owner, primary_key=True)


entrants = Table(
    "tictac_entrants",
    metadata,
    _tournament_column(),
    Column("entry", Integer, primary_key=True, autoincrement=False),
    Column("player", Text, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
)
"""`player` is empty for one who left before the start."""
pairings = Table(
    "tictac_pairings",
    metadata,
    _tournament_column(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("stamp", BigInteger, nullable=False),
    Column("body", LargeBinary, nullable=False),
    Column("pgn", Text),
    Index("tictac_pairings_by_stamp", "tournament", "stamp"),
)
