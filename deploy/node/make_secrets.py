#!/usr/bin/env python3
"""Makes the cookie and the database's passwords, unless they exist already.

They go into two volumes, so that a node never sees the database's administrative passwords.
"""

import os
import secrets
from pathlib import Path

NODE, DATABASE = Path("/secrets/node"), Path("/secrets/database")
OWNER_ONLY = 0o600
ANY_USER = 0o644
"""PostgreSQL runs as another user. The volume is mounted only where it is needed."""


def write(path: Path, text: str, mode: int) -> None:
    """Write a file whole or not at all."""
    draft = path.with_suffix(".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def secret(path: Path, mode: int) -> str:
    if not path.exists():
        write(path, secrets.token_hex(32), mode)
        print(f"Made {path}.")
    return path.read_text().strip()


if __name__ == "__main__":
    secret(NODE / "cookie", OWNER_ONLY)
    for role in ("postgres", "replicator", "patroni"):
        secret(DATABASE / role, ANY_USER)
    write(NODE / "pgpass", f"*:*:*:tictac:{secret(DATABASE / 'tictac', ANY_USER)}", OWNER_ONLY)
