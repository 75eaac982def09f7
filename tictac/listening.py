"""Opening the ports that a node listens on."""

import contextlib
import errno
import ipaddress
import os
import socket
import sys
from collections.abc import Sequence
from typing import TypeAlias

import ifaddr

from tictac.errors import OperatorError

Interface: TypeAlias = ipaddress.IPv4Interface | ipaddress.IPv6Interface

BACKLOG = 4096


def raise_file_limit() -> int:
    """Let this process open as many sockets as the system allows it, and return that number."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (most, 10_240):  # macOS calls the limit infinite, and refuses to set it so.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
            break
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def listen(host: str, ports: Sequence[int], purpose: str) -> list[socket.socket]:
    """Listen on every address of `host`, at the first of `ports` that is free on them all."""
    addresses = resolve(host)
    if not addresses:
        raise OperatorError(f"The host name {host} is unknown; check --name, or add --bind.")
    for port in ports:
        try:
            return _listen_at(addresses, port)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise OperatorError(
                    f"{host} is not an address of this machine; check --name, or add --bind."
                ) from None
            if error.errno != errno.EADDRINUSE:
                reason = os.strerror(error.errno or 0)
                raise OperatorError(f"Can't listen on port {port} of {host}: {reason}.") from None
    which = f"Port {ports[0]} is" if len(ports) == 1 else f"Ports {ports[0]}-{ports[-1]} are"
    raise OperatorError(f"{which} already in use on {host}; choose another for {purpose}.")


def is_loopback(host: str) -> bool | None:
    """Whether a host resolves to loopback alone, or None if it does not resolve."""
    found = [ipaddress.ip_address(address) for address in resolve(host)]
    return all(address.is_loopback for address in found) if found else None


def interfaces() -> list[Interface]:
    """This machine's addresses, less the link-local ones of IPv6, which need a scope."""
    found = (
        ipaddress.ip_interface(f"{it.ip if it.is_IPv4 else it.ip[0]}/{it.network_prefix}")
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
    )
    return [it for it in found if it.version == 4 or not it.is_link_local]


def resolve(host: str) -> list[str]:
    """A host's addresses, those of IPv4 first. It may block."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    addresses = dict.fromkeys(str(address[0]) for *_, address in found)
    return sorted(addresses, key=lambda address: ":" in address)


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
