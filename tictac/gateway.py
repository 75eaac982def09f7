"""The interface for serving a game's own wire format: `--gateway GAME=PORT`.

A gateway only translates. It plays through ordinary clients of its node, so its matches are
ordinary matches. Register the class under the entry point `tictac.gateways`, by the game's name.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

__all__ = ["Door", "Gateway"]


@dataclass(frozen=True)
class Door:
    """What a node gives to a gateway."""

    port: int
    connect: Callable[[], Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]]
    """Opens a CMD connection to this node; pass it to `tictac.client.Client`."""


class Gateway(ABC):
    """Serves one port. The node listens, bounds the connections and closes them when it stops."""

    goodbye: ClassVar[bytes] = b""
    """What the node sends to a connection that is over a limit, in place of calling `serve`."""

    def __init__(self, door: Door) -> None:
        self.door = door

    @abstractmethod
    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Talk to one connection, which is closed when this returns or raises."""

    def created(self, match: str, options: Mapping[str, str], code: str) -> None:  # noqa: B027
        """Learn that a client of this node made a match of the game, with the code if private."""

    async def close(self) -> None:  # noqa: B027
        """Let go of whatever outlives single connections, as the node stops."""
