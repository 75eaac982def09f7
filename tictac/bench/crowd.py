"""Many pairs at once: connecting them, timing their play, and sending them home."""

import asyncio
import contextlib
import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from time import monotonic, process_time
from typing import TypeAlias

from tictac.bench.histogram import Histogram
from tictac.bench.pairs import CELLS, Pair, Score, Seat
from tictac.client.addresses import Place, show
from tictac.errors import OperatorError

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the name of a stage, and the share of it that is done."""

LOGINS_AT_ONCE = 64
PATIENCE = 10.0
WARM_UP = 1.0
TICK = 0.2


@dataclass(frozen=True)
class Plan:
    """Players are dealt round the places, so opponents sit on different nodes."""

    places: Sequence[Place]
    players: int
    pace: float
    """Seconds between two moves of a match."""
    tls: bool = False
    public: bool = False
    together: bool = False
    """Whether all matches start, and so end, within one pace: a rush, and no steady load."""


@dataclass(frozen=True)
class Result:
    score: Score
    seconds: float
    own_load: float
    """The share of the time for which the load generator was computing."""


class Crowd:
    """Use as `async with Crowd(plan) as crowd`: inside, everybody is logged in and playing."""

    def __init__(self, plan: Plan, progress: Progress = lambda *_: None) -> None:
        self._plan = plan
        self._progress = progress
        self._score = Score()
        self._pairs = [Pair(self._score, plan.pace, plan.public) for _ in range(plan.players // 2)]
        self._seats = [seat for pair in self._pairs for seat in pair.seats]

    async def __aenter__(self) -> "Crowd":
        try:
            await self._log_in()
            await self._begin()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for pair in self._pairs:
            pair.stop()
        open_seats = [seat for seat in self._seats if seat.transport is not None]
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for seat in open_seats:
                    await seat.closed.wait()
        for seat in open_seats:
            if seat.transport is not None:
                seat.transport.abort()

    async def measure(self, seconds: float) -> Result:
        """Time the moves of the next `seconds`. Errors count from the first login."""
        score = self._score
        with _without_collections():
            score.latencies = Histogram()
            began, computed = monotonic(), process_time()
            await self._wait("Playing", seconds)
            ended, timed, score.latencies = monotonic(), score.latencies, Histogram()
            own_load = (process_time() - computed) / (ended - began)
        await self._await_answers(ended)
        seen = Score(timed, score.errors.copy(), dict(score.sentences))
        return Result(seen, ended - began, own_load)

    async def _log_in(self) -> None:
        waiting = enumerate(self._seats)

        async def work() -> None:
            for number, seat in waiting:
                await self._connect(seat, number)
                self._progress("Logging in", (number + 1) / len(self._seats))

        workers = [asyncio.create_task(work()) for _ in range(LOGINS_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    async def _connect(self, seat: Seat, number: int) -> None:
        loop, place = asyncio.get_running_loop(), self._plan.places[number % len(self._plan.places)]
        try:
            async with asyncio.timeout(PATIENCE):
                await loop.create_connection(lambda: seat, *place, ssl=self._plan.tls or None)
                refusal = await seat.refusal
        except OSError as error:
            refusal = f"{error.strerror or str(error) or 'No answer came'}."
        if "reason=limit" in refusal:
            refusal += " Raise its --limit per-address and connections for the run."
        if refusal:
            raise OperatorError(f"Player {number + 1} can't log in at {show(place)}. {refusal}")

    async def _begin(self) -> None:
        """Spread the pairs evenly over the time that a match takes, so that the load is steady."""
        pace, began = self._plan.pace, monotonic()
        spread = pace if self._plan.together else pace * len(CELLS)
        for number, pair in enumerate(self._pairs):
            start = began + spread * number / len(self._pairs)
            if start - monotonic() > 0.002:
                await asyncio.sleep(start - monotonic())
            pair.begin(start + pace)
            self._progress("Sitting down", (number + 1) / len(self._pairs))
        await self._wait("Warming up", WARM_UP + pace)

    async def _wait(self, stage: str, seconds: float) -> None:
        end = monotonic() + seconds
        while (left := end - monotonic()) > 0:
            self._progress(stage, 1 - left / seconds)
            await asyncio.sleep(min(left, TICK))
        self._progress(stage, 1.0)

    async def _await_answers(self, ended: float) -> None:
        """A command that is never answered has no latency, so it must count as an error."""
        late = self._pairs
        while late := [pair for pair in late if 0 < pair.asked <= ended]:
            if monotonic() > ended + PATIENCE:
                break
            await asyncio.sleep(TICK)
        for _ in late:
            self._score.fail("no_answer", f"No answer came in {PATIENCE:.0f} s.")


@contextlib.contextmanager
def _without_collections() -> Iterator[None]:
    """A pause of this process would be taken for the server's."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
