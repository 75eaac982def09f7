"""From the value of `--store` to a back end."""

from pathlib import Path
from urllib.parse import quote

import platformdirs

from tictac.store.base import Store, StoreError
from tictac.store.memory import MemoryStore


def make_store(spec: str, *, node: str, data: Path | None, keep: float) -> Store:
    """The store that `spec` names. Nothing is touched until it is opened."""
    if not keep >= 0:
        raise StoreError("Finished matches must be kept for zero seconds or more.")
    if spec == "memory":
        return MemoryStore()
    # Each back end is imported on demand, so that a node pays only for the one that it uses.
    if spec == "sqlite":
        from tictac.store.sqlite.store import SqliteStore

        folder = platformdirs.user_data_path("tictac", appauthor=False) if data is None else data
        return SqliteStore(folder / f"{quote(node, safe='@')}.sqlite", keep=keep)
    if spec.startswith(("postgres://", "postgresql://")):
        from tictac.store.postgres.store import PostgresStore

        return PostgresStore(spec, node=node, keep=keep)
    # The value is not quoted: a mistyped URL may hold a password.
    raise StoreError("The store must be memory, sqlite or a URL that starts with postgresql://.")
