"""Ports, connections and this machine's addresses."""

import asyncio
import contextlib
import errno
import ipaddress
import os
import select
import socket
import sys
from collections.abc import Callable, Sequence
from ssl import SSLContext
from typing import Any, TypeAlias, TypeVar

import ifaddr

from tictac.system import dns
from tictac.system.errors import OperatorError
from tictac.system.tasks import POLL

IpAddress: TypeAlias = ipaddress.IPv4Address | ipaddress.IPv6Address
Interface: TypeAlias = ipaddress.IPv4Interface | ipaddress.IPv6Interface

Streams: TypeAlias = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Tls: TypeAlias = SSLContext | None
P = TypeVar("P", bound=asyncio.Protocol)

BACKLOG = 4096
TLS_HANDSHAKE = 10.0
"""Seconds that a client has for its TLS handshake."""
_TAKEN = (errno.EADDRINUSE, 10013)
"""How listening fails on a taken port. Windows gives WSAEACCES for a port that it reserves."""


class Network:
    """Every way in which a node or a client opens a connection. Tests can replace it."""

    def listen(self, host: str, ports: Sequence[int], purpose: str) -> list[socket.socket]:
        """Listen on every address of `host`, at the first of `ports` that is free on them all.

        `purpose` names the flag that an operator would change if that fails.
        """
        if not (found := dns.resolve(host)):
            raise OperatorError(f"The host name {host} is unknown; check --name, or add --bind.")
        for port in ports:
            try:
                return _listen_at(found, port)
            except OSError as error:
                if error.errno not in _TAKEN:
                    raise OperatorError(_why_not_listening(error, host, port)) from None
        which = f"Port {ports[0]} is" if len(ports) == 1 else f"Ports {ports[0]}-{ports[-1]} are"
        raise OperatorError(f"{which} already in use on {host}; choose another for {purpose}.")

    async def resolve(self, host: str) -> list[str]:
        return await dns.addresses(host)

    async def connect(self, make: Callable[[], P], host: str, port: int, tls: Tls) -> P:
        return (await asyncio.get_running_loop().create_connection(make, host, port, ssl=tls))[1]

    async def open_streams(self, host: str, port: int, **options: Any) -> Streams:
        return await asyncio.open_connection(host, port, **options)

    async def serve(self, make: Callable[[], P], sock: socket.socket, tls: Tls) -> asyncio.Server:
        """Give every connection to a listening socket a protocol of its own."""
        return await asyncio.get_running_loop().create_server(make, sock=sock, ssl=tls)

    async def attach(self, make: Callable[[], P], sock: socket.socket, tls: Tls) -> None:
        """Give a protocol to a socket that the caller has accepted."""
        loop, wait = asyncio.get_running_loop(), TLS_HANDSHAKE if tls else None
        await loop.connect_accepted_socket(make, sock, ssl=tls, ssl_handshake_timeout=wait)

    async def readable(self, sock: socket.socket) -> None:
        """Wait until a socket has data to read or, if it listens, a connection to accept."""
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        try:
            loop.add_reader(descriptor := sock.fileno(), ready.set)
        except NotImplementedError:  # The loop of Windows can read a socket, but not watch one.
            return await _poll_until_readable(sock)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(descriptor)


async def _poll_until_readable(sock: socket.socket) -> None:
    await asyncio.sleep(0)  # Otherwise a flood of connections would keep the loop to itself.
    while not select.select([sock], [], [], 0)[0]:
        await asyncio.sleep(POLL)


def raise_file_limit() -> int:
    """Let this process open as many sockets as the system allows it, and return that number."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (most, 10_240):  # macOS reports an infinite limit, but refuses to set it.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
            break
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def is_loopback(host: str) -> bool | None:
    """Whether a host resolves to loopback alone, or None if it does not resolve."""
    found = [ipaddress.ip_address(address) for address in dns.resolve(host)]
    return all(address.is_loopback for address in found) if found else None


def interfaces() -> list[Interface]:
    """This machine's addresses, less the link-local ones of IPv6, which need a scope."""
    found = (
        ipaddress.ip_interface(f"{it.ip if it.is_IPv4 else it.ip[0]}/{it.network_prefix}")
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
    )
    return [it for it in found if it.version == 4 or not it.is_link_local]


def _why_not_listening(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRNOTAVAIL:
        return f"{host} is not an address of this machine; check --name, or add --bind."
    return f"Can't listen on port {port} of {host}: {in_words(error)}."


def in_words(error: OSError) -> str:
    """The system's own words for a socket's error, without the address that Python adds."""
    if sys.platform == "win32":
        import ctypes

        return ctypes.FormatError(error.winerror or error.errno or 0).rstrip(". ")
    return os.strerror(error.errno or 0)


def _listen_at(addresses: list[str], port: int) -> list[socket.socket]:
    sockets: list[socket.socket] = []
    for address in addresses:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        everywhere = address == "::" and socket.has_dualstack_ipv6()
        try:
            listener = socket.create_server(
                (address, port), family=family, backlog=BACKLOG, dualstack_ipv6=everywhere
            )
        except OSError as error:
            # localhost often has an IPv6 address on machines that have no IPv6.
            if error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                continue
            for opened in sockets:
                opened.close()
            raise
        listener.setblocking(False)
        sockets.append(listener)
        port = listener.getsockname()[1]
    if not sockets:
        raise OSError(errno.EADDRNOTAVAIL, "no usable address")
    return sockets


def unmap_ipv4(address: str | bytes) -> IpAddress:
    """An address, without the IPv6 wrapping that dual-stack sockets put on IPv4."""
    parsed = ipaddress.ip_address(address)
    return getattr(parsed, "ipv4_mapped", None) or parsed


def host_and_port(host: str, port: int | None) -> str:
    """HOST:PORT, with an IPv6 address in brackets."""
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def names_this_machine(host: str) -> bool:
    """Whether a host, as it is written, means whichever machine it is used on. It never blocks."""
    try:
        address = unmap_ipv4(host)
    except ValueError:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified
