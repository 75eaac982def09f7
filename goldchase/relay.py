"""Between one daemon and its match: an observer, and an ordinary client for each player."""

import asyncio
import contextlib
import secrets
from collections.abc import Coroutine
from typing import Any, assert_never

from goldchase.backlog import Backlog
from goldchase.frames import Players
from goldchase.line import Line
from goldchase.maps import Map
from goldchase.mirror import Join, Leave, Mirror, Say, Truth, Walk, Wish
from tictac import Seat
from tictac.client import (
    Client,
    Disconnected,
    MatchLost,
    Message,
    Refused,
    State,
    StateChanged,
)
from tictac.gateway import Door

PATIENCE = 5.0
"""Seconds for which a command is tried again while the match is out of reach."""
VANISH_TIME = 0.5
"""Seconds that a player who is taken off the map has to leave, before they are put back."""


async def log_in(door: Door, role: str) -> Client:
    """A client of the door's node, under a generated name."""
    name = f"{role}-{secrets.token_hex(4)}"
    return await Client.connect(name, opener=door.connect, reconnect=False, patience=PATIENCE)


class Relay:
    """Grants a daemon's frames one at a time, and tells it nothing in the middle of one."""

    def __init__(self, door: Door, line: Line, state: State, code: str | None) -> None:
        self._door = door
        self._line = line
        self._match = state.match
        self._code = code
        world = Map(0, state.status["cols"], state.status["map"].replace("/", ""))
        self._mirror = Mirror(world, _truth(state))
        self._backlog = Backlog()
        self._clients: dict[Seat, Client] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._granting = False
        self._reappearing: asyncio.TimerHandle | None = None
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def run(self, observer: Client) -> None:
        """Serve until the daemon or the match ends. Then say 0x80, and take its players out."""
        self._line.write(self._mirror.opening())
        self._start(self._listen_to_daemon())
        self._start(self._obey_daemon())
        self._start(self._listen_to_observer(observer))
        try:
            await self._ended
        finally:
            self._end()
            for task in self._tasks:
                task.cancel()
            self._line.send(self._mirror.farewell())
            await asyncio.gather(*(client.bye() for client in self._clients.values()))

    # From the daemon.

    async def _listen_to_daemon(self) -> None:
        while (frame := await self._line.receive()) != Players(0):
            await self._backlog.put(frame)
        await self._backlog.put(frame)

    async def _obey_daemon(self) -> None:
        while not self._ended.done():
            frame = await self._backlog.get()
            self._granting = True
            for wish in self._mirror.hear(frame):
                with contextlib.suppress(Refused, Disconnected):
                    await self._grant(wish)
            self._granting = False
            if frame == Players(0):
                self._end()
            self._tell()
            await asyncio.sleep(0)  # A flood of frames that ask for nothing must not hog the loop.

    async def _grant(self, wish: Wish) -> None:
        if isinstance(wish, Join):
            return await self._join(wish)
        client = self._clients[wish.seat]
        match wish:
            case Walk():
                for step in wish.steps:
                    self._learn(await client.play(self._match, step))
            case Say():
                await client.say(self._match, wish.text, to=wish.to)
            case Leave():
                await self._leave(client, wish)
            case _:
                assert_never(wish)
        return None

    async def _join(self, join: Join) -> None:
        await self._dismiss(join.seat)
        client = self._clients[join.seat] = await log_in(self._door, f"player{join.seat + 1}")
        try:
            state = await client.accept(self._match, seat=join.seat, at=join.cell, code=self._code)
        except Refused:
            await self._dismiss(join.seat)
            raise
        self._mirror.seated(join.seat, client.name)
        self._learn(state)
        self._start(self._listen_to_player(join.seat, client))

    async def _leave(self, client: Client, leave: Leave) -> None:
        try:
            if leave.way_out is not None:  # The rules ignore it from all but the holder.
                self._learn(await client.play(self._match, leave.way_out))
            if not self._mirror.truth.over:
                self._learn(await client.resign(self._match))
        finally:
            self._mirror.gave_up(leave.seat)
            await self._dismiss(leave.seat)

    async def _dismiss(self, seat: Seat) -> None:
        if seat in self._clients:
            await self._clients[seat].bye()
            del self._clients[seat]

    # From the match.

    async def _listen_to_observer(self, observer: Client) -> None:
        with contextlib.suppress(Disconnected):
            async for event in observer:
                if isinstance(event, StateChanged):
                    self._learn(event.state)
                elif isinstance(event, MatchLost):
                    break
        self._end()

    async def _listen_to_player(self, seat: Seat, client: Client) -> None:
        with contextlib.suppress(Disconnected):
            async for event in client:
                if isinstance(event, StateChanged):
                    self._learn(event.state)
                elif isinstance(event, Message) and event.sender and not self._ended.done():
                    self._line.send([self._mirror.chat(seat, event.sender, event.text)])

    def _learn(self, state: State) -> None:
        if state.seq > self._mirror.truth.seq:
            self._mirror.learn(_truth(state))
            self._tell()

    def _tell(self) -> None:
        if self._granting or self._ended.done():
            return
        if self._mirror.truth.over:
            self._end()
            return
        self._line.send(self._mirror.catch_up(self._backlog.cells))
        if self._mirror.vanished and self._reappearing is None:
            self._reappearing = asyncio.get_running_loop().call_later(VANISH_TIME, self._reappear)

    def _reappear(self) -> None:
        self._reappearing = None
        self._mirror.vanished.clear()
        self._tell()

    # Tasks.

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        """A bug in any task ends the relay, and is raised from `run`."""
        self._tasks.discard(task)
        if not task.cancelled() and (bug := task.exception()) and not self._ended.done():
            self._ended.set_exception(bug)

    def _end(self) -> None:
        if not self._ended.done():
            self._ended.set_result(None)


def _truth(state: State) -> Truth:
    status, names = state.status, state.names
    return Truth(
        state.seq,
        names,
        {seat: status["at"][name] for seat, name in names.items() if name in status["at"]},
        frozenset(status["gold"]),
        status["real"],
        state.finished,
        next((state.seat_numbers[winner] for winner in state.winners), None),
    )
