"""A bot on this machine: its process, and the connection that plays its moves."""

import asyncio
import contextlib
from collections.abc import Callable
from time import monotonic

from tictac.arena.brain import SLACK, Brain
from tictac.arena.listener import Listener
from tictac.arena.terms import Forfeit, Terms, Ticket
from tictac.client import Disconnected, Refused, State
from tictac.client.bot import take_turn

FILL_TIME = 120.0

Keep = Callable[[str, str, str], None]
"""Is given a replay's id, the bot's fault in it, and what the bot printed."""


class LocalEntrant:
    away = 0.0

    def __init__(self, name: str, brain: Brain, listener: Listener, keep: Keep) -> None:
        self.name, self.login = name, listener.client.name
        self.playing: asyncio.Task[None] | None = None
        self._brain, self._listener, self._keep = brain, listener, keep
        self._client = listener.client
        self._match = self._replay = self._fault = self._seed = ""
        self._deadline: float | None = None
        """While the bot thinks, when its time is up."""

    async def wake(self) -> None:
        try:
            await self._brain.wake()
        except Forfeit as forfeit:
            self._keep("", str(forfeit), self._brain.output())
            raise

    async def sit(self, terms: Terms, ticket: Ticket | None, seed: str) -> Ticket:
        try:
            if ticket is None:
                state = await self._client.new(terms.game, **terms.for_new())
            else:
                state = await self._client.accept(ticket.match, code=ticket.code or None)
        except Refused as refusal:
            raise Forfeit(f"could not sit down: {refusal}") from None
        self._match, self._fault, self._seed = state.match, "", seed
        self.playing = asyncio.create_task(self._play(terms, hosting=ticket is None))
        ticket = Ticket(state.match, state.code)
        self._replay = str(ticket)
        return ticket

    async def rise(self, finished: bool) -> str:
        playing = self.playing
        if playing is None:
            return ""
        # The server's clock is a little ahead of ours. Let a stalled bot be found out.
        stalled = self._deadline is not None and self._deadline - monotonic() < 2 * SLACK
        if finished and (stalled or self._deadline is None):
            await asyncio.wait([playing], timeout=10)
        playing.cancel()
        await asyncio.wait([playing])
        await self._resign()
        self.playing = None
        self._keep(self._replay, self._fault, self._brain.output())
        return self._fault

    async def close(self) -> None:
        await self.rise(finished=False)
        await self._brain.stop()

    async def _play(self, terms: Terms, hosting: bool) -> None:
        try:
            async with asyncio.timeout(FILL_TIME) as limit:
                await self._start(terms.seats, hosting)
                # The organiser calls time first. This is for one that never does.
                limit.reschedule(asyncio.get_running_loop().time() + terms.match_time + 30)
                await self._move(terms.clock)
        except (Forfeit, Refused) as fault:
            self._fault = f"{'moved illegally: ' * isinstance(fault, Refused)}{fault}"
            await self._resign()
            await self._brain.stop()
        except TimeoutError:
            await self._resign()
        except Disconnected:
            self._fault = "lost its connection"

    async def _start(self, seats: int, hosting: bool) -> None:
        state = await self._until(lambda state: len(state.seats) >= seats or state.seq >= seats)
        if hosting and state is not None and state.phase == "waiting":
            with contextlib.suppress(Refused):
                await self._client.begin(self._match)

    async def _move(self, clock: float) -> None:
        async def think(state: State) -> str:
            seed, self._seed = self._seed, ""
            left = min(clock, state.clock.left if state.clock else clock)
            self._deadline = monotonic() + left
            try:
                move = await self._brain.ask(state, max(left, 0.001), seed)
                if monotonic() > self._deadline:
                    raise Forfeit("ran out of time")
                return move
            finally:
                self._deadline = None

        while state := await self._until(lambda state: state.my_turn):
            await take_turn(self._client, state, think)

    async def _until(self, ready: Callable[[State], bool]) -> State | None:
        """The match's state once it is ready, or None once the bot has no seat in it."""
        while (state := self._client.states.get(self._match)) and not ready(state):
            await self._listener.news()
        return state

    async def _resign(self) -> None:
        if self._match in self._client.states and self._client.connected:
            with contextlib.suppress(Refused, Disconnected):
                await self._client.resign(self._match)
