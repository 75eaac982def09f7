"""The SQL of moderation."""

from tictac.moderation.queries import access, lists, reports, sanctions

__all__ = ["access", "lists", "reports", "sanctions"]
