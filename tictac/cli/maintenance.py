"""`tictac backup`, `tictac restore` and `tictac transfer`, for nodes on SQLite.

Each imports its work when it is run, because that brings SQLAlchemy with it.
"""

import os
import signal
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tictac.cli.common import option, run
from tictac.system.errors import OperatorError

if TYPE_CHECKING:
    from tictac.store.maintenance.folder import DataFolder

Data = Annotated[
    Path | None, option("data", "DIR", "The nodes' folder. By default, the user's own.")
]
_POSTGRES = ("postgres://", "postgresql://")
PROGRESS_SECONDS = 2.0


def backup(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where backups are kept.")],
    data: Data = None,
    keep: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Then remove all but the latest N in FOLDER."),
    ] = None,
) -> None:
    """Back up the matches and records in a data folder. It is safe while the nodes run."""
    from tictac.store.maintenance.backup import back_up, remove_older

    _require_sqlite("pg_dump")
    _clean_up_on_sigterm()
    made = back_up(_folder(data), folder.absolute())
    print(made)
    if keeper := _folder(made).absent_keeper():
        _warn(f"The club's records are not in this backup. Back up node {keeper} next.")
    if keep is not None:
        remove_older(made, keep)


def restore(
    backup: Annotated[Path, typer.Argument(metavar="BACKUP", help="What `tictac backup` printed.")],
    data: Data = None,
) -> None:
    """Put a backup in the place of a data folder's files, which are kept. Stop the nodes first."""
    from tictac.store.maintenance import restore

    _require_sqlite("pg_restore")
    _clean_up_on_sigterm()
    source, target = _folder(backup), _folder(data)
    if not source.stores() and (inside := sorted(backup.glob("tictac_*"))):
        raise OperatorError(f"Give one of the backups in that folder, such as {inside[-1]}.")
    before = restore.restore(source, target)
    print(f"Restored {_nodes([it.stem for it in target.stores()])} in {target.path}.")
    print("Moves, accounts, passwords and bans are all as they were at that backup.")
    if before is not None:
        print(f"The files from before are kept in {before}.")
    if keeper := target.absent_keeper():
        _warn(f"The club's records are not in this backup. Restore node {keeper} too.")


def transfer(
    store: Annotated[str, option("store", "URL", "A new database: postgresql://...")],
    data: Annotated[
        list[Path] | None,
        option("data", "DIR", "The nodes' folder, or each of them. By default, the user's own."),
    ] = None,
) -> None:
    """Copy a club from SQLite to PostgreSQL, with every match. Stop the nodes first."""
    from tictac.store.maintenance import source, transfer
    from tictac.store.postgres.address import DatabaseAddress

    if not store.startswith(_POSTGRES):  # A mistyped URL may hold a password, so it is not shown.
        raise OperatorError("--store must be a URL that starts with postgresql://.")
    address = DatabaseAddress(store)
    folders = list(dict.fromkeys(map(_folder, data))) if data else [_folder(None)]
    with source.open_club(folders) as files:
        what = _nodes([it.node for it in files.nodes])
        what = f"the matches of {what}" + (", and the records," if files.records else "")
        print(f"Copying {what} to {address}.", flush=True)
        is_new = run(transfer.transfer(files, address, _ProgressLines().show))
    print("Done." if is_new else "An earlier transfer has done that, so nothing was changed.")
    print("Start every node with this --store from now on. The SQLite files are as they were.")


@dataclass
class _ProgressLines:
    """Prints a line for each table, and now and then one for a table that takes long."""

    _shown: float = field(default_factory=time.monotonic)

    def show(self, table: str, done: int, count: int) -> None:
        if count and (done == count or time.monotonic() > self._shown + PROGRESS_SECONDS):
            self._shown = time.monotonic()
            print(f"  {table.removeprefix('tictac_')}: {done:,} of {count:,} rows", flush=True)


def _folder(path: Path | None) -> "DataFolder":
    from tictac.store.factory import data_folder
    from tictac.store.maintenance.folder import DataFolder

    return DataFolder(data_folder(path).resolve())


def _require_sqlite(program: str) -> None:
    """After a transfer, a backup of the files that were left would look sound and be useless."""
    if os.environ.get("TICTAC_STORE", "").startswith(_POSTGRES):
        raise OperatorError(f"TICTAC_STORE names a PostgreSQL database; use {program} for that.")


def _clean_up_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _nodes(names: list[str]) -> str:
    return f"node{'s' * (len(names) > 1)} {', '.join(names)}"


def _warn(sentence: str) -> None:
    print(f"tictac: {sentence}", file=sys.stderr)
