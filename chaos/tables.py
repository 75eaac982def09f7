"""The load: people who play one match after another with `tictac.client`, and never give up."""

import asyncio
import itertools
import random
from collections.abc import Iterable, Mapping, Sequence
from time import monotonic
from typing import Any, SupportsIndex

from chaos.record import Move, Record
from goldchase.maps import Map
from goldchase.paths import route
from tictac.client import (
    Client,
    MatchFinished,
    MatchLost,
    Reconnected,
    Refused,
    State,
    StateChanged,
)

GAMES = {"tictactoe": (2, {}), "scotland": (3, {"rounds": 12}), "goldchase": (3, {})}
"""How many play, and with which options. Each table has an observer too."""

THINKING = (0.01, 0.15)
REPEATS = 0.05
"""The share of acknowledged moves that are sent again, under the same key, before the next."""


class _Tap(asyncio.StreamReader):
    """Records lines before the client reads them, because it hides those that are out of date."""

    def __init__(self, record: Record, name: str) -> None:
        super().__init__(limit=1 << 24)
        self._record, self._name, self._rest = record, name, b""

    def feed_data(self, data: Iterable[SupportsIndex]) -> None:
        *lines, self._rest = (self._rest + bytes(data)).split(b"\r\n")
        for line in lines:
            self._record.overhear(self._name, line)
        super().feed_data(data)


class Person:
    """Moves only on what the server has sent unasked, so a missing update stalls the table."""

    client: Client

    def __init__(self, name: str, ports: Sequence[int], record: Record, seed: int) -> None:
        self.name = name
        self.heard_at = monotonic()
        self.longest_wait = 0.0
        """For a new state, since somebody last set this to zero."""
        self.reconnections = 0
        self._chance = random.Random(f"{seed} {name}")
        self._ports = itertools.cycle(ports)
        self._record = record
        self._keys = map(str, itertools.count())
        self._latest: dict[str, State] = {}
        self._news = asyncio.Event()

    async def connect(self) -> None:
        self.client = await Client.connect(self.name, opener=self._open)

    async def listen(self) -> None:
        async for event in self.client:
            if isinstance(event, StateChanged | MatchFinished):
                self._hear(event.state)
            elif isinstance(event, Reconnected):
                self.reconnections += 1
            elif isinstance(event, MatchLost):
                raise LookupError(f"{self.name} lost match {event.match}: {event.reason}")

    async def follow(self, state: State) -> None:
        """Play or watch a match to its end."""
        match, last = state.match, None
        self._hear(state)
        while not (state := self._latest[match]).finished:
            if not state.my_turn:
                self._news.clear()
                await self._news.wait()
                continue
            await asyncio.sleep(self._chance.uniform(*THINKING))
            if last and self._chance.random() < REPEATS:
                await self.client.play(match, last[0], key=last[1])
            last = self._choose(self._latest[match]), next(self._keys)
            await self._play(match, *last)
        del self._latest[match]

    async def resign_strays(self) -> None:
        """A NEW whose answer was lost with its node leaves a match that nobody is playing."""
        for state in list(self.client.states.values()):
            if state.seat is not None and not state.finished:
                story = self._record[state.match]
                story.stray = not story.moves
                await self.client.resign(state.match)

    async def _play(self, match: str, move: str, key: str) -> None:
        if not move:
            return
        moves = self._record[match].moves
        number = len(moves)
        moves.append(Move(self.name, move, None))
        try:
            state = await self.client.play(match, move, key=key)
        except Refused as refusal:
            if refusal.code != "finished":  # In GoldChase, somebody may have won meanwhile.
                raise
            moves[number] = Move("", move, None)
        else:
            moves[number] = Move(self.name, move, state.seq)
            self._hear(state)

    def _choose(self, state: State) -> str:
        if state.finished:
            return ""
        if state.game != "goldchase":
            return self._chance.choice(state.actions).move
        return step_for_gold(state.status, self.name, self._chance)

    def _hear(self, state: State) -> None:
        known = self._latest.get(state.match)
        if known is None or state.seq > known.seq:
            self._latest[state.match] = state
            now = monotonic()
            self.longest_wait, self.heard_at = max(self.longest_wait, now - self.heard_at), now
            self._news.set()

    async def _open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        loop, reader = asyncio.get_running_loop(), _Tap(self._record, self.name)
        protocol = asyncio.StreamReaderProtocol(reader)
        transport, _ = await loop.create_connection(
            lambda: protocol, "127.0.0.1", next(self._ports)
        )
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)


class Table:
    """The same people at one game, match after match. They start out on different nodes."""

    def __init__(
        self, number: int, game: str, ports: Sequence[int], record: Record, seed: int
    ) -> None:
        self.game = game
        self.match = ""
        self.last_match = False
        names = [f"{self.game}{number}.{seat}" for seat in [*range(GAMES[self.game][0]), "watcher"]]
        self.people = [
            Person(name, _rotated(ports, first), record, seed)
            for first, name in enumerate(names, number)
        ]

    async def play(self) -> None:
        """Until a match ends after `last_match` has been set."""
        host, *guests, observer = self.people
        while not self.last_match:
            states = [await host.client.new(self.game, **GAMES[self.game][1])]
            self.match = states[0].match
            states += [await guest.client.accept(self.match) for guest in guests]
            states.append(await observer.client.observe(self.match))
            async with asyncio.TaskGroup() as group:
                for person, state in zip(self.people, states, strict=True):
                    group.create_task(person.follow(state))


def step_for_gold(status: Mapping[str, Any], name: str, chance: random.Random) -> str:
    """Never into a wall: the rules would ignore that step, and the history leave it out."""
    world = Map(0, status["cols"], status["map"].replace("/", ""))
    here = status["at"][name]
    if "holding" in status:
        steps = world.way_out(here) or route(world, here, world.exits)
    else:
        steps = route(world, here, set(status["gold"]))
    return steps[0] if steps else chance.choice(list(world.neighbours(here)))[0]


def _rotated(ports: Sequence[int], by: int) -> list[int]:
    return [ports[(by + n) % len(ports)] for n in range(len(ports))]
