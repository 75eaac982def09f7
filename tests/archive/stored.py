"""Records with no node, on which requests run directly."""

import itertools
import sqlite3

from tictac.accounts.requests import CheckSignup, CreateAccount, Member, NewDevice
from tictac.archive import requests as rq
from tictac.archive.lists import END_OF_TIME
from tictac.store.records.base import RecordsJob
from tictac.store.records.request import decode_result
from tictac.store.records.sqlite_database import RecordsDatabase

NOW = 1_800_000_000_000


class BareRecords:
    """A member's id and device are named after them."""

    def __init__(self):
        self.sql = sqlite3.connect(":memory:", isolation_level=None)
        self.database, self._keys = RecordsDatabase(self.sql), itertools.count()
        self.database.create("club")

    def run(self, request):
        job = RecordsJob(request, str(next(self._keys)), NOW)
        return decode_result(request, self.database.run(job))

    def register(self, *names):
        for name in names:
            device = NewDevice(name, name, "", "")
            self.run(CreateAccount(CheckSignup(name, name, None, ""), "hash", device))

    def archive(self, match, *names, ended=NOW, game="go", code="", pieces=()):
        """The first of the players wins."""
        players = [rq.PastPlayer(it, it, "won" if it == names[0] else "lost") for it in names]
        summary = rq.PastMatch(match, game, players, ended, ended, "win", 1, code=code)
        return self.run(rq.ArchiveMatch(match, ended, list(pieces), summary))

    def search(self, viewer="", player="", game="", result="", limit=100, before=END_OF_TIME):
        member = Member(viewer, viewer) if viewer else None
        return self.run(rq.SearchArchive(member, player, game, result, limit, 1 << 18, before))

    def count(self, table):
        return self.sql.execute(f"SELECT count(*) FROM {table.name}").fetchone()[0]
