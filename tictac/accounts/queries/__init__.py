"""The SQL of accounts. Other features' queries use the functions that this exports."""

from tictac.accounts.queries import logins, passwords, signup
from tictac.accounts.queries.members import (
    find_account,
    note_change,
    require_member,
    require_unbanned,
)

__all__ = [
    "find_account",
    "logins",
    "note_change",
    "passwords",
    "require_member",
    "require_unbanned",
    "signup",
]
