"""Looking host names up, so that a name that hangs holds up no other."""

import asyncio
import contextlib
import ipaddress
import threading
from concurrent.futures import Future

from tictac.listening import resolve

PATIENCE = 15.0

_running: dict[str, Future[list[str]]] = {}


async def addresses(host: str) -> list[str]:
    """Where a host is now. Nothing is cached: a container comes back with a new address.

    The loop's own resolver has a few threads for all names, which dead peers would use up.
    """
    with contextlib.suppress(ValueError):
        ipaddress.ip_address(host)
        return [host]
    lookup = _running.get(host)
    if lookup is None or lookup.done():
        lookup = _running[host] = Future()
        lookup.set_running_or_notify_cancel()  # A waiter that gives up can't cancel it now.
        threading.Thread(target=lambda: lookup.set_result(resolve(host)), daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(lookup), PATIENCE)
    except TimeoutError:
        return []
