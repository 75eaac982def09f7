"""The SQL of the archive."""

from tictac.archive.queries import export, logs, search

__all__ = ["export", "logs", "search"]
