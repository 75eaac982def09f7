"""Shares the loop among work that may be costly, such as a game's rules. Cheap work goes first."""

import heapq
import itertools
import logging
from asyncio import AbstractEventLoop, Future, Handle
from collections.abc import Callable, Generator
from typing import Final, TypeAlias, TypeVar

from tictac.system.environment import Now

log = logging.getLogger(__name__)

T = TypeVar("T")
Job: TypeAlias = Generator[None, None, None]
"""Work in steps. It yields wherever it may be paused."""

SLICE: Final = 0.01
"""Seconds of such work that one turn of the loop may do. A step is never cut short."""
EARLY_SLICE: Final = 0.002
"""The same for jobs not yet due. They get all of an idle loop, but little of a busy one."""
WEIGHT: Final = 500
"""A job lets others overtake it for this many times its own cost."""
LONGEST_HANDICAP: Final = 1.0
"""The most seconds that a job is put back at once for its cost."""
COSTLY: Final = 0.001
"""A job that runs for this many seconds puts its client's other jobs back as well."""
MAX_CLIENTS: Final = 10_000
"""The most clients for which that is remembered."""
LONG_SLICE: Final = 0.05
LONGEST_REST: Final = 0.1
"""After a slice of LONG_SLICE or more, the queue rests for as long again, up to this many seconds.

A commit or a lease renewal takes several turns of the loop, which must not each wait for a step.
"""
VERY_LONG_SLICE: Final = 0.4
"""After this many seconds of work in one turn, nothing is done at once until the rest is over."""
LONGEST_PREEMPTION: Final = 0.5
"""The most seconds for which a job that has used up a slice lets newer jobs pass."""


class FairQueue:
    """Holds the jobs for which a turn had no time, and runs them for one slice in each turn.

    Jobs run in the order in which they are due: at their arrival, plus a handicap for their cost. A
    cheap job therefore overtakes costly ones, and a costly one still runs in the end. Whoever adds
    jobs bounds their number.
    """

    def __init__(self, loop: AbstractEventLoop, now: Now, is_behind: Callable[[], bool]) -> None:
        """While `is_behind` says that messages or writes are left over, only due jobs run."""
        self.spent = 0.0
        """Seconds of work in this turn. Whoever does work adds to it, and `end_turn` resets it."""
        self._loop = loop
        self._now = now
        self._is_behind = is_behind
        self._jobs: list[tuple[float, int, Job, int]] = []
        self._put_back: dict[int, float] = {}
        """The earliest that each client's jobs are due, after one of them has been costly."""
        self._early_slice = EARLY_SLICE
        self._resting = False
        self._numbers = itertools.count()
        self._next_run: Handle | None = None

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, job: Job, cost: float = 0.0, delay: float = 0.0, client: int = 0) -> None:
        """Queue a job. Others may overtake it for `delay` seconds beyond its handicap.

        `client` is the connection that it is for, if any. Adding a job again can only hasten it.
        """
        self._push(self._now() + delay + _handicap(cost), job, client)
        if self._next_run is None:
            self._next_run = self._loop.call_soon(self._run)

    async def result(self, steps: Generator[None, None, T]) -> T:
        """Run the steps as a job, and return their result. Cancelling this ends the job."""
        outcome: Future[T] = self._loop.create_future()
        self.add(queued := _reporting(steps, outcome))
        try:
            return await outcome
        finally:
            queued.close()

    def end_turn(self) -> None:
        """Start a new slice for the work that is done at once, unless the queue has to rest."""
        if self.spent >= VERY_LONG_SLICE:
            self._resting = True
            if self._next_run is not None:
                self._next_run.cancel()
            self._next_run = self._loop.call_later(LONGEST_REST, self._run)
        self.spent = SLICE if self._resting else 0.0

    def close(self) -> None:
        """Drop every job."""
        self._jobs.clear()

    def _push(self, due: float, job: Job, client: int) -> None:
        heapq.heappush(self._jobs, (due, next(self._numbers), job, client))

    def _run(self) -> None:
        began, self.spent, self._resting = self._now(), 0.0, False
        self._early_slice = 0 if self._is_behind() else EARLY_SLICE
        while self._jobs and self._is_open(began, self._jobs[0][0]):
            self._run_first(began)
        took = self._now() - began
        # What was spent beyond the slice's own time is an estimate of the writing that it causes.
        rest = max(0.0, self.spent - took) + (took if took >= LONG_SLICE else 0)
        self.spent, self._next_run = took, None
        self.end_turn()
        if not self._jobs or len(self._put_back) > MAX_CLIENTS:
            self._put_back.clear()
        self._run_again(rest)

    def _run_again(self, rest: float) -> None:
        """This is apart from `_run`, where compiled code would insist that `_next_run` is None."""
        if self._jobs and self._next_run is None:
            self._next_run = self._loop.call_later(min(rest, LONGEST_REST), self._run)

    def _run_first(self, began: float) -> None:
        """Run the first job until it ends or the slice does."""
        due, _, job, client = heapq.heappop(self._jobs)
        if due < self._put_back.get(client, due):
            return self._push(self._put_back[client], job, client)
        started, spent, ended = self._now(), self.spent, True
        try:
            ended = all(self._is_open(began, due) for _ in job)
        except Exception:
            log.exception("A job failed.")
        cost = max(self._now() - started, self.spent - spent)
        if client and cost > COSTLY:
            self._put_back[client] = self._now() + _handicap(cost)
        if not ended:
            self._push(
                max(due, self._now() + min(_handicap(cost), LONGEST_PREEMPTION)), job, client
            )
        return None

    def _is_open(self, began: float, due: float) -> bool:
        """Whether the slice has time left for a job that is due then."""
        return max(self.spent, self._now() - began) < (SLICE if due <= began else self._early_slice)


def _handicap(cost: float) -> float:
    return min(WEIGHT * cost, LONGEST_HANDICAP)


def _reporting(steps: Generator[None, None, T], outcome: Future[T]) -> Job:
    try:
        outcome.set_result((yield from steps))
    except Exception as error:
        if not outcome.done():
            outcome.set_exception(error)
