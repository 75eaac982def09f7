"""A load run: logs many pairs of players in, times their moves, and logs them out."""

import asyncio
import contextlib
import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import monotonic, process_time
from typing import TypeAlias

from tictac.bench.histogram import Histogram
from tictac.bench.pairs import CELLS, LoadConnection, LoadStats, Pair
from tictac.client.addresses import Place
from tictac.system.errors import OperatorError
from tictac.system.network import host_and_port

Progress: TypeAlias = Callable[[str, float], None]
"""A callback that takes the name of a stage, and the fraction of it that is done."""

LOGINS_AT_ONCE = 64
TIMEOUT = 10.0
WARM_UP = 1.0
TICK = 0.2


@dataclass(frozen=True)
class LoadOptions:
    """The settings of a load run.

    Players connect to the addresses in `places` in rotation, so with several nodes, opponents are
    on different ones.
    """

    places: Sequence[Place]
    players: int
    pace: float
    """Seconds between two moves of a match."""
    tls: bool = False
    public: bool = False
    together: bool = False
    """Whether all matches start within one `pace`, and so end together, as a burst of load."""


@dataclass(frozen=True)
class LoadResult:
    """What one call of `LoadRun.measure` found."""

    stats: LoadStats
    seconds: float
    own_load: float
    """The share of the time for which the load generator was computing."""


class LoadRun:
    """The players of one run. Inside `async with`, all of them are logged in and playing."""

    def __init__(self, options: LoadOptions, progress: Progress = lambda *_: None) -> None:
        self._options = options
        self._progress = progress
        self._stats = LoadStats()
        pairs = options.players // 2
        self._pairs = [Pair(self._stats, options.pace, options.public) for _ in range(pairs)]
        self._players = [player for pair in self._pairs for player in pair.connections]

    async def __aenter__(self) -> "LoadRun":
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
        transports = {it: it.transport for it in self._players if it.transport is not None}
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT):
                for player in transports:
                    await player.closed.wait()
        for transport in transports.values():
            transport.abort()

    async def measure(self, seconds: float) -> LoadResult:
        """Time the moves of the next `seconds`. The errors are all those since the first login."""
        stats = self._stats
        gc.disable()  # A pause for garbage collection would be measured as the server's latency.
        try:
            stats.latencies = Histogram()
            began, computed = monotonic(), process_time()
            await self._wait("Playing", seconds)
            ended, timed, stats.latencies = monotonic(), stats.latencies, Histogram()
            own_load = (process_time() - computed) / (ended - began)
        finally:
            gc.enable()
        await self._await_answers(ended)
        seen = LoadStats(timed, stats.errors.copy(), dict(stats.examples))
        return LoadResult(seen, ended - began, own_load)

    async def _log_in(self) -> None:
        waiting = enumerate(self._players)

        async def work() -> None:
            for number, player in waiting:
                await self._connect(player, number)
                self._progress("Logging in", (number + 1) / len(self._players))

        workers = [asyncio.create_task(work()) for _ in range(LOGINS_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    async def _connect(self, player: LoadConnection, number: int) -> None:
        loop, places = asyncio.get_running_loop(), self._options.places
        place = places[number % len(places)]
        try:
            async with asyncio.timeout(TIMEOUT):
                await loop.create_connection(lambda: player, *place, ssl=self._options.tls or None)
                refusal = await player.refusal
        except OSError as error:
            refusal = f"{error.strerror or str(error) or 'No answer came'}."
        if "reason=limit" in refusal:
            refusal += " Raise its --limit per-address and connections for the run."
        if refusal:
            raise OperatorError(
                f"Player {number + 1} can't log in at {host_and_port(*place)}. {refusal}"
            )

    async def _begin(self) -> None:
        """Spread the pairs evenly over the time that a match takes, so that the load is steady."""
        pace, began = self._options.pace, monotonic()
        spread = pace if self._options.together else pace * len(CELLS)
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
        """Wait for replies to the commands sent up to `ended`, and count missing ones as errors.

        A command that is never answered has no latency, so it would otherwise go unnoticed.
        """
        late = self._pairs
        while late := [pair for pair in late if 0 < pair.sent_at <= ended]:
            if monotonic() > ended + TIMEOUT:
                break
            await asyncio.sleep(TICK)
        for _ in late:
            self._stats.fail("no_answer", f"No answer came in {TIMEOUT:.0f} s.")
