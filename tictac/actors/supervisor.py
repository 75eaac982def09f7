"""Restarting long-lived actors, one for one."""

import logging
from collections.abc import Callable
from time import monotonic
from typing import Any, Generic, TypeVar

from tictac.actors.actor import LoopActor, Ref

log = logging.getLogger(__name__)

A = TypeVar("A", bound=LoopActor)

MAX_RESTARTS = 5
PERIOD = 10.0


class Supervisor(Generic[A]):
    """Keeps one actor running, and gives up if it crashes more than five times in ten seconds."""

    def __init__(self, make: Callable[[], A], give_up: Callable[[str], None]) -> None:
        self._make = make
        self._give_up = give_up
        self._crashes: list[float] = []
        self._actor: A | None = None

    @property
    def ref(self) -> Ref[A] | None:
        """The current incarnation."""
        return None if self._actor is None else self._actor.actor_ref

    def start(self) -> None:
        self._actor = self._make()
        self._actor.watcher = self._restart
        self._actor.launch()

    def cast(self, message: Any) -> None:
        """Send to the current incarnation, if there is one."""
        if self._actor is not None:
            self._actor.actor_ref.cast(message)

    def stop(self) -> None:
        if self._actor is not None:
            self._actor.exit()
            self._actor = None

    def _restart(self) -> None:
        now = monotonic()
        self._crashes = [at for at in self._crashes if now - at < PERIOD] + [now]
        kind = type(self._actor).__name__
        if len(self._crashes) <= MAX_RESTARTS:
            try:
                return self.start()
            except Exception:
                log.exception("%s could not be made again.", kind)
        return self._give_up(f"{kind} keeps crashing; the log says why.")
