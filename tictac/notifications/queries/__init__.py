"""The SQL of notifications."""

from tictac.notifications.queries import claims, settings

__all__ = ["claims", "settings"]
