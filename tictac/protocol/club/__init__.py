"""The commands of the features that use the records."""

from tictac.protocol.club import archive, moderation, notifications, ratings, tournaments

__all__ = ["archive", "moderation", "notifications", "ratings", "tournaments"]
