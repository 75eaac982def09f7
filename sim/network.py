"""TCP between simulated hosts: ordered bytes that can be late, split, held up or reset."""

import asyncio
import errno
import itertools
import socket
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, Protocol, TypeAlias, cast

from sim.scheduler import Process, Scheduler
from tictac.system.network import Network, P, Streams, Tls

Segment: TypeAlias = bytes | Literal["FIN", "RST"]

LATENCY = (0.0002, 0.004)
RETRANSMIT = (0.0, 1.0)
"""The range of seconds after which held data gets through, once its way is open again."""
KEEPALIVE = 20.0
"""The seconds in which keep-alives show that the other end has vanished."""


class Tap(Protocol):
    """Sees what passes on one connection from a client."""

    def asked(self, data: bytes, server: Process) -> None: ...

    def answered(self, data: bytes) -> None: ...

    def heard(self, data: bytes) -> None: ...


@dataclass
class Internet:
    """All hosts, and the faults between them. Faults are counted, because they may overlap."""

    scheduler: Scheduler
    chance: Random
    make_tap: Callable[[str, "Endpoint"], Tap | None] = lambda host, end: None
    """Called with the dialling host, and the accepting end of its connection."""
    listeners: dict[tuple[str, int], "Listener"] = field(default_factory=dict)
    endpoints: dict["Endpoint", None] = field(default_factory=dict)
    blocked: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The ways, from one host to another, that carry nothing."""
    unplugged: Counter[str] = field(default_factory=Counter)
    """The hosts that have no power, and so answer nothing."""
    splitting: Counter[str] = field(default_factory=Counter)
    delays: dict[str, list[float]] = field(default_factory=dict)
    """For each host, how much longer its data may take."""
    _stuck: dict["Endpoint", None] = field(default_factory=dict)

    def is_open(self, source: str, target: str) -> bool:
        return not (self.blocked.get((source, target)) or self.unplugged.get(target))

    def latency(self, source: str, target: str) -> float:
        extra = [*self.delays.get(source, ()), *self.delays.get(target, ())]
        late = self.chance.uniform(0, max(extra)) if extra else 0.0
        return self.chance.uniform(*LATENCY) + late

    def hold(self, sender: "Endpoint") -> None:
        self._stuck[sender] = None

    def reopen(self) -> None:
        """Send on what was held up, wherever the way is now open."""
        stuck, self._stuck = self._stuck, {}
        for sender in stuck:
            sender.transmit(self.chance.uniform(*RETRANSMIT))

    def of(self, host: str) -> list["Endpoint"]:
        return [it for it in self.endpoints if it.host == host]

    def end_process(self, host: str, silently: bool) -> None:
        """Close a dead process's sockets, as its kernel would unless that has died too."""
        for key in [key for key in self.listeners if key[0] == host]:
            del self.listeners[key]
        for endpoint in self.of(host):
            endpoint.vanish() if silently else endpoint.close()


class Endpoint(asyncio.Transport):
    """One end of a connection. It is both the socket that is accepted, and its transport."""

    peer: "Endpoint"

    def __init__(self, internet: Internet, process: Process, host: str, peer_host: str) -> None:
        super().__init__({"peername": (peer_host, 1)})
        self.process, self.host, self.peer_host = process, host, peer_host
        self.tap: Tap | None = None
        self.accepted = False
        self.frozen = False
        """Whether what this end sends is held up, whatever the way between the hosts."""
        self._internet = internet
        self._protocol: asyncio.Protocol | None = None
        self._unsent: deque[Segment] = deque()
        self._unread: deque[Segment] = deque()
        self._arrives = 0.0
        self._keepalive = 0.0
        self._closing = self._ended_output = self._vanished = self._reading_paused = False
        internet.endpoints[self] = None

    # Faults.

    def reset(self) -> None:
        """Break the connection for this end, and lose whatever is on its way here."""
        self.process.receive_at(self._internet.scheduler.now, self._lose, ConnectionResetError())

    def vanish(self) -> None:
        """Go without a word. The other end finds out only if it has asked for keep-alives."""
        self._vanished = True
        self._unsent.clear()
        self.reset()
        self._internet.endpoints.pop(self, None)
        if (peer := self.peer)._keepalive:
            when = self._internet.scheduler.now + peer._keepalive
            peer.process.receive_at(when, peer._lose, TimeoutError())

    def thaw(self) -> None:
        self.frozen = False

    # Carrying.

    def transmit(self, wait: float = 0.0) -> None:
        internet, peer = self._internet, self.peer
        if self.frozen or not internet.is_open(self.host, peer.host):
            return internet.hold(self)
        while self._unsent:
            earliest = internet.scheduler.now + wait + internet.latency(self.host, peer.host)
            self._arrives = max(self._arrives, earliest)
            receiver = internet.scheduler.world if peer.process.state == "dead" else peer.process
            receiver.receive_at(self._arrives, peer._arrive, self._unsent.popleft())
        return None

    def _send(self, *segments: Segment) -> None:
        if not self._vanished:
            self._unsent += segments
            self.transmit()

    def _arrive(self, segment: Segment) -> None:
        if self._closing or self.process.state == "dead":
            if isinstance(segment, bytes):
                # A host that has lost its power knows of no such connection once it is back.
                self._vanished = self._vanished and self.process.state != "dead"
                self._send("RST")
            return
        self._unread.append(segment)
        self._read()

    def _read(self) -> None:
        while self._unread and self._protocol and not (self._closing or self._reading_paused):
            if isinstance(segment := self._unread.popleft(), bytes):
                if self.tap is not None and self.accepted:
                    self.tap.asked(segment, self.process)
                elif self.tap is not None:
                    self.tap.heard(segment)
                self._protocol.data_received(segment)
            elif segment == "RST":
                self._lose(ConnectionResetError())
            elif not self._protocol.eof_received():
                self.close()

    def _lose(self, error: Exception | None) -> None:
        if not self._closing:
            self._closing = True
            self._internet.endpoints.pop(self, None)
            if self._protocol is not None:
                self.process.call_soon(self._protocol.connection_lost, error)

    def open(self, protocol: P) -> P:
        self._protocol = protocol
        protocol.connection_made(self)
        if self._closing:
            self.process.call_soon(protocol.connection_lost, ConnectionResetError())
        self.process.call_soon(self._read)
        return protocol

    # The transport.

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if self._closing or self._ended_output:
            return
        data, internet = bytes(data), self._internet
        if self.tap is not None and self.accepted:
            self.tap.answered(data)
        if internet.splitting.get(self.host) or internet.splitting.get(self.peer_host):
            cuts = sorted({0, len(data), *(internet.chance.randint(0, len(data)) for _ in "ab")})
            self._send(*(data[start:end] for start, end in itertools.pairwise(cuts)))
        else:
            self._send(data)

    def write_eof(self) -> None:
        if not (self._closing or self._ended_output):
            self._ended_output = True
            self._send("FIN")

    def close(self) -> None:
        self.write_eof()
        self._lose(None)

    def abort(self) -> None:
        self.close()

    def can_write_eof(self) -> bool:
        return True

    def is_closing(self) -> bool:
        return self._closing

    def get_write_buffer_size(self) -> int:
        return sum(len(it) for it in self._unsent)

    def pause_reading(self) -> None:
        self._reading_paused = True

    def resume_reading(self) -> None:
        self._reading_paused = False
        self.process.call_soon(self._read)

    # The socket.

    def getpeername(self) -> tuple[str, int]:
        return self.peer_host, 1

    def fileno(self) -> int:
        return 0

    def setblocking(self, _: bool) -> None:
        """It never blocks."""

    def setsockopt(self, level: int, option: int, value: int) -> None:
        if (level, option) == (socket.SOL_SOCKET, socket.SO_KEEPALIVE):
            self._keepalive = KEEPALIVE


