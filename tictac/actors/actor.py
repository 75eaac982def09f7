"""Pykka actors that run on the event loop. Every use of Pykka's underscore hooks is in this file.

Stock actors make a UUID and a `threading.Event` and join a registry with linear removal, which is
too dear for an actor a command. These make none of them, and keep the rest of Pykka's contract.
"""

import asyncio
import logging
import sys
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Self, TypeVar

import pykka
from pykka._envelope import Envelope
from pykka.messages import _ActorStop

from tictac.actors.runtime import MAX_QUEUED, Runtime

log = logging.getLogger(__name__)

T = TypeVar("T")
A = TypeVar("A", bound="LoopActor")


class LoopActor(pykka.Actor):
    """An actor whose handlers run on the loop, and so must never block."""

    alive = False
    alarm_tick = 0
    watcher: Callable[[], None] | None = None
    """Called after a crash."""
    _tasks: set[asyncio.Task[None]] | None = None

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    @classmethod
    def start(cls, *args: Any, **kwargs: Any) -> "Ref[Self]":
        return cls(*args, **kwargs).launch()

    def launch(self) -> "Ref[Self]":
        """Start an actor that has been constructed. Unlike `start`, this is type-checked."""
        self.spawn()
        return Ref(self)

    def spawn(self) -> None:
        """Start an actor that knows its work already, and that nobody needs to address."""
        self.alive = True
        self.runtime.actors += 1
        try:
            self.on_start()
        except Exception as error:
            self.crash(error)

    @property
    def actor_ref(self) -> "Ref[Self]":
        # Made on demand, so that an actor is in no reference cycle and is freed as it stops.
        return Ref(self)

    @property
    def actor_urn(self) -> str:  # type: ignore[override]
        return f"urn:tictac:{id(self)}"

    def wake_at(self, when: float) -> None:
        """Get an Alarm message just after `when`, or sooner if that was asked for before."""
        self.runtime.alarms.set(self, when)

    def background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine that ends with this actor, and whose failure is this actor's."""
        if self._tasks is None:
            self._tasks = set()
        task = self.runtime.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def exit(self) -> None:
        """Stop now, from inside a handler. `stop` first handles what is in the mailbox."""
        if not self.alive:
            return
        self._halt()
        try:
            self.on_stop()
        except Exception:
            log.exception("%s failed while stopping.", type(self).__name__)

    def crash(self, error: BaseException) -> None:
        """Stop because of an error. As in Pykka, `on_failure` runs instead of `on_stop`."""
        log.error("%s crashed.", type(self).__name__, exc_info=error)
        if not self.alive:
            return
        self._halt()
        try:
            self.on_failure(type(error), error, error.__traceback__)
        except Exception:
            log.exception("%s failed while cleaning up.", type(self).__name__)
        if self.watcher is not None:
            self.watcher()

    def _halt(self) -> None:
        self.alive = False
        self.runtime.actors -= 1
        if self.alarm_tick:
            self.runtime.alarms.cancel(self)
        if self._tasks:
            for task in self._tasks - {asyncio.current_task()}:
                task.cancel()

    def _reap(self, task: asyncio.Task[None]) -> None:
        if self._tasks:
            self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.crash(error)

    def _stop(self) -> None:
        self.exit()

    def stop(self) -> None:
        self.runtime.post(_Inbox(self), Envelope(_ActorStop()))

    def _start_actor_loop(self) -> None:
        self.launch()

    @staticmethod
    def _create_actor_inbox() -> Any:
        raise TypeError("Loop actors share their runtime's queue.")

    @staticmethod
    def _create_future() -> "LoopFuture[Any]":
        return LoopFuture()


class Ref(pykka.ActorRef[A]):
    """A Pykka ActorRef that costs two fields. To wait for an answer, await `ask(block=False)`."""

    __slots__ = ("_actor", "_runtime")

    def __init__(self, actor: A) -> None:
        self._actor = actor
        self._runtime = actor.runtime

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ref) and other._actor is self._actor

    def __hash__(self) -> int:
        return id(self._actor)

    def cast(self, message: Any) -> None:
        """The fast `tell`. As in Erlang, a message to an actor that has stopped is dropped."""
        queue = self._runtime.queue
        if 0 < len(queue) < MAX_QUEUED:  # A turn is due, and there is room.
            queue.append((self._actor, message))
        else:
            self._runtime.post(self._actor, message)

    def is_alive(self) -> bool:
        return self._actor.alive

    @property
    def actor_class(self) -> type[A]:  # type: ignore[override]
        return type(self._actor)

    @property
    def actor_urn(self) -> str:  # type: ignore[override]
        return self._actor.actor_urn

    @property
    def actor_inbox(self) -> "_Inbox":  # type: ignore[override]
        return _Inbox(self._actor)

    def _actor_weakref(self) -> A:  # type: ignore[override]
        return self._actor


class _Inbox:
    """The slow way in, for Pykka's envelopes: `tell`, `ask`, `stop` and proxies."""

    alive = True

    def __init__(self, actor: LoopActor) -> None:
        self._actor = actor

    def put(self, envelope: Envelope[Any]) -> None:
        self._actor.runtime.post(self, envelope)

    def on_receive(self, envelope: Envelope[Any]) -> None:
        actor, future = self._actor, envelope.reply_to
        if future is None:
            if actor.alive:
                actor._handle_receive(envelope.message)
            return
        try:
            if not actor.alive:
                raise pykka.ActorDeadError(f"{actor} stopped before handling the message")
            future.set(actor._handle_receive(envelope.message))
        except Exception:
            future.set_exception()

    def crash(self, error: BaseException) -> None:
        self._actor.crash(error)


class LoopFuture(pykka.Future[T]):
    """Can be awaited. `get` never waits, because the answer would need the thread that it holds."""

    def __init__(self) -> None:
        super().__init__()
        self._outcome: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    def get(self, *, timeout: float | None = None) -> T:
        if self._get_hook is not None:
            return super().get(timeout=timeout)
        if not self._outcome.done():
            raise pykka.Timeout("Waiting here would block the event loop; await the future.")
        result: T = self._outcome.result()
        return result

    def set(self, value: T | None = None) -> None:
        if not self._outcome.cancelled():
            self._outcome.set_result(value)

    def set_exception(self, exc_info: Any = None) -> None:
        kind, error, _ = exc_info or sys.exc_info()
        if not self._outcome.cancelled():
            self._outcome.set_exception(error or kind or RuntimeError)

    def __await__(self) -> Generator[Any, None, T]:
        # A hook reads other futures, which cannot be awaited from here: let each turn try it.
        while self._get_hook is not None:
            try:
                return self.get()
            except pykka.Timeout:
                yield
        result: T = yield from self._outcome.__await__()
        return result
