"""Connects one daemon to its match, through an observer and one ordinary client per player."""

import asyncio
import contextlib
import secrets
from collections.abc import Coroutine
from typing import Any, assert_never

from goldchase import maps
from goldchase.connection import DaemonConnection
from goldchase.daemon_model import (
    DaemonModel,
    DaemonRequest,
    JoinRequest,
    LeaveRequest,
    SayRequest,
    ServerState,
    WalkRequest,
)
from goldchase.frame_queue import FrameQueue
from goldchase.frames import GOODBYE
from tictac import Seat
from tictac.client import Client, Disconnected, MatchLost, Message, Refused, State, StateChanged
from tictac.gateway import Door

PATIENCE = 5.0
"""Seconds for which a command is tried again while the match is out of reach."""
VANISH_TIME = 0.5
"""Seconds that a daemon has to announce a leave, after it takes a player off its map.

After that time the player is put back.
"""


async def log_in(door: Door, role: str) -> Client:
    """Log a new client in to the gateway's node, under a random name that starts with `role`."""
    name = f"{role}-{secrets.token_hex(4)}"
    return await Client.connect(name, opener=door.connect, reconnect=False, patience=PATIENCE)


class DaemonRelay:
    """Carries out a daemon's frames one at a time, and sends it the changes of the match.

    No change is sent while a frame is being carried out, because the daemon would see its own move
    undone or half made.
    """

    def __init__(
        self, door: Door, connection: DaemonConnection, state: State, code: str | None
    ) -> None:
        self._door = door
        self._connection = connection
        self._match = state.match
        self._code = code
        self._model = DaemonModel(maps.from_field(state.status["map"]), _server_state(state))
        self._queue = FrameQueue()
        self._clients: dict[Seat, Client] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._executing = False
        self._vanish_timer: asyncio.TimerHandle | None = None
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def run(self, observer: Client) -> None:
        """Serve until the daemon leaves or the match ends.

        Then send the final frames, and log out the daemon's players.
        """
        self._connection.write(self._model.initial_frames())
        self._start(self._listen_to_daemon())
        self._start(self._process_frames())
        self._start(self._listen_to_observer(observer))
        try:
            await self._ended
        finally:
            self._end()
            for task in self._tasks:
                task.cancel()
            self._connection.send(self._model.final_frames(self._queue.dropped))
            await asyncio.gather(*(client.bye() for client in self._clients.values()))

    # From the daemon.

    async def _listen_to_daemon(self) -> None:
        while (frame := await self._connection.receive()) != GOODBYE:
            await self._queue.put(frame)
        await self._queue.put(frame)

    async def _process_frames(self) -> None:
        while not self._ended.done():
            frame = await self._queue.get()
            self._executing = True
            for request in self._model.interpret(frame):
                with contextlib.suppress(Refused, Disconnected):
                    await self._execute(request)
            self._executing = False
            if frame == GOODBYE:
                self._end()
            self._sync()
            await asyncio.sleep(0)  # A flood of frames that ask for nothing must not hog the loop.

    async def _execute(self, request: DaemonRequest) -> None:
        match request:
            case JoinRequest():
                await self._join(request)
            case WalkRequest(seat, steps):
                for step in steps:
                    self._update(await self._clients[seat].play(self._match, step))
            case SayRequest(seat, to, text):
                await self._clients[seat].say(self._match, text, to=to)
            case LeaveRequest(seat):
                await self._leave(self._clients[seat], request)
            case _:
                assert_never(request)

    async def _join(self, join: JoinRequest) -> None:
        await self._log_out(join.seat)
        client = self._clients[join.seat] = await log_in(self._door, f"player{join.seat + 1}")
        try:
            state = await client.accept(self._match, seat=join.seat, at=join.cell, code=self._code)
        except Refused:
            await self._log_out(join.seat)
            raise
        self._model.joined(join.seat, client.name)
        self._update(state)
        self._start(self._listen_to_player(join.seat, client))

    async def _leave(self, client: Client, leave: LeaveRequest) -> None:
        try:
            if leave.way_out is not None:  # The rules ignore this step without the real gold.
                self._update(await client.play(self._match, leave.way_out))
            if not self._model.server.over:
                self._update(await client.resign(self._match))
        finally:
            self._model.left(leave.seat)
            await self._log_out(leave.seat)

    async def _log_out(self, seat: Seat) -> None:
        if seat in self._clients:
            await self._clients[seat].bye()
            del self._clients[seat]

    # From the match.

    async def _listen_to_observer(self, observer: Client) -> None:
        with contextlib.suppress(Disconnected):
            async for event in observer:
                if isinstance(event, StateChanged):
                    self._update(event.state)
                elif isinstance(event, MatchLost):
                    break
        self._end()

    async def _listen_to_player(self, seat: Seat, client: Client) -> None:
        with contextlib.suppress(Disconnected):
            async for event in client:
                if isinstance(event, StateChanged):
                    self._update(event.state)
                elif isinstance(event, Message) and event.sender:
                    self._pass_on_chat(seat, event.sender, event.text)

    def _pass_on_chat(self, seat: Seat, sender: str, text: str) -> None:
        if not self._ended.done() and seat in self._model.recipients(self._queue.dropped):
            self._connection.send([self._model.chat(seat, sender, text)])

    def _update(self, state: State) -> None:
        if state.seq > self._model.server.seq:
            self._model.update(_server_state(state))
            self._sync()

    def _sync(self) -> None:
        """Send the daemon what its copy lacks, or end the relay if the match is over."""
        if self._executing or self._ended.done():
            return
        if self._model.server.over:
            self._end()
            return
        self._connection.send(self._model.sync(self._queue.cells))
        if self._model.vanished and self._vanish_timer is None:
            self._vanish_timer = asyncio.get_running_loop().call_later(VANISH_TIME, self._reappear)

    def _reappear(self) -> None:
        """Put back the players whom the daemon took off its map but who did not leave."""
        self._vanish_timer = None
        self._model.vanished.clear()
        self._sync()

    # Tasks.

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        """Forget a finished task. An exception in it ends the relay, and is raised from `run`."""
        self._tasks.discard(task)
        if not task.cancelled() and (bug := task.exception()) and not self._ended.done():
            self._ended.set_exception(bug)

    def _end(self) -> None:
        if not self._ended.done():
            self._ended.set_result(None)


def _server_state(state: State) -> ServerState:
    status, names = state.status, state.names
    return ServerState(
        state.seq,
        names,
        {seat: status["at"][name] for seat, name in names.items() if name in status["at"]},
        frozenset(status["gold"]),
        status["real"],
        state.finished,
        next((state.seat_numbers[winner] for winner in state.winners), None),
    )
