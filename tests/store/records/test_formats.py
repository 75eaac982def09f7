"""Every release must open the records of each earlier format. The fixtures never change."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import asyncpg
import pytest

from tests.store.fixtures.make_records import HERE, empty_tables, start
from tests.store.maintenance.test_transfer import transfer
from tests.support.club import PASSWORD, another_device, member, start_match, win_at_tictactoe
from tests.support.players import eventually
from tictac.store.records.base import FORMAT

pytestmark = pytest.mark.parametrize("version", range(1, FORMAT + 1))


def test_a_stored_file_opens(version, club):
    shutil.copy(fixture := HERE / f"records-v{version}.sqlite", club.folder / "a.records.sqlite")
    check(club, fixture)


def test_a_stored_database_opens(version, club, postgres, database):
    postgres.sql((fixture := HERE / f"records-v{version}.sql").read_text("utf-8"), database)
    club.store = database
    check(club, fixture)


def test_a_stored_file_is_transferred_with_every_row(version, club, database):
    async def compare(db):
        connection = await asyncpg.connect(database)
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            stored = db.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{it[0]}"' for it in stored.description)
            copied = await connection.fetch(f"SELECT {columns} FROM {table}")
            assert set(map(tuple, copied)) == set(stored), table
        await connection.close()

    shutil.copy(fixture := HERE / f"records-v{version}.sqlite", club.folder / "a.records.sqlite")
    shutil.copy(HERE / "sqlite-v1.sqlite", club.folder / "a.sqlite")
    asyncio.run(transfer(database, club.folder))
    with closing(sqlite3.connect(club.folder / "a.records.sqlite")) as db:
        assert empty_tables(db) == []
        if version == FORMAT:  # An earlier format is migrated on the way.
            asyncio.run(compare(db))
    club.store = database
    check(club, fixture)


def check(club, fixture):
    facts = json.loads(fixture.with_name(f"{fixture.name}.json").read_text())
    node, tokens = start(club), facts["tokens"]
    ana, bob = node.player("ana", tokens["ana"]), another_device(node, "bob")
    robot = node.player("robot", tokens["robot"])
    assert node.connect().ask("CON", "cy", f"token={tokens['cy']}").code == "forbidden"
    assert node.connect().ask("CON", "dee", f"password={PASSWORD}").code == "bad_login"
    assert bob.ask("MSG", "lobby", "hello").code == "forbidden"
    assert robot.ok("OBS", facts["rated"])["board"] == "XXX/OO./..."
    assert robot.ok("ARC")["total"] == "1"

    for player in ana, bob, robot:
        player.ok("MOD", "json")
    assert robot.ok("ACT")["bot"] and len(ana.ok("ACT")["devices"]) == 2
    assert bob.ok("ACT")["blocked"] == ["cy"]
    archived = [(it["instanceID"], it["winners"]) for it in ana.ok("ARC")["matches"]]
    assert archived == [(facts["private"], ["bob"]), (facts["rated"], ["ana"])]
    assert [it["name"] for it in ana.ok("TOP", "tictactoe")["players"]] == ["ana", "bob"]
    assert [it["text"] for it in ana.ok("ADM", "reports")["reports"]] == ["Rude, in Ünicode."]
    assert "For that report." in [it["text"] for it in ana.ok("ADM", "log")["log"]]
    cup = ana.ok("TRN", "show", facts["cup"])
    assert (cup["name"], cup["standings"][0]["name"], cup["organising"]) == ("Cup", "gil", True)
    notices = ana.ok("NTF")
    assert (notices["key"], notices["subscribed"]) == (facts["key"], True)
    assert [it["address"] for it in notices["channels"]] == ["ana"]

    fay = member(node, "fay")
    win_at_tictactoe(fay, ana, start_match(fay, ana, "match.rated=yes"))
    eventually(lambda: ana.ok("PRF")["ratings"]["tictactoe"]["games"] == 2)
