"""The bot pool that a simulated node is given: it thinks in no time, and waits a seeded while."""

import asyncio
from random import Random

from tictac.bots.pool import BotPool
from tictac.bots.requests import MoveRequest

THINKING = (0.01, 0.8)
FAILS = 0.1
"""The share of requests for which no move is found, as when a worker dies."""


class SimulatedBots(BotPool):
    def __init__(self, chance: Random) -> None:
        self._chance = chance

    async def find_move(self, request: MoveRequest) -> str | None:
        await asyncio.sleep(self._chance.uniform(*THINKING))
        failed = self._chance.random() < FAILS
        return None if failed else self._chance.choice(request.actions).move

    async def close(self) -> None:
        """There are no processes to end."""
