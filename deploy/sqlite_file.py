"""Moves a node's SQLite files out of its volume or into it, for `backup` and `restore`.

It runs in a container as the node's user, so the node can write to a file that it makes.
"""

import json
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path


def send(path: Path) -> None:
    """Write a consistent copy to standard output. The node may be running.

    Write nothing for records or a keeper's note that this node does not have.
    """
    if path.suffix == ".keeper":
        sys.stdout.buffer.write(path.read_bytes() if path.exists() else b"")
    elif path.exists() or not _is_records(path):
        with tempfile.NamedTemporaryFile(dir=path.parent) as copy:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
                database.execute("VACUUM INTO ?", [copy.name])
            shutil.copyfileobj(copy, sys.stdout.buffer)


def receive(path: Path) -> None:
    """Save standard input beside the file, and check it. The store must be received first."""
    draft = path.parent / "restoring" / path.name
    if path.suffix == ".sqlite" and not _is_records(path):
        shutil.rmtree(draft.parent, ignore_errors=True)  # A restore that failed has left it.
        if draft.parent.is_file():
            draft.parent.unlink()
        draft.parent.mkdir()
    with draft.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
        file.flush()
        os.fsync(file.fileno())
    if path.suffix == ".keeper":
        json.loads(draft.read_bytes())
        return
    application = int.from_bytes(b"ticr" if _is_records(path) else b"tict")
    with closing(sqlite3.connect(draft)) as database:
        if database.execute("PRAGMA application_id").fetchone() != (application,):
            sys.exit("The file is not the kind of tictac file that its name says.")
        if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            sys.exit("The file is damaged.")


def replace(store: Path) -> None:
    """Put what was received in the place of all the node's files.

    An old write-ahead log would corrupt a file, and records that the backup lacks must go too.
    """
    received = store.with_name("restoring")
    old = store.with_name(time.strftime("before_%Y%m%d_%H%M%S"))
    old.mkdir()
    for ending in ("sqlite*", "records.sqlite*", "keeper"):
        for path in list(store.parent.glob(f"{store.stem}.{ending}")):
            path.rename(old / path.name)
    for path in list(received.iterdir()):
        path.rename(store.with_name(path.name))
    received.rmdir()
    print(f"The files of node {store.stem} from before are kept in {old}.")


def _is_records(path: Path) -> bool:
    return path.name.endswith(".records.sqlite")


if __name__ == "__main__":
    os.umask(0o077)
    action, path = sys.argv[1:]
    try:
        {"send": send, "receive": receive, "replace": replace}[action](Path(path))
    except (OSError, ValueError, sqlite3.Error) as error:
        sys.exit(f"Can't {action} {path}: {error}.")
