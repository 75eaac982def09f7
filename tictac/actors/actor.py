"""Pykka actors that run on the event loop. Every use of Pykka's underscore hooks is in this file.

A stock actor makes a UUID and a `threading.Event`, and joins a registry whose removal takes linear
time. That costs too much when every command gets an actor. These actors do none of that, and keep
the rest of Pykka's contract.
"""

import asyncio
import logging
import sys
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Self, TypeVar, cast

import pykka
from mypy_extensions import mypyc_attr
from pykka._envelope import Envelope
from pykka.messages import _ActorStop

from tictac.actors.runtime import MAX_QUEUED, Runtime
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

T = TypeVar("T")
A = TypeVar("A", bound="LoopActor")


@mypyc_attr(allow_interpreted_subclasses=True)
class LoopActor(pykka.Actor):
    """An actor whose handlers run on the loop, and so must never block."""

    alive = False
    alarm_tick = 0
    """The tick for which this actor's alarm is set, or 0. Alarms maintains it."""
    watcher: Callable[["LoopActor"], None] | None = None
    """Called with this actor after it has crashed."""
    _tasks: TaskSet | None = None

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
        """Start an actor without making a reference to it, for one that is sent no messages."""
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
        """Get an Alarm message just after `when`, unless an earlier alarm is set already."""
        self.runtime.alarms.set(self, when)

    def background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine. It is cancelled when this actor stops, and its failure crashes it."""
        if self._tasks is None:
            self._tasks = TaskSet(self.crash)
        self._tasks.start(work)

    def exit(self) -> None:
        """Stop now, from inside a handler. `stop` first handles what is in the mailbox."""
        if not self.alive:
            return
        self.halt()
        try:
            self.on_stop()
        except Exception:
            log.exception("%s failed while stopping.", type(self).__name__)

    def crash(self, error: BaseException) -> None:
        """Stop because of an error. As in Pykka, `on_failure` runs instead of `on_stop`."""
        log.error("%s crashed.", type(self).__name__, exc_info=error)
        if not self.alive:
            return
        self.halt()
        try:
            self.on_failure(type(error), error, error.__traceback__)
        except Exception:
            log.exception("%s failed while cleaning up.", type(self).__name__)
        if self.watcher is not None:
            self.watcher(self)

    def halt(self) -> None:
        """Stop a running actor without calling `on_stop`. It is a cheaper `exit`."""
        self.alive = False
        self.runtime.actors -= 1
        if self.alarm_tick:
            self.runtime.alarms.cancel(self)
        if self._tasks is not None:
            self._tasks.cancel()
            self._tasks = None  # It refers back to this actor, which would delay freeing both.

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
    """A Pykka ActorRef with only two fields. To wait for an answer, await `ask(block=False)`."""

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
        if 0 < len(queue) < MAX_QUEUED:  # A turn is scheduled already, and there is room.
            queue.append((self._actor, message))
        else:
            self._runtime.post(self._actor, message)

    @property
    def actor(self) -> A:
        """The actor itself, for its owner, which runs on the same loop."""
        return self._actor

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
    """Delivers Pykka's envelopes, for `tell`, `ask`, `stop` and proxies. `cast` bypasses it."""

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


@mypyc_attr(native_class=False)
class LoopFuture(pykka.Future[T]):
    """A Pykka future that can be awaited.

    `get` never waits, because it would block the loop that has to produce the answer.
    """

    def __init__(self) -> None:
        super().__init__()
        self._outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def get(self, *, timeout: float | None = None) -> T:
        if self._get_hook is not None:
            return super().get(timeout=timeout)
        if not self._outcome.done():
            raise pykka.Timeout("Waiting here would block the event loop; await the future.")
        return self._outcome.result()

    def set(self, value: T | None = None) -> None:
        if not self._outcome.cancelled():
            self._outcome.set_result(cast(T, value))

    def set_exception(self, exc_info: Any = None) -> None:
        kind, error, _ = exc_info or sys.exc_info()
        if not self._outcome.cancelled():
            self._outcome.set_exception(error or kind or RuntimeError)

    def __await__(self) -> Generator[Any, None, T]:
        # A get hook reads other futures, which can't be awaited from here, so poll it each turn.
        while self._get_hook is not None:
            try:
                return self.get()
            except pykka.Timeout:
                yield
        return (yield from self._outcome.__await__())
