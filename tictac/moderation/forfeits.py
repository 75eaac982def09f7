"""Gives up a banned player's seats, so that nobody waits days for a move that can't come.

A ban first leaves the seats alone for the grace period, in which it can be lifted, or a match can
be aborted. The records then list the name as due until every node has said that it has no seat.
"""

import asyncio
import contextlib
from dataclasses import dataclass

from tictac.cluster.messages import Call, Caller, NodeOwnMatches, OwnMatchesQuery, Spawn
from tictac.moderation.requests import NoteForfeits, ReadDueForfeits
from tictac.protocol.club.moderation import ForfeitSeat
from tictac.records.access import Records
from tictac.store.records.request import RefusalError

POLL = 5.0
LONGEST_GRACE = 600.0
"""The most seconds for which a banned player keeps their seats, whatever `--grace` is."""


@dataclass
class Forfeits:
    """Works on each node that has the records. A seat that two nodes give up is given up once."""

    records: Records
    _seatless: frozenset[str] = frozenset()
    """The names for which the last sweep found no seat.

    A match that is being woken is in no list for a moment, so a second sweep must confirm that.
    """

    async def run(self) -> None:
        keeper = self.records.keeper
        await keeper.known.wait()
        while True:
            await asyncio.sleep(POLL)
            if keeper.is_here and not keeper.router.check_upgraded(ForfeitSeat):
                with contextlib.suppress(RefusalError):
                    await self._sweep()

    async def _sweep(self) -> None:
        names = await self.records.run(ReadDueForfeits())
        seatless = [name for name in names if await self._give_up_seats(name)]
        done = [name for name in seatless if name in self._seatless]
        again = [name for name in names if name not in seatless]
        self._seatless = frozenset(seatless).difference(done)
        if done or again:
            await self.records.run(NoteForfeits(done, again))

    async def _give_up_seats(self, name: str) -> bool:
        """Returns True if every node has answered, and none listed a seat."""
        router, queries = self.records.keeper.router, self.records.queries
        pages = await queries.ask_all(OwnMatchesQuery(router.name, name, ""), NodeOwnMatches)
        matches = [it.listing.match for page in pages.values() for it in page.entries]
        for match in matches:
            router.route(Spawn(Call(Caller(router.name, 0), 0, ForfeitSeat(match, name))))
        return not matches and not queries.missing(pages)
