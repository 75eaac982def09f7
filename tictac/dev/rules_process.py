"""The server's end of a worker process, which may end or hang at any time."""

import asyncio
import contextlib
from time import monotonic

import msgspec
from msgspec.structs import replace

from tictac.dev.messages import (
    ChoiceRequest,
    Problem,
    Scene,
    SceneRequest,
    WorkBegun,
    WorkDone,
    WorkerSetup,
)
from tictac.system.process import ChildProcess

START_SECONDS = 20.0
"""How long a worker may take to begin on a request, including its own start."""
STOPPED = "The game ran for too long, and was stopped. The terminal shows where it was."
ENDED = "The process that runs the game has ended. The terminal may say why."

_decode = msgspec.json.Decoder(WorkBegun | WorkDone).decode


class RulesProcess:
    """One loading of the game's file. It takes one request at a time."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup = setup
        self._child: ChildProcess | None = None
        self._closed = False
        self._starting = asyncio.Lock()
        self._fatal: tuple[SceneRequest, Problem] | None = None
        """The steps up to one that ended a worker, so that it is not tried again."""

    async def start(self) -> ChildProcess:
        """Start the worker, if need be. Doing that ahead of a save makes the reload quick."""
        async with self._starting:
            if (child := self._child) is None:
                child = await ChildProcess.start("-P", "-m", "tictac.dev.worker", own_group=True)
                child.send(msgspec.json.encode(self._setup))
                self._child = child
                if self._closed:
                    await child.stop()
        return child

    async def close(self) -> None:
        """Kill the worker. A request that is under way is answered with a problem."""
        self._closed = True
        if self._child is not None:
            await self._child.stop()

    async def show(self, request: SceneRequest) -> WorkDone:
        """The scene at that position, or before the first step that does not play."""
        if self._fatal is not None and _begins_with(request, self._fatal[0]):
            problem = self._fatal[1]
        else:
            done = await self.ask(request)
            ending = None if done.scene.game else done.scene.problem
            if ending is None or ending.step is None:
                return done
            problem = ending
            self._fatal = replace(request, steps=request.steps[: ending.step + 1]), problem
        done = await self.ask(replace(request, steps=request.steps[: problem.step]))
        return replace(done, scene=replace(done.scene, problem=done.scene.problem or problem))

    async def ask(self, request: SceneRequest | ChoiceRequest) -> WorkDone:
        begun, since = WorkBegun(START_SECONDS), monotonic()
        with contextlib.suppress(OSError, EOFError, ValueError):  # A TimeoutError is an OSError.
            child = await self.start()
            child.send(msgspec.json.encode(request))
            while True:
                # The worker's own limits come first, and can say where the code was.
                async with asyncio.timeout(3 * begun.seconds):
                    reply = _decode(await child.receive())
                if isinstance(reply, WorkDone):
                    return reply
                begun, since = reply, monotonic()
        sentence = STOPPED if monotonic() - since > begun.seconds else ENDED
        if self._child is not None and not self._closed:
            await self._child.stop()
            self._child = None
        return WorkDone(Scene(Problem(sentence, step=begun.step)))


def _begins_with(request: SceneRequest, start: SceneRequest) -> bool:
    return request.opening == start.opening and request.steps[: len(start.steps)] == start.steps
