import asyncio

from goldchase.backlog import MAX_WEIGHT, Backlog
from goldchase.frames import Changes


async def test_a_cell_is_listed_until_its_last_frame_is_taken():
    backlog = Backlog()
    await backlog.put(Changes({1: 0, 2: 4}))
    await backlog.put(Changes({2: 0, 3: 4}))
    assert await backlog.get() == Changes({1: 0, 2: 4})
    assert set(backlog.cells) == {2, 3}


async def test_a_full_backlog_holds_the_writer_up():
    backlog = Backlog()
    writing = asyncio.create_task(backlog.put(Changes(dict.fromkeys(range(MAX_WEIGHT), 0))))
    await asyncio.sleep(0)
    assert not writing.done()
    await backlog.get()
    await writing
