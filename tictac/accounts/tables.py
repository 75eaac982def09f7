"""The tables of accounts. Times are milliseconds since 1970, and secrets are stored as hashes."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text, false

from tictac.store.records.transaction import metadata


def account_column(primary_key: bool = False) -> Column[str]:
    """A column for an account's id. Its row is deleted with the account."""
    account = ForeignKey("tictac_accounts.id", ondelete="CASCADE")
    return Column("account", Text, account, primary_key=primary_key, nullable=False)


accounts = Table(
    "tictac_accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded", Text, nullable=False, unique=True),
    Column("shape", Text, nullable=False, unique=True),
    Column("password", Text, nullable=False),
    Column("bot", Boolean, nullable=False),
    Column("moderator", Boolean, nullable=False, server_default=false()),
    Column("created", BigInteger, nullable=False),
)
former_ids = Table(
    "tictac_former_ids",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, server_default="", index=True),
)
"""The ids of deleted accounts, which their first tokens must not bring back.

`name` is a hash of the folded name, so that deleting an account does not prevent its name's ban.
"""
devices = Table(
    "tictac_devices",
    metadata,
    account_column(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("token", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("used", BigInteger, nullable=False),
)
known_addresses = Table(
    "tictac_known_addresses",
    metadata,
    account_column(primary_key=True),
    Column("address", Text, primary_key=True),
    Column("used", BigInteger, nullable=False),
)
"""Where an account has lately given its right password from."""
guesses = Table(
    "tictac_guesses",
    metadata,
    Column("key", Text, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("until", BigInteger, nullable=False, index=True),
)
resets = Table(
    "tictac_resets",
    metadata,
    account_column(primary_key=True),
    Column("secret", Text, nullable=False),
    Column("expires", BigInteger, nullable=False),
    Column("maker", Text, nullable=False, server_default=""),
)
"""`maker` is the id of the moderator who made the link, or empty for the operator."""
invitations = Table(
    "tictac_invitations",
    metadata,
    Column("code", Text, primary_key=True),
    Column("uses", Integer, nullable=False),
    Column("expires", BigInteger, nullable=False),
    Column("moderator", Text, nullable=False, server_default=""),
    Column("note", Text, nullable=False, server_default=""),
)
sanctions = Table(
    "tictac_sanctions",
    metadata,
    Column("folded", Text, primary_key=True),
    Column("banned", Boolean, nullable=False, server_default=false()),
    Column("muted", Boolean, nullable=False, server_default=false()),
    Column("name", Text, nullable=False, server_default=""),
    Column("since", BigInteger, nullable=False, server_default="0"),
    Column("moderator", Text, nullable=False, server_default=""),
    Column("reason", Text, nullable=False, server_default=""),
    Column("forfeit_at", BigInteger, index=True),
)
"""They are kept by name, so that they hold for guests too.

`forfeit_at` is when to give up a banned player's seats, until that has been done.
"""
blocks = Table(
    "tictac_blocks",
    metadata,
    account_column(primary_key=True),
    Column("folded", Text, primary_key=True),
)
changes = Table(
    "tictac_changes",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("folded", Text, primary_key=True),
)
"""The names whose logins must be checked again, by the number of the write that changed them."""
