"""Makes the records' tables, or migrates them to this release's format. Every call blocks."""

import importlib
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from tictac.store.base import StoreError
from tictac.store.records.base import FORMAT
from tictac.store.records.transaction import club

FORMAT_TABLE = "tictac_records_format"


def read_format(db: Connection) -> int:
    """The format of the records, or 0 if there are none. Raises StoreError if it is too new."""
    if not inspect(db).has_table(FORMAT_TABLE):
        return 0
    found = str(db.scalar(text(f"SELECT version_num FROM {FORMAT_TABLE}")) or 0)
    if not found.isdecimal() or int(found) > FORMAT:
        raise StoreError(
            f"The club's records have format {found}, from a newer tictac than this one, which "
            f"reads format {FORMAT}; they were left as they are."
        )
    return int(found)


def import_alembic() -> None:
    """This import is slow, so do it before taking a lock that other nodes wait for."""
    importlib.import_module("alembic.command")


def migrate(db: Connection, to: int = FORMAT) -> None:
    if read_format(db) >= to:
        return
    from alembic import command, config

    settings = config.Config(attributes={"connection": db})
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(settings, str(to))


def read_id(db: Connection) -> str:
    """The id of the records, or "" if there are none. Raises as `read_format` does."""
    return str(db.scalar(select(club.c.id)) or "") if read_format(db) else ""


def create(db: Connection, club_id: str) -> None:
    migrate(db)
    if not read_id(db):
        db.execute(insert(club).values(id=club_id, writes=0))
