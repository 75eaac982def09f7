import asyncio

from goldchase.frame_queue import MAX_WEIGHT, FrameQueue
from goldchase.frames import MapFrame


async def test_a_cell_is_listed_until_its_last_frame_is_taken():
    queue = FrameQueue()
    await queue.put(MapFrame({1: 0, 2: 4}))
    await queue.put(MapFrame({2: 0, 3: 4}))
    assert await queue.get() == MapFrame({1: 0, 2: 4})
    assert set(queue.cells) == {2, 3}


async def test_a_full_queue_holds_the_writer_up():
    queue = FrameQueue()
    writing = asyncio.create_task(queue.put(MapFrame(dict.fromkeys(range(MAX_WEIGHT), 0))))
    await asyncio.sleep(0)
    assert not writing.done()
    await queue.get()
    await writing
