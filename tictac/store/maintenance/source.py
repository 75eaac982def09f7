"""Opens all of a stopped club's SQLite files, for a transfer. Every call blocks."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.maintenance.backup import checksum
from tictac.store.maintenance.clocks import ServedTime
from tictac.store.maintenance.folder import DataFolder, explaining, inspect_records, locked
from tictac.store.maintenance.node_file import NodeFile
from tictac.store.records.sqlite import read_note
from tictac.store.records.sqlite_database import RecordsDatabase
from tictac.store.sqlite import file


@dataclass
class ClubFiles:
    """They are open for reading only, and no node can start on them."""

    nodes: list[NodeFile]
    records: RecordsDatabase | None
    records_path: Path
    club: str
    """The id of the records, or "" if there are none."""
    digest: str
    """It changes if any of the files does."""


@contextmanager
def open_club(folders: Sequence[DataFolder]) -> Iterator[ClubFiles]:
    """Raises StoreError if a node runs, or if the folders are not those of one whole club."""
    stores = [path for folder in folders for path in folder.require_stores()]
    if len({it.name for it in stores}) < len(stores):
        raise StoreError("Two of the folders have a store of the same node; give only one of them.")
    with locked(stores), ExitStack() as held:
        found = [path for folder in folders for path in folder.records()]
        if len(found) > 1:
            raise StoreError(f"{found[0]} and {found[1]} both have records, and a club has one.")
        digest = _digest([*stores, *found])
        records = held.enter_context(inspect_records(found[0])) if found else None
        club = records.read_id() if records else ""
        for path in (path for folder in folders for path in folder.notes()):
            if (note := read_note(path)) and note.club not in ("", club):
                raise StoreError(
                    f"{path} belongs to a club whose records are not in these folders. Node "
                    f"{note.node} keeps them; give its folder with another --data."
                )
        nodes = []
        for path in stores:
            with explaining(path):
                nodes.append(NodeFile(path, held.enter_context(file.inspect(path))))
        if len(nodes) > 1:
            everybody = ServedTime(it for node in nodes for it in node.uptimes)
            for node in nodes:
                node.settle_clocks(everybody)
        yield ClubFiles(nodes, records, found[0] if found else Path(), club, digest)


def _digest(databases: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for database in sorted(databases, key=lambda it: it.name):
        for path in database, Path(f"{database.resolve()}-wal"):
            with explaining(path):
                if path.exists() and path.stat().st_size:  # A reader may leave an empty log.
                    digest.update(checksum(path).encode())
    return digest.hexdigest()
