"""Migrates a database to this release's format."""

from importlib.resources import files

from tictac.store.base import StoreError
from tictac.store.postgres.connection import PostgresConnection

VERSION = 1
"""The script `v{n}.sql`, beside this file, leads from format n - 1 to format n."""

_LOCK = int.from_bytes(b"tictac")
_HAS_ADDITIONS = (
    "SELECT to_regproc('tictac_guard') IS NOT NULL AND to_regproc('tictac_wake') IS NOT NULL"
)
"""Looks for the last things that additions.sql and sleepers.sql make."""

# One transaction, so that the lock ends with it even behind a pooler. Another node may have
# migrated while this one waited. pg_class shows that, but to_regclass could answer from a cache.
_MIGRATE = """
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = {timeout};
SELECT pg_advisory_xact_lock({lock});
DO $migrate$
DECLARE
    stored integer := 0;
BEGIN
    IF EXISTS (SELECT FROM pg_class WHERE relname = 'tictac_format' AND pg_table_is_visible(oid))
    THEN
        SELECT coalesce(max(version), 0) INTO stored FROM tictac_format;
    END IF;
    {steps}
    IF stored <= {version} THEN
        EXECUTE $script${additions}$script$;
        PERFORM tictac_guard({timeout});
    END IF;
END $migrate$;
"""
_STEP = """
    IF stored < {version} THEN
        EXECUTE $script${script}$script$;
        UPDATE tictac_format SET version = {version};
    END IF;
"""


async def migrate(connection: PostgresConnection) -> None:
    """Make or update the tables. Any number of nodes may do so at once."""
    if await _version(connection) == VERSION and await connection.value(_HAS_ADDITIONS):
        return
    steps = (_STEP.format(version=n, script=_script(f"v{n}")) for n in range(1, VERSION + 1))
    script = _MIGRATE.format(
        timeout=connection.server_timeout,
        lock=_LOCK,
        steps="".join(steps),
        version=VERSION,
        additions=_script("additions") + _script("sleepers"),
    )
    await connection.run(script)
    await _version(connection)  # A newer release may have got there first.


def _script(name: str) -> str:
    return files("tictac.store.postgres").joinpath(f"{name}.sql").read_text("utf-8")


async def _version(connection: PostgresConnection) -> int:
    if await connection.value("SELECT to_regclass('tictac_format') IS NULL"):
        return 0
    version: int = await connection.value("SELECT coalesce(max(version), 0) FROM tictac_format")
    if version > VERSION:
        raise StoreError(
            f"The database has format {version}, from a newer tictac than this one, which reads "
            f"format {VERSION}; it was left as it is."
        )
    return version
