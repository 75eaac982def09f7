"""A daemon's frames that have arrived, and wait their turn."""

import asyncio
from collections import Counter, deque

from goldchase.frames import Changes, Frame, Message

MAX_WEIGHT = 4096


class Backlog:
    """A bounded queue, for one reader and one writer, that knows which cells its frames write."""

    def __init__(self) -> None:
        self.cells: Counter[int] = Counter()
        self._frames: deque[Frame] = deque()
        self._weight = 0
        self._changed = asyncio.Event()

    async def put(self, frame: Frame) -> None:
        """Add a frame, then wait until there is room for another."""
        self._frames.append(frame)
        self._weight += _weight(frame)
        if isinstance(frame, Changes):
            self.cells.update(frame.cells.keys())
        self._changed.set()
        while self._weight >= MAX_WEIGHT:
            await self._change()

    async def get(self) -> Frame:
        while not self._frames:
            await self._change()
        frame = self._frames.popleft()
        self._weight -= _weight(frame)
        if isinstance(frame, Changes):
            self.cells -= Counter(frame.cells.keys())
        self._changed.set()
        return frame

    async def _change(self) -> None:
        self._changed.clear()
        await self._changed.wait()


def _weight(frame: Frame) -> int:
    if isinstance(frame, Changes):
        return 1 + len(frame.cells)
    return 1 + len(frame.text) if isinstance(frame, Message) else 1
