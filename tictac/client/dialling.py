"""Opening a connection, and saying why that failed."""

import asyncio
import os
from dataclasses import dataclass
from ssl import SSLContext, SSLError

from tictac.client.addresses import AddressBook, Place, show
from tictac.client.link import Opener

MAX_LINE = 16 << 20


@dataclass(frozen=True)
class Dialler:
    """An opener, if there is one, takes the place of every address."""

    book: AddressBook
    opener: Opener | None
    ssl: SSLContext | bool

    async def dial(self, place: Place) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if self.opener is not None:
            return await self.opener()
        name = self.book.certified_name(place) if self.ssl else None
        return await asyncio.open_connection(
            *place, limit=MAX_LINE, ssl=self.ssl or None, server_hostname=name
        )

    def explain(self, place: Place, error: Exception) -> str:
        return f"{'the node' if self.opener else show(place)} ({_cause(error)})"


def _cause(error: Exception) -> str:
    if isinstance(error, SSLError):
        return f"TLS: {getattr(error, 'verify_message', error.reason)}"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return str(error) or "no tictac server answered"
