"""Repeatable deals, for a node that runs inside the arena's own process.

Nothing in the protocol leads here, so no player of any server can choose a match's seed.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from msgspec.structs import replace

from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Setup


class Dealer:
    """Stands between the node and this game object's `setup`."""

    def __init__(self, game: AnyGame) -> None:
        self._setup = game.setup
        self._turn = asyncio.Lock()
        self._seed: bytes | None = None
        vars(game)["setup"] = self._deal

    @contextlib.asynccontextmanager
    async def dealing(self, seed: bytes) -> AsyncIterator[None]:
        """The match that is created inside gets this seed."""
        async with self._turn:
            self._seed = seed
            try:
                yield
            finally:
                self._seed = None

    def _deal(self, setup: Setup) -> Any:
        if self._seed is not None:
            setup = replace(setup, chance=Chance(self._seed))
        return self._setup(setup)
