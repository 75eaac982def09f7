"""`--discover`: finding members by mDNS.

A node announces its name, its start id and its link port, and nothing derived from the cookie. The
handshake decides who is a member, so other clusters on the same network stay separate.
"""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable

from zeroconf import DNSQuestionType, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from tictac.cluster.handshake import RefusedError, WrongCookieError
from tictac.cluster.mesh import Mesh
from tictac.config.address import NodeAddress
from tictac.system.dns import resolve
from tictac.system.errors import OperatorError
from tictac.system.network import Interface, host_and_port, interfaces

log = logging.getLogger(__name__)

SERVICE = "_tictac._tcp.local."
CHECK = 1.0
"""Seconds between checks of the network interfaces, and of the link to each node found."""
ANNOUNCE_EVERY = 15.0
"""Seconds between announcements.

mDNS browsers soon stop asking, so after a network split, nodes find each other only by these.
"""
MAX_PAUSE = 10.0
"""The most seconds between attempts to link to a node that was found."""
MAX_FOLLOWED = 256
"""The most announced nodes to keep track of. Beyond that, the oldest is dropped."""


class Discovery:
    """Announces the node that listens on `bound`, and links it to the nodes that it finds."""

    def __init__(self, mesh: Mesh, address: NodeAddress, bound: str) -> None:
        self._mesh = mesh
        self._address = address
        self._bound = bound
        # Named by start id, since hosts and nodes of different clusters may share a name.
        self._service = f"{mesh.hello.start}.{SERVICE}"
        self._own: list[Interface] = []
        self._followed: dict[str, asyncio.Task[None]] = {}
        self._warned = False

    async def run(self) -> None:
        """Announce and browse until cancelled. Start again whenever the interfaces change."""
        loop = asyncio.get_running_loop()
        logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
        bound = await asyncio.to_thread(resolve, self._bound)
        host = await asyncio.to_thread(resolve, self._address.host)
        while True:
            self._own = _usable(bound, host)
            try:
                if not self._own:
                    raise OSError("its network interface is down")
                async with self._announced() as announce:
                    self._warned, due = False, loop.time() + ANNOUNCE_EVERY
                    while self._own == _usable(bound, host):
                        await asyncio.sleep(CHECK)
                        if loop.time() > due:
                            due = loop.time() + ANNOUNCE_EVERY
                            await announce()
            except Exception as error:
                if not self._warned:
                    log.warning("This node can't use mDNS for now, and keeps trying: %s.", error)
                self._warned = True
                await asyncio.sleep(CHECK)

    @contextlib.asynccontextmanager
    async def _announced(self) -> AsyncIterator[Callable[[], Awaitable[object]]]:
        addresses = [str(interface.ip) for interface in self._own]
        info = ServiceInfo(
            SERVICE,
            self._service,
            self._address.port,
            properties={"name": self._address.name},
            server=f"tictac-{self._mesh.hello.start}.local.",
            parsed_addresses=addresses,
        )
        async with AsyncZeroconf(interfaces=addresses) as mdns:
            # Answers must be multicast: of several nodes on a host, a unicast reaches only one.
            browser = AsyncServiceBrowser(
                mdns.zeroconf, SERVICE, [self._on_change], question_type=DNSQuestionType.QM
            )
            try:
                await (await mdns.async_register_service(info, cooperating_responders=True))
                yield lambda: mdns.async_update_service(info)
            finally:
                await browser.async_cancel()
                for service in list(self._followed):
                    self._followed.pop(service).cancel()

    def _on_change(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        if state_change is ServiceStateChange.Removed:
            if name in self._followed:
                self._followed.pop(name).cancel()
        elif name != self._service and name not in self._followed:
            if len(self._followed) >= MAX_FOLLOWED:
                self._followed.pop(next(iter(self._followed))).cancel()
            self._followed[name] = asyncio.create_task(self._follow(zeroconf, name))

    async def _follow(self, zeroconf: Zeroconf, service: str) -> None:
        """Keep a link to the node behind an announcement, until that node refuses this one."""
        pause = CHECK
        while True:
            failures = [await self._mesh.meet(peer) for peer in await self._find(zeroconf, service)]
            for failure in failures:
                if isinstance(failure, WrongCookieError):
                    log.info("%s has another cookie, and is left alone.", failure.who)
                    return
                if isinstance(failure, RefusedError):
                    log.warning("%s", failure)
                    return
            pause = CHECK if None in failures else min(2 * pause, MAX_PAUSE)
            await asyncio.sleep(pause)

    async def _find(self, zeroconf: Zeroconf, service: str) -> list[NodeAddress]:
        """The addresses of an announced node.

        Anybody can announce anything, so addresses outside this node's own networks are ignored.
        """
        try:
            info = AsyncServiceInfo(SERVICE, service)
            await info.async_request(zeroconf, 3000, DNSQuestionType.QM)
            name = info.decoded_properties.get("name") or ""
            return [
                NodeAddress.parse(f"{name}@{host_and_port(host, info.port)}")
                for host in info.parsed_addresses()[:8]
                if info.port and any(ipaddress.ip_address(host) in it.network for it in self._own)
            ]
        except (OperatorError, ZeroconfError):
            return []


def _usable(bound: list[str], host: list[str]) -> list[Interface]:
    """The interfaces that the node listens on and that are up.

    A node that listens on every interface prefers the one that has the HOST of its name.
    """
    found = [it for it in interfaces() if str(it.ip) in bound or _covers(bound, it)]
    outer = [it for it in found if not it.is_loopback]
    own = [it for it in outer if str(it.ip) in host] or outer or found
    # One family is enough, and IPv6 has no multicast on loopback.
    own = [it for it in own if it.version == 4] or own
    return [it for it in own if _is_up(it)]


def _covers(bound: list[str], interface: Interface) -> bool:
    return "::" in bound or ("0.0.0.0" in bound and interface.version == 4)


def _is_up(interface: Interface) -> bool:
    """Whether an interface is up. Connecting a UDP socket sends nothing, but needs a route."""
    family = socket.AF_INET if interface.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind((str(interface.ip), 0))
            if family == socket.AF_INET:  # An IPv6 address goes down with its interface.
                probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface.ip.packed)
                probe.connect(("224.0.0.251", 5353))
    except OSError:
        return False
    return True
