"""The pairer that a simulated node is given: it starts no process, and waits a seeded while."""

import asyncio
from random import Random

from tictac.tournaments.pairing.pairer import Pairer, PairingRequest, solve
from tictac.tournaments.pairing.tables import Seating

LONGEST = 2.0


class SimulatedPairer(Pairer):
    def __init__(self, chance: Random) -> None:
        super().__init__()
        self._chance = chance

    async def pair(self, request: PairingRequest) -> list[list[Seating]]:
        await asyncio.sleep(LONGEST * self._chance.random() ** 3)
        return solve(request)
