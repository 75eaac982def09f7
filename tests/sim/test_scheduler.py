import asyncio

from pytest import approx

from sim.scheduler import Scheduler


def ticks_of(disturb):
    """When, in true time, a process that wakes each second does so, if it is disturbed at 2.5 s."""
    scheduler, ticks = Scheduler(), []
    process = scheduler.spawn("a")

    async def tick():
        for _ in range(5):
            await asyncio.sleep(1)
            ticks.append(scheduler.now)

    async def main():
        task = process.create_task(tick())
        await asyncio.sleep(2.5)
        await disturb(process)
        await asyncio.sleep(20)
        task.get_coro().close()
        task._log_destroy_pending = False

    scheduler.run(main())
    return approx(ticks, abs=0.001)


def test_a_dead_process_never_runs_again():
    async def kill(process):
        process.state = "dead"

    assert ticks_of(kill) == [1, 2]


def test_a_paused_process_finds_its_timers_late():
    async def pause(process):
        process.state = "paused"
        await asyncio.sleep(10)
        process.unpause(timers_first=True)

    assert ticks_of(pause) == [1, 2, 12.5, 13.5, 14.5]


def test_a_slow_clock_delays_even_the_timers_that_are_set():
    async def slow_down(process):
        process.clock.set_rate(0.5)

    assert ticks_of(slow_down) == [1, 2, 3.5, 5.5, 7.5]
