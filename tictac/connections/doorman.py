"""Accepting sockets on a port, and letting in those that are within the limits."""

import asyncio
import contextlib
import functools
import logging
import os
import socket
from collections.abc import Callable
from time import monotonic
from typing import Any

from tictac.connections.proxy import IpAddress
from tictac.connections.refusing import MAX_LINGERING, Refusing, dismiss
from tictac.services import Services

log = logging.getLogger(__name__)

PAUSE = 0.1
WARN_EVERY = 60.0
ACCEPTS_A_TURN = 64
SPARE_DESCRIPTORS = 64
"""Clients never get the last of them: links, the store and the bots need some too."""


class Relayed(socket.socket):
    """A gateway's connection to its own node, for a `client` that has been let in already."""

    client: IpAddress | None = None


class Doorman:
    """`goodbye` gives a refused client's last line, from whatever that client said first."""

    def __init__(self, node: Services, goodbye: Callable[[bytes], bytes]) -> None:
        self._node = node
        self._goodbye = goodbye
        self._lingering = 0
        self._warned = -WARN_EVERY

    async def accept(self, listener: socket.socket, take: Callable[[socket.socket], None]) -> None:
        """Hand every new socket to `take`, for ever."""
        loop, waiting = asyncio.get_running_loop(), asyncio.Event()
        while True:
            loop.add_reader(descriptor := listener.fileno(), waiting.set)
            try:
                await waiting.wait()
            finally:
                loop.remove_reader(descriptor)
                waiting.clear()
            try:
                self._accept_some(listener, take)
            except (BlockingIOError, ConnectionError):
                pass
            except OSError as error:  # Callers wait in the backlog.
                self._warn(f"New connections must wait: {error.strerror}.")
                await asyncio.sleep(PAUSE)

    def enter(self, client: IpAddress) -> Callable[[], None] | None:
        """Count a connection in. What to call when it has closed, or None if it is one too many."""
        admission = self._node.admission
        if not admission.is_limited(client):
            return _nothing
        if admission.enter(client):
            return _Once(functools.partial(admission.leave, client))
        return None

    async def refuse(self, sock: socket.socket, **tls: Any) -> None:
        """Say goodbye to a connection that is one too many, and close it."""
        self._node.tally.refused_connections += 1
        self._warn("Connections are being refused at a limit; --limit changes it.")
        if self._lingering >= MAX_LINGERING:
            dismiss(sock, self._goodbye)
            return
        self._lingering += 1
        gone = _Once(self._gone)
        try:
            refusing = functools.partial(Refusing, self._goodbye, gone)
            await asyncio.get_running_loop().connect_accepted_socket(refusing, sock, **tls)
        except OSError:
            sock.close()
            gone()

    def _accept_some(self, listener: socket.socket, take: Callable[[socket.socket], None]) -> None:
        most = os.sysconf("SC_OPEN_MAX")
        for _ in range(ACCEPTS_A_TURN):
            sock = listener.accept()[0]
            # A new descriptor is the lowest that is free, so all below it are in use.
            if 0 < most <= sock.fileno() + min(SPARE_DESCRIPTORS, most // 4):
                self._node.tally.refused_connections += 1
                self._warn(f"Connections are being refused: ulimit -n allows {most} open files.")
                dismiss(sock, self._goodbye)
            else:
                take(sock)

    def _gone(self) -> None:
        self._lingering -= 1

    def _warn(self, sentence: str) -> None:
        if monotonic() - self._warned > WARN_EVERY:
            self._warned = monotonic()
            log.warning("%s", sentence)


class _Once:
    """A failed TLS handshake may or may not be reported to the protocol as well."""

    __slots__ = ("_action",)

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self) -> None:
        action, self._action = self._action, _nothing
        action()


def _nothing() -> None:
    """What to call when a connection that was not counted has closed."""


def keep_alive(sock: socket.socket, seconds: int) -> None:
    """Have the kernel find out, in about that many seconds, that a client has vanished."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {
        "TCP_KEEPIDLE": min(max(1, seconds // 2), 32_767),  # Linux takes no more.
        "TCP_KEEPINTVL": max(1, seconds // 6),
        "TCP_KEEPCNT": 3,
        "TCP_USER_TIMEOUT": seconds * 1000,
    }
    for name, value in options.items():
        with contextlib.suppress(AttributeError, OSError):  # Not every system has each.
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