class Listener:
    """A listening socket. Once `make` is set, it is also the server that serves it."""

    def __init__(self, internet: Internet, process: Process, address: tuple[str, int]) -> None:
        self.process, self.address, self._internet = process, address, internet
        self.make: Callable[[], asyncio.Protocol] | None = None
        self.waiting: deque[Endpoint] = deque()
        self.ready = asyncio.Event()

    def take(self, endpoint: Endpoint) -> None:
        if self._internet.listeners.get(self.address) is not self:
            endpoint.close()
        elif self.make is not None:
            endpoint.open(self.make())
        else:
            self.waiting.append(endpoint)
            self.ready.set()

    def getsockname(self) -> tuple[str, int]:
        return self.address

    def accept(self) -> tuple[Endpoint, None]:
        if not self.waiting:
            self.ready.clear()
            raise BlockingIOError
        return self.waiting.popleft(), None

    def close(self) -> None:
        if self._internet.listeners.get(self.address) is self:
            del self._internet.listeners[self.address]
        while self.waiting:
            self.waiting.popleft().close()

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class HostNetwork(Network):
    """What one host's process is given in place of the real network."""

    def __init__(self, internet: Internet, host: str) -> None:
        self._internet, self._host = internet, host

    def listen(self, host: str, ports: Sequence[int], purpose: str) -> list[socket.socket]:
        address, internet = (self._host, ports[0]), self._internet
        listener = Listener(internet, internet.scheduler.current, address)
        internet.listeners[address] = listener
        return [cast(socket.socket, listener)]

    async def resolve(self, host: str) -> list[str]:
        return [host]

    async def connect(self, make: Callable[[], P], host: str, port: int, tls: Tls) -> P:
        internet, here = self._internet, self._host
        while not (internet.is_open(here, host) and internet.is_open(host, here)):
            await asyncio.sleep(RETRANSMIT[1])  # The caller bounds this wait.
        await asyncio.sleep(internet.latency(here, host))
        if (listener := internet.listeners.get((host, port))) is None:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
        ours = Endpoint(internet, internet.scheduler.current, here, host)
        theirs = Endpoint(internet, listener.process, host, here)
        ours.peer, theirs.peer, theirs.accepted = theirs, ours, True
        ours.tap = theirs.tap = internet.make_tap(here, theirs)
        listener.process.receive_at(internet.scheduler.now, listener.take, theirs)
        return ours.open(make())

    async def open_streams(self, host: str, port: int, **options: Any) -> Streams:
        reader = asyncio.StreamReader(options["limit"])
        protocol = _StreamProtocol(reader)
        await self.connect(lambda: protocol, host, port, None)
        loop = asyncio.get_running_loop()
        return reader, asyncio.StreamWriter(protocol.endpoint, protocol, reader, loop)

    async def serve(self, make: Callable[[], P], sock: socket.socket, tls: Tls) -> asyncio.Server:
        listener = cast(Listener, sock)
        listener.make = make
        while listener.waiting:
            listener.take(listener.waiting.popleft())
        return cast(asyncio.Server, listener)

    async def attach(self, make: Callable[[], P], sock: socket.socket, tls: Tls) -> None:
        cast(Endpoint, sock).open(make())

    async def readable(self, sock: socket.socket) -> None:
        await cast(Listener, sock).ready.wait()


class _StreamProtocol(asyncio.StreamReaderProtocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.endpoint = cast(Endpoint, transport)
        super().connection_made(transport)
