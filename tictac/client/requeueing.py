"""Follows a seat that rated quick match moves from one waiting match to another."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from tictac.client.errors import Disconnected, Refused
from tictac.client.tracker import MatchTracker
from tictac.protocol.forms import State
from tictac.system.tasks import until

Ask: TypeAlias = Callable[[], Awaitable[State]]

MOVE_SECONDS = 10.0
"""How long the server may take to name the new match. After that, QUE is sent again."""


class RequeueFollower:
    """Reports each requeued seat with SeatMoved or, if no new seat is found, with MatchLost."""

    def __init__(self, tracker: MatchTracker) -> None:
        self._tracker = tracker
        self._asks: dict[str, Ask] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        tracker.on_requeue = self._start

    def remember(self, match: str, ask: Ask) -> None:
        """Note how this client queued for a match. An account's other devices only look on."""
        self._asks = {it: old for it, old in self._asks.items() if it in self._tracker.states}
        self._asks[match] = ask

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _start(self, old: State, unheard: bool) -> None:
        task = asyncio.create_task(self._follow(old, unheard))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _follow(self, old: State, unheard: bool) -> None:
        """With `unheard`, the seat moved during an outage, and the new match may go unnamed."""
        tracker = self._tracker

        def is_settled() -> bool:
            if (to := tracker.moving.get(old.match)) is None:
                return unheard and self._new_seat(old) is not None
            return not to or to in tracker.states or to in tracker.ended

        await until(is_settled, MOVE_SECONDS)
        told, ask = tracker.moving.get(old.match), self._asks.get(old.match)
        to, reason = self._new_seat(old) if told is None else told, "requeued"
        if not to and ask is not None:
            try:
                to = (await ask()).match
            except (Refused, Disconnected) as failure:
                reason = failure.code
        tracker.end_move(old, to, reason)
        if to and ask is not None:
            self.remember(to, ask)

    def _new_seat(self, old: State) -> str | None:
        seats = reversed(self._tracker.unexpected_seats.values())
        alike = (it.match for it in seats if (it.game, it.terms) == (old.game, old.terms))
        return next((it for it in alike if it != old.match and it not in self._tracker.moved), None)
