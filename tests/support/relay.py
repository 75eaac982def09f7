"""A loopback relay that delays, cuts and heals the link between any two nodes.

    with Relay() as relay:
        a, b, c = relay.start(cluster, "abc")
        relay.delay("a", "b", 0.05)
        relay.partition("a", "bc")
        relay.heal()

A node is named NAME@127.0.0.2:PORT but binds 127.0.0.1, and the relay listens where the name
says. It learns who is calling from the caller's Hello, so the links must not use TLS. It runs in
a thread of its own, and needs nothing of pytest.
"""

import asyncio
import contextlib
import itertools
import threading
from collections import Counter
from time import monotonic

import msgspec

FRONT, BACK = "127.0.0.2", "127.0.0.1"
FRAMES_BEFORE_HELLO = 2
MAX_HELD = 1024
"""Reads that one direction holds before the sender feels it."""


class Relay:
    """Nodes are given by name, and every method may be called from any thread."""

    def __init__(self):
        self._delays = {}
        self._cuts = set()
        self._calls = set()
        self._servers = []
        self._changed = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def front(self, name, port):
        """Stand in front of a node with `--name NAME@127.0.0.2:PORT --bind 127.0.0.1`."""

        async def serve(reader, writer):
            await self._carry(_Call(name, writer), reader, port)

        self._servers.append(self._run(asyncio.start_server(serve, FRONT, port)))

    def add(self, cluster, name, *flags, store="memory"):
        """Like `Cluster.add`, for a node whose links pass through here."""
        node = cluster.add(name, "--bind", BACK, *flags, store=store, host=FRONT)
        self.front(name, node.link_port)
        return node

    def start(self, cluster, names, *flags, store="memory"):
        """Like `Cluster.start`, for nodes whose links pass through here."""
        nodes = [self.add(cluster, name, *flags, store=store) for name in names]
        for node in nodes:
            node.flags += ["--peers", ",".join(other.address for other in nodes)]
            node.launch()
        for node in nodes:
            node.await_start()
        cluster.await_mesh(nodes)
        return nodes

    def delay(self, one, other, seconds):
        """Hold what passes between two nodes for this long in each direction, keeping its order."""
        self._change(lambda: self._delays.update({frozenset([one, other]): seconds}))

    def cut(self, one, other, reset=False):
        """Pass nothing between two nodes, and turn their new calls away.

        Like a pulled cable, a cut is silent, and what was sent arrives once it heals. With `reset`
        both nodes see their connection end at once, and what was on its way is lost.
        """
        pair = frozenset([one, other])

        def cut():
            self._cuts.add(pair)
            for call in self._calls:
                if reset and call.pair == pair:
                    call.abort()

        self._change(cut)

    def partition(self, some, others, reset=False):
        """Cut each of `some` off from each of `others`."""
        for one, other in itertools.product(some, others):
            self.cut(one, other, reset)

    def heal(self, *pair):
        """End the cut between two nodes, or with no arguments every cut. Delays stay."""
        self._change(lambda: self._cuts.discard(frozenset(pair)) if pair else self._cuts.clear())

    def connections(self):
        """How many connections each pair of nodes has open, as in `{("a", "b"): 1}`."""

        async def count():
            return dict(Counter(tuple(sorted(call.pair)) for call in self._calls if call.pair))

        return self._run(count())

    def close(self):
        if not self._loop.is_closed():
            self._run(self._shut())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join(30)
            self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def _change(self, action):
        async def change():
            action()
            self._changed.set()
            self._changed.clear()

        self._run(change())

    async def _shut(self):
        for server in self._servers:
            server.close()
        for call in self._calls:
            call.abort()
        await asyncio.gather(*(call.task for call in self._calls))

    async def _carry(self, call, from_caller, port):
        self._calls.add(call)
        try:
            from_callee, to_callee = await asyncio.open_connection(BACK, port)
            call.writers.append(to_callee)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._pump(call, _chunks(from_callee), call.writers[0]))
                group.create_task(self._pump(call, self._overhear(call, from_caller), to_callee))
        except* (OSError, EOFError, asyncio.CancelledError):
            pass
        finally:
            self._calls.remove(call)
            for writer in call.writers:
                writer.close()

    async def _overhear(self, call, reader):
        """What the caller sends. Its Hello tells which link this is; an operator's names none."""
        for _ in range(FRAMES_BEFORE_HELLO):
            yield await _frame(reader)
        hello = await _frame(reader)
        if caller := msgspec.msgpack.decode(hello[4:]).get("address", "").partition("@")[0]:
            call.pair = frozenset([caller, call.callee])
        if call.pair in self._cuts:
            raise EOFError
        yield hello
        async for chunk in _chunks(reader):
            yield chunk

    async def _pump(self, call, chunks, writer):
        """One direction. Its end travels like its data, and then ends the whole call."""
        held = asyncio.Queue(MAX_HELD)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._release(call, held, writer))
            async for chunk in chunks:
                await held.put((monotonic() + self._delays.get(call.pair, 0), chunk))
            await held.put((monotonic() + self._delays.get(call.pair, 0), b""))

    async def _release(self, call, held, writer):
        while True:
            due, chunk = await held.get()
            if due > monotonic():
                await asyncio.sleep(due - monotonic())
            while call.pair in self._cuts:
                await self._changed.wait()
            if not chunk:
                raise EOFError
            # A node that has gone may have left last words in the other direction.
            with contextlib.suppress(OSError):
                if not writer.is_closing():
                    writer.write(chunk)
                    await writer.drain()


class _Call:
    """One connection from a node to another."""

    def __init__(self, callee, to_caller):
        self.callee = callee
        self.pair = None
        self.writers = [to_caller]
        self.task = asyncio.current_task()

    def abort(self):
        for writer in self.writers:
            writer.transport.abort()
        self.task.cancel()


async def _frame(reader):
    size = await reader.readexactly(4)
    return size + await reader.readexactly(int.from_bytes(size))


async def _chunks(reader):
    with contextlib.suppress(OSError):
        while chunk := await reader.read(1 << 16):
            yield chunk
