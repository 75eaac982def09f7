"""The columns of the moderators' lists, and how people read them."""

from datetime import UTC, datetime
from typing import Any

from tictac.protocol.text import escape, to_word

COLUMNS = {
    "members": ("name", "bot", "moderator", "banned", "muted", "created"),
    "sanctions": ("name", "banned", "muted", "at", "by", "text"),
    "invitations": ("id", "uses", "expires", "by", "text"),
    "reports": ("id", "at", "from", "guest", "name", "instanceID", "text"),
    "log": ("id", "at", "by", "action", "target", "text"),
}
TIMES = ("created", "at", "expires")
OPERATOR = "(operator)"
"""No player can have this name."""


def readable(column: str, value: Any) -> str:
    """A cell for a table or a spreadsheet, with no control character."""
    if column in TIMES:
        return f"{datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M} UTC"
    if value is None:
        return OPERATOR if column == "by" else ""
    return escape(value) if isinstance(value, str) else to_word(value)
