"""Restarts a long-lived actor when it crashes."""

import logging
from collections.abc import Callable
from typing import Any

from tictac.actors.actor import LoopActor

log = logging.getLogger(__name__)


MAX_RESTARTS = 5
PERIOD = 10.0
"""Seconds over which MAX_RESTARTS is counted."""


class Supervisor:
    """Keeps one actor running, and gives up if it crashes more than five times in ten seconds."""

    def __init__(self, make: Callable[[], LoopActor], give_up: Callable[[str], None]) -> None:
        self._make = make
        self._give_up = give_up
        self._crashes: list[float] = []
        self.actor: LoopActor | None = None

    def start(self) -> None:
        self.actor = self._make()
        self.actor.watcher = self._restart
        self.actor.launch()

    def cast(self, message: Any) -> None:
        """Send to the actor that is running now, if there is one."""
        if self.actor is not None:
            self.actor.actor_ref.cast(message)

    def stop(self) -> None:
        if self.actor is not None:
            self.actor.exit()
            self.actor = None

    def _restart(self, crashed: LoopActor) -> None:
        now = crashed.runtime.now()
        self._crashes = [at for at in self._crashes if now - at < PERIOD] + [now]
        kind = type(crashed).__name__
        if len(self._crashes) <= MAX_RESTARTS:
            try:
                return self.start()
            except Exception:
                log.exception("%s could not be made again.", kind)
        return self._give_up(f"{kind} keeps crashing; the log says why.")
