"""An event loop with virtual time and a network in memory, to stand in for the real ones."""

import asyncio
from collections import deque
from types import SimpleNamespace

from tictac.system.environment import Environment, TimeSource
from tictac.system.network import Network


class VirtualLoop(asyncio.BaseEventLoop):
    """Where a real loop would wait for its next timer, this one moves its clock there."""

    def __init__(self):
        super().__init__()
        self._now = 1000.0
        self._selector = SimpleNamespace(select=self._skip)

    def time(self):
        return self._now

    def _skip(self, seconds):
        assert seconds is not None, "everything is waiting, and no timer is set"
        self._now += seconds

    def _process_events(self, _):
        """There are no sockets, and so no events."""

    def _write_to_self(self):
        """The loop never sleeps, so it needs no waking."""


class MemorySocket(asyncio.Transport):
    """One end of a connection. It is both the socket that is accepted, and its transport."""

    def __init__(self, network, label):
        super().__init__({"peername": self.getpeername()})
        self.network, self.label, self.peer = network, label, None
        self._protocol, self._closing, self._arrives = None, False, 0.0
        self._inbox = deque()

    def open(self, protocol):
        self._protocol = protocol
        protocol.connection_made(self)
        self._deliver()
        return protocol

    def write(self, data):
        """Deliver after a random delay, and in order. None stands for the end of the stream."""
        loop = asyncio.get_running_loop()
        if data is not None:
            data = bytes(data)
            self.network.trace.append(f"{loop.time():.6f} {self.label} {data!r}")
        delay = self.network.random.uniform(0.001, 0.02)
        self._arrives = max(self._arrives + 1e-6, loop.time() + delay)
        loop.call_at(self._arrives, self.peer._deliver, data)

    def _deliver(self, *data):
        self._inbox += data
        while self._protocol is not None and self._inbox and not self._closing:
            if (chunk := self._inbox.popleft()) is not None:
                self._protocol.data_received(chunk)
            elif not self._protocol.eof_received():
                self.close()

    def close(self):
        if not self._closing:
            self._closing = True
            self.write(None)
            if self._protocol is not None:
                asyncio.get_running_loop().call_soon(self._protocol.connection_lost, None)

    abort = close

    def is_closing(self):
        return self._closing

    def can_write_eof(self):
        return False

    def get_write_buffer_size(self):
        return 0

    def getpeername(self):
        return "127.0.0.1", 1

    def fileno(self):
        return 0

    def setsockopt(self, *_):
        """Socket options mean nothing here."""

    setblocking = setsockopt


class MemoryListener:
    """A listening socket. With `make` set it is also the server that serves it."""

    def __init__(self, network, port):
        self._network, self._port = network, port
        self.make, self.waiting, self.ready = None, deque(), asyncio.Event()

    def getsockname(self):
        return "127.0.0.1", self._port

    def accept(self):
        if not self.waiting:
            self.ready.clear()
            raise BlockingIOError
        return self.waiting.popleft(), None

    def close(self, *_):
        self._network.listeners.pop(self._port, None)

    def __enter__(self):
        return self

    __exit__ = close


class MemoryNetwork(Network):
    """One host, on which `trace` records every write with its time."""

    def __init__(self, random):
        self.random, self.trace, self.listeners, self._connections = random, [], {}, 0

    def listen(self, host, ports, purpose):
        port = next(port for port in ports if port not in self.listeners)
        return [self.listeners.setdefault(port, MemoryListener(self, port))]

    async def resolve(self, host):
        return [host]

    async def connect(self, make, host, port, tls):
        if (listener := self.listeners.get(port)) is None:
            raise ConnectionRefusedError
        self._connections += 1
        ours = MemorySocket(self, f"{self._connections}>{port}")
        ours.peer = theirs = MemorySocket(self, f"{self._connections}<{port}")
        theirs.peer = ours
        if listener.make is not None:
            theirs.open(listener.make())
        else:
            listener.waiting.append(theirs)
            listener.ready.set()
        return ours.open(make())

    async def open_streams(self, host, port, limit, **_):
        reader = asyncio.StreamReader(limit)
        protocol = asyncio.StreamReaderProtocol(reader)
        await self.connect(lambda: protocol, host, port, None)
        loop = asyncio.get_running_loop()
        return reader, asyncio.StreamWriter(protocol._transport, protocol, reader, loop)

    async def serve(self, make, sock, tls):
        sock.make = make
        return sock

    async def attach(self, make, sock, tls):
        sock.open(make())

    async def readable(self, sock):
        await sock.ready.wait()


def virtual_time():
    """The running loop's time, on a processor that is never busy."""
    now = asyncio.get_running_loop().time
    return TimeSource(now, wall_ns=lambda: int(now() * 1e9), cpu=lambda: 0.0)


def virtual_environment(random):
    return Environment(virtual_time(), MemoryNetwork(random), random)


def run_virtually(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work)
