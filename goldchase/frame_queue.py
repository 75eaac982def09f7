"""The queue of frames that a daemon has sent and that are not yet processed."""

import asyncio
from collections import Counter, deque

from goldchase.frames import Frame, MapFrame, MessageFrame, PlayersFrame
from goldchase.maps import MAX_PLAYERS
from tictac import Seat

MAX_WEIGHT = 4096
"""The queue's capacity. A frame weighs 1, plus 1 for each of its cells or bytes of text."""


class FrameQueue:
    """A bounded queue of frames, for one reader and one writer."""

    def __init__(self) -> None:
        self.cells: Counter[int] = Counter()
        """For each cell, how many queued frames write it."""
        self.dropped: Counter[Seat] = Counter()
        """For each seat, how many queued Player frames leave it out."""
        self._frames: deque[Frame] = deque()
        self._weight = 0
        self._changed = asyncio.Event()

    async def put(self, frame: Frame) -> None:
        """Add a frame, then wait until there is room for another."""
        self._frames.append(frame)
        self._weight += _weight(frame)
        if isinstance(frame, MapFrame):
            self.cells.update(frame.cells.keys())
        elif isinstance(frame, PlayersFrame):
            self.dropped += _missing_seats(frame)
        self._changed.set()
        while self._weight >= MAX_WEIGHT:
            await self._await_change()

    async def get(self) -> Frame:
        while not self._frames:
            await self._await_change()
        frame = self._frames.popleft()
        self._weight -= _weight(frame)
        if isinstance(frame, MapFrame):
            self.cells -= Counter(frame.cells.keys())
        elif isinstance(frame, PlayersFrame):
            self.dropped -= _missing_seats(frame)
        self._changed.set()
        return frame

    async def _await_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()


def _missing_seats(frame: PlayersFrame) -> Counter[Seat]:
    return Counter(seat for seat in range(MAX_PLAYERS) if not frame.mask >> seat & 1)


def _weight(frame: Frame) -> int:
    if isinstance(frame, MapFrame):
        return 1 + len(frame.cells)
    return 1 + len(frame.text) if isinstance(frame, MessageFrame) else 1
