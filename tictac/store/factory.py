"""Builds the back ends that `--store` names."""

from pathlib import Path
from urllib.parse import quote

import platformdirs

from tictac.store.base import Store, StoreError
from tictac.store.memory import MemoryStore
from tictac.store.records.base import RecordsStore
from tictac.store.records.sqlite import MemoryRecords, SqliteRecords
from tictac.system.timing import DEFAULT, Timing


def make_store(
    spec: str, node: str, data: Path | None, keep: float, timing: Timing = DEFAULT
) -> Store:
    """The store that `spec` names. It touches neither its file nor its server until opened."""
    if not keep >= 0:
        raise StoreError("Finished matches must be kept for zero seconds or more.")
    if spec == "memory":
        return MemoryStore()
    # Each back end is imported on demand, so that a node pays only for the one that it uses.
    if spec == "sqlite":
        from tictac.store.sqlite.store import SqliteStore

        return SqliteStore(sqlite_path(node, data), keep=keep)
    if spec.startswith(("postgres://", "postgresql://")):
        from tictac.store.postgres.store import PostgresStore

        return PostgresStore(
            spec, node=node, keep=keep, lease=timing.lease, timeout=timing.patience
        )
    # The message leaves `spec` out, because a mistyped URL may hold a password.
    raise StoreError("The store must be memory, sqlite or a URL that starts with postgresql://.")


def make_records(spec: str, node: str, data: Path | None, timing: Timing = DEFAULT) -> RecordsStore:
    """The records' back end for a `spec` that `make_store` has accepted."""
    if spec == "memory":
        return MemoryRecords()
    if spec == "sqlite":
        return SqliteRecords(sqlite_path(node, data))
    from tictac.store.postgres.store import SLOW_TIMEOUT
    from tictac.store.records.postgres import PostgresRecords

    return PostgresRecords(spec, node, max(timing.patience, SLOW_TIMEOUT))


def sqlite_path(node: str, data: Path | None) -> Path:
    return data_folder(data) / f"{quote(node, safe='@')}.sqlite"


def data_folder(data: Path | None) -> Path:
    return platformdirs.user_data_path("tictac", appauthor=False) if data is None else data
