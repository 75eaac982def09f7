"""Plays a bot's matches in one tournament, with the moves of its process."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from tictac.client import Client, Refused, State, Tournament, TournamentNews
from tictac.client.bot import take_turn
from tictac.client.turns import is_awaited
from tictac.engines.timing import UNTIMED_LIMIT, move_time
from tictac.entrant.process import BotProcess, Forfeit
from tictac.entrant.worker import Question
from tictac.protocol.forms import EncodedPosition
from tictac.system.tasks import wait_at_most

IDLE = 3.0
"""Seconds without an event after which a bot joins again, in case it has missed some news."""


def with_code(id: str, code: str) -> str:
    """An id as it goes into a page's address."""
    return f"{id}?code={code}" if code else id


@dataclass
class BotPlayer:
    """`on_match` is given the replay's id of each match, as that begins."""

    client: Client
    process: BotProcess
    tournament: Tournament
    seed: int | None = None
    on_match: Callable[[str], None] = lambda _: None
    _played: set[str] = field(default_factory=set)

    async def play(self) -> None:
        """Play until the tournament is over for this bot. Raises Forfeit if it fails to load."""
        await self.process.load()
        while True:
            while self.process.is_loaded and (self._new_match() or await self._next_event()):
                if state := self._new_match():
                    await self._play_match(state)
            # A bot that has failed gets no match until it joins again, so no clock runs meanwhile.
            await self.process.load()
            try:
                await self.client.tournaments.join(self.tournament.id)
            except Refused as refusal:
                if refusal.code in ("finished", "forbidden"):
                    return
                raise

    def _new_match(self) -> State | None:
        new = (it for it in self.client.states.values() if it.match not in self._played)
        wanted = self.tournament.id
        return next((it for it in new if it.tournament and it.tournament.id == wanted), None)

    async def _next_event(self) -> bool:
        """Take one event. Returns False if none comes in time, or if it is a tournament's news."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(IDLE):
                return not isinstance(await anext(self.client), TournamentNews)
        return False

    async def _play_match(self, state: State) -> None:
        self._played.add(match := state.match)
        self.on_match(replay := with_code(match, state.code))
        moving, fault = asyncio.create_task(self._make_moves(state)), ""
        try:
            # A match that the server has set aside never ends, but the tournament goes on.
            while not (self._new_match() and match in self.client.states):
                if (await asyncio.wait([moving], timeout=0.25))[0]:
                    return moving.result()
        except (Forfeit, Refused) as error:
            fault = str(error)
            if isinstance(error, Refused):
                how = "can't look ahead" if error.code == "secret" else "moved illegally"
                fault = f"{how}: {error}"
            await self.client.tournaments.report_fault(self.tournament.id, match, fault)
            with contextlib.suppress(Refused):
                await wait_at_most(IDLE, self.client.resign(match))
            await self.process.stop()
        finally:
            moving.cancel()
            await asyncio.wait([moving])
            self.process.log_output(f"Match {replay}", fault)

    async def _make_moves(self, first: State) -> None:
        match, place, terms = first.match, first.tournament, self.tournament.terms
        seed = f"{self.seed}:{place.number}:{first.seat}" if place and self.seed is not None else ""
        filling, clock = Random(seed or None), (terms and terms.move) or UNTIMED_LIMIT
        decode = (lambda encoded: encoded) if self.process.loaded.looks_ahead else None

        async def think(state: State, position: EncodedPosition | None = None) -> str:
            limit = move_time(state).limit if state.clock or state.banks else clock
            left = max(limit - self.client.age(match), 0.001)
            return await self.process.ask(Question(state, left, seed, position))

        while state := self.client.states.get(match):
            if is_awaited(state):
                await take_turn(self.client, state, think, filling, decode)
            else:
                await self._next_event()
