"""Resolves host names, each in its own thread, so that a lookup that hangs delays no other."""

import asyncio
import contextlib
import ipaddress
import socket
import threading
from concurrent.futures import Future

PATIENCE = 15.0
"""Seconds to wait for a lookup."""

_running: dict[str, Future[list[str]]] = {}


def resolve(host: str) -> list[str]:
    """A host's addresses, with the IPv4 ones first. It may block."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    addresses = dict.fromkeys(str(address[0]) for *_, address in found)
    return sorted(addresses, key=lambda address: ":" in address)


async def addresses(host: str) -> list[str]:
    """A host's current addresses. Nothing is cached: a restarted container has a new address.

    The event loop's own resolver shares a few threads among all names, and lookups of dead peers
    would use them up.
    """
    with contextlib.suppress(ValueError):
        ipaddress.ip_address(host)
        return [host]
    lookup = _running.get(host)
    if lookup is None or lookup.done():
        lookup = _running[host] = Future()
        lookup.set_running_or_notify_cancel()  # So that a waiter that times out can't cancel it.
        threading.Thread(target=lambda: lookup.set_result(resolve(host)), daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(lookup), PATIENCE)
    except TimeoutError:
        return []
