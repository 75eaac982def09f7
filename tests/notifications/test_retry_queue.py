import asyncio

from tests.support.virtual import run_virtually
from tictac.notifications import retry_queue
from tictac.notifications.retry_queue import GiveUpError, RetryQueue, TryAgainError


def test_only_so_many_jobs_wait_and_run(monkeypatch, caplog):
    monkeypatch.setattr(retry_queue, "CAPACITY", 5)

    async def run():
        queue, began = RetryQueue("A job", 2, ()), []

        async def job():
            began.append(round(asyncio.get_running_loop().time() - start))
            await asyncio.sleep(10)

        start = asyncio.get_running_loop().time()
        assert [queue.add(job) for _ in range(7)] == [True] * 5 + [False] * 2
        await asyncio.sleep(100)
        assert began == [0, 0, 10, 10, 20]

    run_virtually(run())
    assert caplog.messages == ["A job was dropped: too many are waiting."]


def test_a_job_is_tried_a_few_times_and_holds_up_no_other_in_between():
    async def run():
        queue, tried = RetryQueue("A job", 1, (1, 5)), []
        for error in TryAgainError, GiveUpError, ZeroDivisionError:

            async def job(error=error):
                tried.append(error)
                raise error

            queue.add(job)
        await asyncio.sleep(100)
        assert tried == [
            TryAgainError,
            GiveUpError,
            ZeroDivisionError,
            TryAgainError,
            TryAgainError,
        ]

    run_virtually(run())
