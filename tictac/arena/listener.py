"""One reader of a client's events, for all the tasks that wait on them."""

import asyncio
from collections.abc import Callable
from typing import Self

from tictac.client import Client, Disconnected, Message


class Listener:
    """Use as `async with`, which ends by saying BYE."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.on_message: Callable[[Message], None] = lambda _: None
        self._changed = asyncio.Event()
        self._ending: Disconnected | None = None
        self._reading = asyncio.create_task(self._read())

    async def news(self) -> None:
        """Wait for the next event. Raises Disconnected once there can be none."""
        if self._ending is None:
            await self._changed.wait()
        if self._ending is not None:
            raise Disconnected(self._ending.code, self._ending.reason)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.client.bye()
        await self._reading

    async def _read(self) -> None:
        ending = Disconnected("closed", "The connection is closed.")
        try:
            async for event in self.client:
                if isinstance(event, Message):
                    self.on_message(event)
                self._changed.set()
                self._changed.clear()
        except Disconnected as error:
            ending = error
        finally:
            self._ending = ending
            self._changed.set()
