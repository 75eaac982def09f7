"""The load of a chaos run: scripted players, who play match after match with `tictac.client`."""

import asyncio
import itertools
import random
from collections.abc import Iterable, Mapping, Sequence
from time import monotonic
from typing import Any, SupportsIndex

from chaos.record import RunLog, SentMove
from goldchase import maps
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
"""For each game, the number of players and the options. Each match also has an observer."""

THINKING = (0.01, 0.15)
"""The range of seconds that a player waits before a move."""
REPEATS = 0.05
"""The share of acknowledged moves that are sent again, under the same key, before the next."""


class _Recorder(asyncio.StreamReader):
    """A stream reader that logs each line before the client reads it.

    The client drops states that are out of date, and the checker must see those too.
    """

    def __init__(self, record: RunLog, name: str) -> None:
        super().__init__(limit=1 << 24)
        self._record, self._name, self._rest = record, name, b""

    def feed_data(self, data: Iterable[SupportsIndex]) -> None:
        *lines, self._rest = (self._rest + bytes(data)).split(b"\r\n")
        for line in lines:
            self._record.add_line(self._name, line)
        super().feed_data(data)


class ScriptedPlayer:
    """One client, which plays or observes matches.

    It never polls for the state, so an update that goes missing stalls its match.
    """

    client: Client

    def __init__(self, name: str, ports: Sequence[int], record: RunLog, seed: int) -> None:
        self.name = name
        self.updated_at = monotonic()
        self.longest_wait = 0.0
        """The longest wait for a new state, in seconds. Each round of faults resets it."""
        self.reconnections = 0
        self._chance = random.Random(f"{seed} {name}")
        self._ports = itertools.cycle(ports)
        self._record = record
        self._keys = map(str, itertools.count())
        self._latest: dict[str, State] = {}
        self._changed = asyncio.Event()

    async def connect(self) -> None:
        self.client = await Client.connect(self.name, opener=self._open)

    async def listen(self) -> None:
        async for event in self.client:
            if isinstance(event, StateChanged | MatchFinished):
                self._update(event.state)
            elif isinstance(event, Reconnected):
                self.reconnections += 1
            elif isinstance(event, MatchLost):
                raise LookupError(f"{self.name} lost match {event.match}: {event.reason}")

    async def follow(self, state: State) -> None:
        """Play or watch a match to its end."""
        match, last = state.match, None
        self._update(state)
        while not (state := self._latest[match]).finished:
            if not state.my_turn:
                self._changed.clear()
                await self._changed.wait()
                continue
            await asyncio.sleep(self._chance.uniform(*THINKING))
            if last and self._chance.random() < REPEATS:
                await self.client.play(match, last[0], key=last[1])
            if not (state := self._latest[match]).finished:
                last = self._choose(state), next(self._keys)
                await self._play(match, *last)
        del self._latest[match]

    async def _play(self, match: str, move: str, key: str) -> None:
        moves = self._record[match].moves
        number = len(moves)
        moves.append(SentMove(self.name, move, None))
        try:
            state = await self.client.play(match, move, key=key)
        except Refused as refusal:
            if refusal.code != "finished":  # In GoldChase, somebody may have won meanwhile.
                raise
            moves[number] = SentMove("", move, None)
        else:
            moves[number] = SentMove(self.name, move, state.seq)
            self._update(state)

    def _choose(self, state: State) -> str:
        if state.game != "goldchase":
            return self._chance.choice(state.actions).move
        return step_for_gold(state.status, self.name, self._chance)

    def _update(self, state: State) -> None:
        known = self._latest.get(state.match)
        if known is None or state.seq > known.seq:
            self._latest[state.match] = state
            now = monotonic()
            self.longest_wait, self.updated_at = max(self.longest_wait, now - self.updated_at), now
            self._changed.set()

    async def _open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        loop, reader = asyncio.get_running_loop(), _Recorder(self._record, self.name)
        protocol = asyncio.StreamReaderProtocol(reader)
        port = next(self._ports)
        transport, _ = await loop.create_connection(lambda: protocol, "127.0.0.1", port)
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)


class PlayerGroup:
    """The players and the observer who play one game together, match after match.

    They first connect to different nodes.
    """

    def __init__(
        self,
        number: int,
        game: str,
        ports: Sequence[int],
        record: RunLog,
        seed: int,
        rated: bool = False,
    ) -> None:
        """The players of a `rated` group have accounts."""
        self.game, self._rated = game, rated
        self.match = ""
        self.last_match = False
        self.created: set[str] = set()
        names = [f"{self.game}{number}.{seat}" for seat in [*range(GAMES[self.game][0]), "watcher"]]
        self.players = [
            ScriptedPlayer(name, _rotated(ports, first), record, seed)
            for first, name in enumerate(names, number)
        ]

    @property
    def members(self) -> list[ScriptedPlayer]:
        return self.players[:-1] if self._rated else []

    async def rated_matches(self) -> list[int]:
        """How many matches have changed each member's rating."""
        profiles = [await it.client.request("PRF", repeatable=True) for it in self.members]
        return [it.data["ratings"].get(self.game, {"games": 0})["games"] for it in profiles]

    async def play(self) -> None:
        """Play matches until `last_match` is set, and finish the match that is then running."""
        host, *guests, observer = self.players
        while not self.last_match:
            options = {**GAMES[self.game][1], "match.rated": self._rated or None}
            states = [await host.client.new(self.game, **options)]
            self.match = states[0].match
            self.created.add(self.match)
            states += [await guest.client.accept(self.match) for guest in guests]
            states.append(await observer.client.observe(self.match))
            async with asyncio.TaskGroup() as tasks:
                for player, state in zip(self.players, states, strict=True):
                    tasks.create_task(player.follow(state))


def step_for_gold(status: Mapping[str, Any], name: str, chance: random.Random) -> str:
    """A GoldChase step toward the nearest gold, or with the real gold toward an exit.

    The step never goes into a wall: the rules would ignore it, and the history would lack it.
    """
    world = maps.from_field(status["map"])
    here = status["at"][name]
    if "holding" in status:
        steps = world.way_out(here) or route(world, here, world.exits)
    else:
        steps = route(world, here, set(status["gold"]))
    return steps[0] if steps else chance.choice(list(world.neighbours(here)))[0]


def _rotated(ports: Sequence[int], by: int) -> list[int]:
    return [ports[(by + n) % len(ports)] for n in range(len(ports))]
