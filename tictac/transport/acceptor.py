"""Accepts sockets on a port, and admits those that are within the limits."""

import asyncio
import contextlib
import errno
import functools
import logging
import os
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tictac.system.environment import Now
from tictac.system.network import TLS_HANDSHAKE, IpAddress, Network, Tls, unmap_ipv4
from tictac.transport import proxy
from tictac.transport.limiter import ConnectionLimiter
from tictac.transport.rejection import MAX_LINGERING, RejectionProtocol, needs_tls, reject_now

log = logging.getLogger(__name__)

TLS_RECORD = b"\x16"
"""The first byte of a TLS handshake."""
PAUSE = 0.1
"""Seconds to wait after `accept` has failed, as it does when no file descriptor is free."""
WARN_EVERY = 60.0
"""The fewest seconds between two warnings in the log."""
MAX_HEADERS = 8
"""The most PROXY headers on one connection. Each proxy in a row may add one."""
NEXT_HEADER = 0.5
"""Seconds to wait for a further PROXY header. A gateway's client may never speak first."""
FEWEST_ACCEPTS, MOST_ACCEPTS, ACCEPTS_A_SECOND = 4, 64, 1000
"""A turn of the loop takes few connections, so that few logins overlap. A long turn takes more."""
CROWDED_PAUSE, CROWDED_PAUSES = 0.005, 10
"""The seconds that new connections wait while the node is crowded, and how often in a row."""
SPARE_DESCRIPTORS = 64
"""File descriptors that clients never get, because links, the store and the bots need some."""


class GatewaySocket(socket.socket):
    """A gateway's connection to its own node, for a `client` that has been admitted already."""

    client: IpAddress | None = None


@dataclass
class Acceptor:
    """Accepts the sockets of one port, finds out who is calling, and applies the limits."""

    network: Network
    now: Now
    limiter: ConnectionLimiter
    goodbye: Callable[[bytes], bytes]
    """Makes the message for a refused client, from the first bytes that it sent."""
    is_crowded: Callable[[], bool] = lambda: False
    """Whether many logins are under way. Each takes more memory than the player then keeps."""
    _lingering: int = 0
    """How many refused connections are still open."""
    _warned: float = -WARN_EVERY

    async def accept(self, listener: socket.socket, take: Callable[[socket.socket], Any]) -> None:
        """Hand every new socket to `take`, for ever."""
        while True:
            began = self.now()
            await self.network.readable(listener)
            for _ in range(CROWDED_PAUSES):
                if self.is_crowded():
                    await asyncio.sleep(CROWDED_PAUSE)
            count = FEWEST_ACCEPTS + int(ACCEPTS_A_SECOND * (self.now() - began))
            try:
                self._accept_some(listener, take, min(count, MOST_ACCEPTS))
            except (BlockingIOError, ConnectionError):
                pass
            except OSError as error:  # New connections wait in the listen backlog.
                if error.errno == errno.ENOTCONN:  # On Windows, a caller has hung up already.
                    continue
                self._warn(f"New connections must wait: {error.strerror}.")
                await asyncio.sleep(PAUSE)

    async def identify(self, sock: socket.socket, read_header: bool) -> IpAddress:
        """The client's address. With `read_header`, a trusted proxy's PROXY header gives it."""
        limits = self.limiter.limits
        _keep_alive(sock, limits.keepalive_seconds)
        # telnet sends one byte of its Synch command as urgent data, which is otherwise left out.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)
        peer = unmap_ipv4(sock.getpeername()[0])
        if not (read_header and self.limiter.is_proxy(peer)):
            return peer
        async with asyncio.timeout(limits.login_seconds):
            named = await proxy.read_header(self.network, sock)
        return peer if named is None else await self._follow_headers(sock, named)

    async def expect_tls(self, sock: socket.socket) -> None:
        """Raise OSError unless the client begins a TLS handshake. A plain client is told why."""
        async with asyncio.timeout(TLS_HANDSHAKE):
            if await proxy.peek(self.network, sock, 1) != TLS_RECORD:
                reject_now(sock, needs_tls)
                raise ConnectionRefusedError

    def enter(self, client: IpAddress) -> Callable[[], None] | None:
        """Count a new connection. Returns what to call when it closes, or None if over a limit."""
        limiter = self.limiter
        if not limiter.is_limited(client):
            return not_counted
        return _Once(functools.partial(limiter.leave, client)) if limiter.enter(client) else None

    async def refuse(self, sock: socket.socket, tls: Tls = None) -> None:
        """Tell a connection that it is over a limit, and close it."""
        self.limiter.refused += 1
        self._warn("Connections are being refused at a limit; --limit changes it.")
        if self._lingering >= MAX_LINGERING:
            reject_now(sock, self.goodbye)
            return
        self._lingering += 1
        on_close = _Once(self._rejection_closed)
        try:
            protocol = functools.partial(RejectionProtocol, self.goodbye, on_close)
            await self.network.attach(protocol, sock, tls)
        except OSError:
            sock.close()
            on_close()

    async def _follow_headers(self, sock: socket.socket, client: IpAddress) -> IpAddress:
        """While a header names another trusted proxy, read the header that this one sent."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(NEXT_HEADER):
                for _ in range(MAX_HEADERS - 1):
                    if not self.limiter.is_proxy(client):
                        break
                    if (named := await proxy.read_header(self.network, sock)) is None:
                        break
                    client = named
        return client

    def _accept_some(
        self, listener: socket.socket, take: Callable[[socket.socket], Any], count: int
    ) -> None:
        most = 0  # Windows has no limit.
        if sys.platform != "win32":
            most = os.sysconf("SC_OPEN_MAX")
        for _ in range(count):
            sock = listener.accept()[0]
            # A new descriptor is the lowest that is free, so all below it are in use.
            if 0 < most <= sock.fileno() + min(SPARE_DESCRIPTORS, most // 4):
                self.limiter.refused += 1
                self._warn(f"Connections are being refused: ulimit -n allows {most} open files.")
                reject_now(sock, self.goodbye)
            else:
                take(sock)

    def _rejection_closed(self) -> None:
        self._lingering -= 1

    def _warn(self, sentence: str) -> None:
        if self.now() - self._warned > WARN_EVERY:
            self._warned = self.now()
            log.warning("%s", sentence)


@dataclass(slots=True)
class _Once:
    """Calls `action` at most once.

    After a failed TLS handshake, both our error handler and the protocol may report the close.
    """

    action: Callable[[], None]

    def __call__(self) -> None:
        action, self.action = self.action, not_counted
        action()


def not_counted() -> None:
    """Does nothing. It is the close callback of a connection that the limits did not count."""


def _keep_alive(sock: socket.socket, seconds: int) -> None:
    """Have the kernel find out, in about that many seconds, that a client has vanished."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    idle = "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE"  # As on macOS.
    options = {
        idle: min(max(1, seconds // 2), 32_767),  # Linux takes no more.
        "TCP_KEEPINTVL": max(1, seconds // 6),
        "TCP_KEEPCNT": 3,
        "TCP_USER_TIMEOUT": seconds * 1000,
    }
    for name, value in options.items():
        with contextlib.suppress(AttributeError, OSError):  # Not every system has each.
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
