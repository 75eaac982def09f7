"""What holds for every feature's requests, queries and tables."""

import importlib
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine
from sqlalchemy.ext.asyncio import create_async_engine

import tictac
from tictac.store.records import schema
from tictac.store.records.request import KINDS, RecordsRead, RecordsWrite, result_type
from tictac.store.records.transaction import metadata, query_for

ROOT = Path(tictac.__file__).parent

GUESTS_ONLY = """
import sys
from pathlib import Path

import tictac.cli, tictac.cli.serving
from tests.support.club import EmbeddedClub, start_match, win_at_tictactoe

club = EmbeddedClub(Path(sys.argv[1]), sys.argv[2])
node = club.start("a")
ana, bob = node.player("ana"), node.player("bob")
win_at_tictactoe(ana, bob, start_match(ana, bob))
node.run(node.node.parts.club.records.keeper.look_again())
club.close()
print(*sorted({"sqlalchemy", "alembic"} & sys.modules.keys()))
"""


def import_all(name):
    for path in sorted(ROOT.glob(f"*/{name}.py")):
        importlib.import_module(f"tictac.{path.parent.name}.{name}")


def differences(db):
    import_all("tables")
    options = {"version_table": schema.FORMAT_TABLE, "compare_server_default": True}
    found = compare_metadata(MigrationContext.configure(db, opts=options), metadata)
    return [it for it in found if not is_the_same_empty_default(it)]


def is_the_same_empty_default(difference):
    """On SQLite, Alembic reports every default of "" as changed."""
    match difference:
        case [("modify_default", *_, stored, declared)] if stored and declared:
            return (str(stored.arg).strip("()"), str(declared.arg)) == ("''", "")
    return False


def test_every_request_has_a_query_that_returns_its_result_type():
    import_all("requests")
    kinds = [it for it in KINDS.values() if it.__module__.startswith("tictac.")]
    kinds = [it for it in kinds if it not in (RecordsRead, RecordsWrite)]
    assert len(kinds) > 10
    returned = {it: get_type_hints(query_for(it))["return"] for it in kinds}
    assert returned == {it: result_type(it) for it in kinds}


async def test_the_migrations_make_the_declared_tables_on_sqlite(connect):
    records = await connect("sqlite", club="club")
    with create_engine(f"sqlite:///{records.path}", poolclass=NullPool).connect() as db:
        assert differences(db) == []
    assert all(name.startswith("tictac_") for name in metadata.tables)


async def test_the_migrations_make_the_declared_tables_on_postgresql(database):
    engine = create_async_engine(database.replace("postgresql:", "postgresql+asyncpg:"))
    try:
        async with engine.begin() as db:
            await db.run_sync(schema.migrate)
            assert await db.run_sync(differences) == []
    finally:
        await engine.dispose()


@pytest.mark.parametrize("spec", ["sqlite", "database"], indirect=True)
def test_a_node_without_records_imports_neither_sqlalchemy_nor_alembic(spec, tmp_path):
    command = [sys.executable, "-c", GUESTS_ONLY, tmp_path, spec]
    done = subprocess.run(command, cwd=ROOT.parent, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout.split()) == (0, []), done.stderr
