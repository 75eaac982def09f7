"""Loads one tournament from the records, and commits its changes to them."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from tictac.records.access import Records
from tictac.store.records.request import RecordsAwayError
from tictac.tournaments import requests as rq
from tictac.tournaments.state import TournamentState, Unsaved

PAIRINGS_A_READ = 500


@dataclass
class SavedTournament:
    """Every write names the version that it follows, so of two directors only one can go on.

    Each method raises RefusalError if it fails. The state in memory is then worthless.
    """

    records: Records
    id: str
    version: int = -1

    async def load(self) -> TournamentState | None:
        """The tournament, or None if there is none."""
        if (part := await self.records.run(rq.LoadTournament(self.id, 0, PAIRINGS_A_READ))) is None:
            return None
        state, version = TournamentState(part.header), part.version
        for entrant in part.entrants:
            state.set_entrant(entrant)
        while True:
            for pairing in part.pairings:
                state.index(pairing)
            if len(part.pairings) < PAIRINGS_A_READ:
                break
            after = part.pairings[-1].stamp
            part = await self.records.run(rq.LoadTournament(self.id, after, PAIRINGS_A_READ))
            if part is None or part.version != version:
                raise RecordsAwayError(rq.CONFLICT)
        state.unsaved, self.version = Unsaved(), version
        return state

    async def commit(self, state: TournamentState) -> Unsaved:
        """Store what has changed, and return it."""
        changed, state.unsaved = state.unsaved, Unsaved()
        if changed:
            rows = list(changed.entrants.values()), list(changed.pairings.values())
            header = replace(state.header)
            await self.records.run(
                rq.SaveTournament(header, self.version, state.is_active, *rows, changed.files)
            )
            self.version += 1
        return changed

    async def note_accounts(self, state: TournamentState, entries: Iterable[int]) -> None:
        """Mark those who joined as guests and have registered, so that their seats are marked."""
        people = (state.entrants[entry].person for entry in entries)
        guests = [it.id for it in people if not it.account]
        for player in await self.records.run(rq.FindAccounts(guests)) if guests else ():
            entrant = state.entrants[state.by_player[player]]
            state.set_entrant(replace(entrant, person=replace(entrant.person, account=True)))

    async def is_current(self) -> bool:
        """Whether no other node has written. On an unshared store, only the keeper directs."""
        if not self.records.keeper.store.shared:
            return True
        return await self.records.run(rq.ReadVersions(self.id)) == {self.id: self.version}
