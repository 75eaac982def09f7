"""The FairQueue and the runtime's turns, on a clock that only work moves."""

import asyncio

import pytest

from tests.actors.recording import Recorder, until
from tictac.actors.fair_queue import SLICE
from tictac.actors.runtime import RUN, TURN_SECONDS, Runtime
from tictac.system.environment import TimeSource


class Bench:
    def __init__(self):
        self.now, self.done = 100.0, []
        self.runtime = Runtime(TimeSource(now=lambda: self.now))
        self.add = self.runtime.work.add

    def work(self, name, seconds):
        self.now += seconds
        self.done.append(name)

    def job(self, name, seconds, steps=1):
        for _ in range(steps):
            self.work(name, seconds)
            yield

    async def finish(self):
        await until(lambda: not self.runtime.work)
        return "".join(self.done)


@pytest.fixture
async def bench():
    return Bench()


async def test_a_turn_runs_jobs_for_one_slice(bench):
    bench.add(bench.job("a", SLICE / 3.9, steps=100))
    await asyncio.sleep(0)
    assert len(bench.done) == 4
    assert len(await bench.finish()) == 100


async def test_cheap_jobs_overtake_costly_and_unhurried_ones(bench):
    bench.add(bench.job("u", 0), delay=5)
    bench.add(bench.job("c", 0), cost=0.01)
    bench.add(bench.job("a", 0))
    assert await bench.finish() == "acu"


async def test_a_long_job_lets_later_ones_pass(bench):
    bench.add(bench.job("l", SLICE * 1.1, steps=3))
    bench.add(bench.job("a", 0))
    assert await bench.finish() == "lall"


async def test_a_client_whose_jobs_prove_costly_lets_other_clients_pass(bench):
    for _ in range(5):
        bench.add(bench.job("g", 0.005), client=1)
    bench.add(bench.job("a", 0), client=2)
    assert await bench.finish() == "gagggg"


async def test_a_costly_job_runs_although_cheap_ones_keep_coming(bench):
    def cheap():
        bench.work("a", 0.004)
        if "c" not in bench.done and len(bench.done) < 1000:
            bench.add(cheap())
        yield

    bench.add(bench.job("c", 0), cost=60)
    bench.add(cheap())
    assert (await bench.finish()).index("c") < 300


async def test_adding_a_job_again_hastens_it_and_runs_it_once(bench):
    wanted = bench.job("w", 0)
    bench.add(bench.job("a", 0), delay=5)
    bench.add(wanted, delay=6)
    bench.add(wanted)
    assert await bench.finish() == "wa"


async def test_a_result_brings_its_value_or_its_error_and_can_be_cancelled(bench):
    def steps(divisor):
        yield
        return 6 / divisor

    assert await bench.runtime.work.result(steps(2)) == 3
    with pytest.raises(ZeroDivisionError):
        await bench.runtime.work.result(steps(0))
    task = asyncio.create_task(bench.runtime.work.result(bench.job("a", SLICE, steps=10_000)))
    await until(lambda: bench.done)
    task.cancel()
    assert len(await bench.finish()) < 10_000


async def test_a_turn_yields_by_time_and_keeps_the_order_of_messages_and_writes(bench):
    actor, count = Recorder(bench.runtime).launch(), 50 * RUN
    for number in range(count):
        actor.cast(lambda _, number=number: bench.work(number, TURN_SECONDS / RUN / 1.5))
        bench.runtime.after_turn(lambda number=number: bench.work(~number, TURN_SECONDS))
    await asyncio.sleep(0)
    assert bench.done == [*range(2 * RUN), *(~number for number in range(RUN))]
    actor.cast(lambda _: bench.work(count, 0))
    await until(lambda: len(bench.done) == 2 * count + 1)
    assert [it for it in bench.done if it >= 0] == list(range(count + 1))
    assert [~it for it in bench.done if it < 0] == list(range(count))


async def test_a_long_job_keeps_its_share_and_stays_ahead_of_unhurried_ones(bench):
    bench.add(bench.job("u", SLICE), delay=30)
    bench.add(bench.job("l", SLICE * 1.1, steps=100))
    assert await bench.finish() == "l" * 100 + "u"


async def test_after_a_very_long_step_no_work_is_done_at_once_until_the_queue_has_rested(bench):
    work = bench.runtime.work
    Recorder(bench.runtime).launch().cast(lambda _: setattr(work, "spent", 1.0))
    await asyncio.sleep(0)
    assert work.spent >= SLICE
    await until(lambda: work.spent == 0)
