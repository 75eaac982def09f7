"""Opening a connection, and saying why that failed."""

from dataclasses import dataclass
from ssl import SSLContext, SSLError

from tictac.client.addresses import AddressBook, Place
from tictac.client.connection import Opener
from tictac.system.environment import REAL
from tictac.system.network import Network, Streams, host_and_port, in_words, names_this_machine

MAX_LINE = 16 << 20
"""The longest line, in bytes, that the client can read."""


@dataclass(frozen=True)
class Dialler:
    """Opens connections to addresses. If there is an `opener`, it is used in place of them all."""

    book: AddressBook
    opener: Opener | None
    ssl: SSLContext | bool
    network: Network = REAL.network

    async def dial(self, place: Place) -> Streams:
        if self.opener is not None:
            return await self.opener()
        name = self.book.certified_name(place) if self.ssl else None
        return await self.network.open_streams(
            *place, limit=MAX_LINE, ssl=self.ssl or None, server_hostname=name
        )

    def is_exposed(self, place: Place) -> bool:
        """Whether what is sent there can be read on the way. An opener is its maker's concern."""
        return self.opener is None and not self.ssl and not names_this_machine(place[0])

    def explain(self, place: Place, error: Exception) -> str:
        return f"{'the node' if self.opener else host_and_port(*place)} ({_cause(error)})"


def _cause(error: Exception) -> str:
    if isinstance(error, SSLError):
        return f"TLS: {getattr(error, 'verify_message', error.reason)}"
    if isinstance(error, OSError) and error.errno:
        return in_words(error) if error.errno > 0 else str(error.strerror)
    return str(error) or "no tictac server answered"
