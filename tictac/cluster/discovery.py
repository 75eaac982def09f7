"""`--discover`: finding members by mDNS.

A node announces its name, its start id and its link port, and nothing made from the cookie. Who
belongs is settled by the handshake, so other clusters on the network stay apart.
"""

import asyncio
import contextlib
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from time import monotonic

from zeroconf import DNSQuestionType, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from tictac.cluster.address import Address, host_and_port
from tictac.cluster.handshake import RefusedError, WrongCookieError
from tictac.cluster.mesh import Mesh
from tictac.errors import OperatorError
from tictac.listening import Interface, interfaces, resolve

log = logging.getLogger(__name__)

SERVICE = "_tictac._tcp.local."
CHECK = 1.0
ANNOUNCE_EVERY = 15.0
"""Browsers soon stop asking, so only this brings the halves of a mended network together."""
MAX_PAUSE = 10.0
MAX_FOLLOWED = 256


@contextlib.asynccontextmanager
async def discovering(mesh: Mesh, address: Address, bound: str) -> AsyncIterator[None]:
    """Announce and browse in the background, for a node that listens on `bound`."""
    task = asyncio.create_task(Discovery(mesh, address, bound).run())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


class Discovery:
    def __init__(self, mesh: Mesh, address: Address, bound: str) -> None:
        self._mesh = mesh
        self._address = address
        self._bound = bound
        # Named by start id, since hosts and nodes of different clusters may share a name.
        self._service = f"{mesh.hello.start}.{SERVICE}"
        self._own: list[Interface] = []
        self._followed: dict[str, asyncio.Task[None]] = {}
        self._warned = False

    async def run(self) -> None:
        """Start afresh whenever an interface comes or goes."""
        logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
        bound, host = [
            await asyncio.to_thread(resolve, h) for h in (self._bound, self._address.host)
        ]
        while True:
            self._own = _usable(bound, host)
            try:
                if not self._own:
                    raise OSError("its network interface is down")
                async with self._announced() as announce:
                    self._warned, due = False, monotonic() + ANNOUNCE_EVERY
                    while self._own == _usable(bound, host):
                        await asyncio.sleep(CHECK)
                        if monotonic() > due:
                            due = monotonic() + ANNOUNCE_EVERY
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
                mdns.zeroconf, SERVICE, [self._heard], question_type=DNSQuestionType.QM
            )
            try:
                await (await mdns.async_register_service(info, cooperating_responders=True))
                yield lambda: mdns.async_update_service(info)
            finally:
                await browser.async_cancel()
                for service in list(self._followed):
                    self._followed.pop(service).cancel()

    def _heard(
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
        """Keep a link to whoever announced this, until it turns out to be a stranger."""
        pause = CHECK
        while True:
            failures = [await self._mesh.meet(peer) for peer in await self._ask(zeroconf, service)]
            for failure in failures:
                if isinstance(failure, WrongCookieError):
                    log.info("%s has another cookie, and is left alone.", failure.who)
                    return
                if isinstance(failure, RefusedError):
                    log.warning("%s", failure)
                    return
            pause = CHECK if None in failures else min(2 * pause, MAX_PAUSE)
            await asyncio.sleep(pause)

    async def _ask(self, zeroconf: Zeroconf, service: str) -> list[Address]:
        """Where a service is. Anybody can announce, so only our own networks are believed."""
        try:
            info = AsyncServiceInfo(SERVICE, service)
            await info.async_request(zeroconf, 3000, DNSQuestionType.QM)
            name = info.decoded_properties.get("name") or ""
            return [
                Address.parse(f"{name}@{host_and_port(host, info.port)}")
                for host in info.parsed_addresses()[:8]
                if info.port and any(ipaddress.ip_address(host) in it.network for it in self._own)
            ]
        except (OperatorError, ZeroconfError):
            return []


def _usable(bound: list[str], host: list[str]) -> list[Interface]:
    """The node's own interfaces that are up. One that listens everywhere prefers its HOST's."""
    found = [it for it in interfaces() if str(it.ip) in bound or _covers(bound, it)]
    outer = [it for it in found if not it.is_loopback]
    own = [it for it in outer if str(it.ip) in host] or outer or found
    # One family is enough, and IPv6 has no multicast on loopback.
    own = [it for it in own if it.version == 4] or own
    return [it for it in own if _is_up(it)]


def _covers(bound: list[str], interface: Interface) -> bool:
    return "::" in bound or ("0.0.0.0" in bound and interface.version == 4)


def _is_up(interface: Interface) -> bool:
    """Connecting a datagram socket sends nothing, but fails if there is no way out."""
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
