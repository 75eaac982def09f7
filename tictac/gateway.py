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
    """The port that the gateway serves, and a way to connect to the node that runs it."""
    connect: Callable[[], Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]]
    """Opens a CMD connection to this node; pass it to `tictac.client.Client`."""
    remembered: str = ""
    """What was last given to `remember` on this node and port, before the node restarted."""
    remember: Callable[[str], None] = lambda text: None
    """Has the node's store keep one short line of text, in the background. "" erases it."""


class Gateway(ABC):
    """Serves one port. The node listens, limits the connections and closes them when it stops."""

    goodbye: ClassVar[bytes] = b""
    """What the node sends to a connection that is over a limit, in place of calling `serve`."""

    def __init__(self, door: Door) -> None:
        self.door = door

    @abstractmethod
    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Talk to one connection, which is closed when this returns or raises."""

    def created(self, match: str, options: Mapping[str, str], code: str) -> None:  # noqa: B027
        """Called when a client of this node creates a match of the game.

        `code` is empty unless the match is private.
        """

    async def close(self) -> None:  # noqa: B027
        """Called when the node stops. Release whatever outlives a single connection."""
