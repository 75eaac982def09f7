"""The matches that must not be started again: one small file for each, in a folder by the store.

The folder also has a file for each gateway that remembers something (node/gateway_memory.py).
None is in the database, because a node that hangs may hold its write lock. Every call blocks.
"""

import os
from pathlib import Path
from urllib.parse import quote, unquote


def note(store: Path, match: str, cause: str) -> None:
    """Implements `Store.note_failure`."""
    record = _folder(store) / quote(match, safe="")
    if not cause:
        record.unlink(missing_ok=True)
        return
    record.parent.mkdir(mode=0o700, exist_ok=True)
    record.touch(mode=0o600)  # A gateway's record may hold the code of a private match.
    with record.open("w", encoding="utf-8") as file:
        print(cause, file=file, flush=True)
        os.fsync(file.fileno())


def load(store: Path) -> dict[str, str]:
    """The cause that is recorded for each match."""
    records = _folder(store).glob("*")
    return {unquote(it.name): it.read_text("utf-8", "replace").strip() for it in records}


def _folder(store: Path) -> Path:
    return Path(f"{store}-failed")
