"""Bringing a database up to this release's format."""

from importlib.resources import files

from tictac.store.base import StoreError
from tictac.store.postgres.session import Session

VERSION = 1
"""The script `v{n}.sql`, beside this file, leads from format n - 1 to format n."""

_LOCK = int.from_bytes(b"tictac")


async def migrate(session: Session) -> None:
    """Make or update the tables. Any number of nodes may do so at once."""
    if await _version(session) == VERSION:
        return
    try:
        await session.fetch("SELECT pg_advisory_lock($1)", _LOCK)
        for step in range(await _version(session) + 1, VERSION + 1):
            script = files("tictac.store.postgres").joinpath(f"v{step}.sql").read_text("utf-8")
            await session.run(f"{script}\nUPDATE tictac_format SET version = {step};")
    finally:
        session.drop()  # This frees the lock.


async def _version(session: Session) -> int:
    if await session.value("SELECT to_regclass('tictac_format') IS NULL"):
        return 0
    version: int = await session.value("SELECT coalesce(max(version), 0) FROM tictac_format")
    if version > VERSION:
        raise StoreError(
            f"The database has format {version}, from a newer tictac than this one, which reads "
            f"format {VERSION}; it was left as it is."
        )
    return version
