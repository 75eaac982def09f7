"""Removes archived matches that are older than `--keep-archived`."""

from dataclasses import dataclass

from tictac.archive.requests import CheckExpired, PruneArchive
from tictac.records.access import Records
from tictac.store.pruning import Pruner
from tictac.store.records.request import RefusalError

DAY = 24 * 3600


@dataclass
class ArchiveExpiry:
    """Every node that has the flag prunes, so the shortest time in the cluster counts."""

    records: Records
    days: float

    def __post_init__(self) -> None:
        self._seconds = self.days * DAY
        self._pruner = Pruner(self._step, self._seconds)
        self.stop = self._pruner.stop

    async def start(self) -> None:
        self._pruner.start()

    async def _step(self) -> bool:
        age = int(1000 * self._seconds)
        try:
            if not (self.records.exist and await self.records.run(CheckExpired(age))):
                return False
            await self.records.run(PruneArchive(age))
        except RefusalError:  # The records report their own outages.
            return False
        return True
