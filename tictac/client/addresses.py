"""Where a client may connect, and in which order it tries."""

import contextlib
import re
from collections.abc import Iterable
from typing import TypeAlias

from tictac.system.network import names_this_machine

DEFAULT_ADDRESS = "127.0.0.1:8000"
DEFAULT_PORT = 8000
MAX_LEARNT = 64
"""The most addresses to keep of those that servers have named."""

Place: TypeAlias = tuple[str, int]

_address = re.compile(
    r"(?:\[(?P<v6>[0-9A-Za-z:.%]+)\]|(?P<host>[\w.-]{0,253}))(?::(?P<port>[0-9]{1,5}))?"
).fullmatch


def parse_address(text: str) -> Place:
    """The host and port of `HOST`, `HOST:PORT`, `:PORT` or `[IPV6]:PORT`, or else ValueError."""
    found = _address(text.strip())
    if not found or not found[0] or not 0 < int(found["port"] or 1) < 65536:
        raise ValueError(
            f"{text!r} is not an address, which looks like example.org, 10.0.0.5:8000 or [::1]."
        )
    return found["v6"] or found["host"] or "127.0.0.1", int(found["port"] or DEFAULT_PORT)


class AddressBook:
    """The addresses that the caller gave, which are never forgotten, and those learnt since."""

    def __init__(self, given: Iterable[str]) -> None:
        self._given = [parse_address(text) for text in given]
        if not self._given:
            raise ValueError("A client needs at least one address.")
        self._learnt: list[Place] = []

    def learn(self, addresses: Iterable[str], teller: Place) -> None:
        """Remember the addresses that the server at `teller` gave for other nodes.

        Loopback addresses from a remote server are ignored. They would lead to this machine, and
        the token must not be sent to whatever listens there.
        """
        places = []
        for text in addresses:
            with contextlib.suppress(ValueError):
                places.append(parse_address(text))
        nearby = names_this_machine(teller[0])
        usable = [place for place in places if nearby or not names_this_machine(place[0])]
        self._learnt = list(dict.fromkeys(usable + self._learnt))[:MAX_LEARNT]

    def certified_name(self, place: Place) -> str:
        """The host name that the certificate at `place` must have.

        A learnt address must show that of the first given one, so that a server can't change whom
        the caller trusts.
        """
        return (place if place in self._given else self._given[0])[0]

    def in_order(self, failed: Place | None = None) -> list[Place]:
        """Every address, with the one that has just failed last."""
        return sorted(dict.fromkeys(self._given + self._learnt), key=lambda it: it == failed)
