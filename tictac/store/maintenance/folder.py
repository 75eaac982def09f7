"""Finds the nodes' files in a data folder, or in a backup of one. Every call blocks."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.records.sqlite import check_records, read_note
from tictac.store.records.sqlite_database import RecordsDatabase
from tictac.store.sqlite import file


@dataclass(frozen=True)
class DataFolder:
    """Each call looks at the folder again. Call none while this process has its files open."""

    path: Path

    def stores(self) -> list[Path]:
        return sorted(set(self.path.glob("*.sqlite")).difference(self.records()))

    def records(self) -> list[Path]:
        found = sorted(self.path.glob("*.records.sqlite"))
        # The store of a node called a.records has such a name too.
        return [it for it in found if not _is_store(it)]

    def notes(self) -> list[Path]:
        return sorted(self.path.glob("*.keeper"))

    def failures(self) -> list[Path]:
        """The files of the matches that are set aside, and of what gateways remember."""
        return sorted(self.path.glob("*.sqlite-failed/*"))

    def absent_keeper(self) -> str:
        """The node that keeps the records, if the club has some and they are not here."""
        notes = [] if self.records() else filter(None, map(read_note, self.notes()))
        latest = max((it for it in notes if it.club), key=lambda it: it.since, default=None)
        return latest.node if latest else ""

    def require_stores(self) -> list[Path]:
        if not (stores := self.stores()):
            raise StoreError(f"There is no node's store in {self.path}.")
        return stores


@contextmanager
def locked(stores: Iterable[Path]) -> Iterator[None]:
    """Keep the nodes of these stores from starting. Raises StoreError if one of them runs."""
    with ExitStack() as held:
        for store in sorted({it.resolve() for it in stores}):
            with explaining(store):
                try:
                    held.callback(file.lock(store).close)
                except file.InUseError:
                    raise StoreError(f"A node is using {store}; stop every node first.") from None
                give_to_owner(Path(f"{store}-lock"), store.parent)
        yield


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn a fault of this file, or of its disk, into a StoreError."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise file.explain(path, error) from None


@contextmanager
def inspect_records(path: Path) -> Iterator[RecordsDatabase]:
    """Open the records read-only. Raises StoreError if they are damaged, or too new."""
    with ExitStack() as held:
        with explaining(path):
            check_records(path)
            connection = held.enter_context(closing(file.open_file(path, "ro")))
            records = held.enter_context(closing(RecordsDatabase(connection)))
            if not records.read_id():
                raise file.damaged(path, "it has no club's id")
        yield records


def give_to_owner(path: Path, folder: Path) -> None:
    """A node runs as its folder's owner, and could not open a file that root had made."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = folder.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def timed_name(folder: Path, prefix: str) -> Path:
    """A name in the folder that is not in use, made of the prefix and the time in UTC."""
    while (path := folder / time.strftime(f"{prefix}_%Y%m%d_%H%M%S", time.gmtime())).exists():
        time.sleep(0.1)
    return path


def _is_store(path: Path) -> bool:
    with explaining(path):
        return file.application_id(path) == file.APPLICATION_ID
