"""How a member is told of turns and challenges while none of their devices is connected."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from tictac.client.quoting import word
from tictac.protocol.forms import Reply


class Channel(Struct, frozen=True):
    """One of the operator's channels. It `needs` an `email`, a `handle`, or no address."""

    name: str
    on: bool
    needs: str | None = None
    address: str | None = None


@dataclass(repr=False)
class Notices:
    """Use it as `client.notices`. It is `forbidden` for a guest."""

    _request: Callable[..., Awaitable[Reply]]

    async def channels(self) -> list[Channel]:
        """NTF: the server's channels, and which of them the member uses."""
        reply = await self._request("NTF", repeatable=True)
        return msgspec.convert(reply.data["channels"], list[Channel])

    async def turn_on(self, channel: str, address: str | None = None) -> None:
        """NTF: use a channel."""
        await self._request("NTF", "on", word(channel), repeatable=True, address=address)

    async def turn_off(self, channel: str | None = None) -> None:
        """NTF: stop using a channel, or all of them."""
        words = [] if channel is None else [word(channel)]
        await self._request("NTF", "off", *words, repeatable=True)

    async def send_test(self) -> int:
        """NTF: send oneself a notice. Returns how many browsers and channels it is sent to."""
        return int((await self._request("NTF", "test")).data["queued"])
