"""Finds the client of a request that has come through HTTP proxies."""

import contextlib

from aiohttp import web

from tictac.system.network import IpAddress, unmap_ipv4
from tictac.transport.limiter import ConnectionLimiter
from tictac.web.connection import connection_of


def client_of(request: web.Request, limiter: ConnectionLimiter) -> IpAddress | None:
    """Who made a request: the nearest address on its way that is not a trusted proxy.

    Each proxy appends its caller to X-Forwarded-For, so an entry is true only if every later one is
    a trusted proxy. A proxy that names nobody, as with `unknown`, counts as the client itself.
    """
    if (connection := connection_of(request)) is None:
        return None
    client = connection.client
    entries = ",".join(request.headers.getall("X-Forwarded-For", [])).split(",")
    for entry in filter(None, map(str.strip, reversed(entries))):
        if not limiter.is_proxy(client) or (caller := _address(entry)) is None:
            break
        client = caller
    return client


def _address(entry: str) -> IpAddress | None:
    """The address in an entry, which may have brackets around it and a port after it."""
    for host in (entry, entry.rpartition(":")[0]):
        with contextlib.suppress(ValueError):
            return unmap_ipv4(host.removeprefix("[").removesuffix("]"))
    return None
