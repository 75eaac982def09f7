"""Membership: one link to every other node, redialled for ever."""

import asyncio
import contextlib
import logging
import math
import random
import socket
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import dataclass
from time import monotonic
from typing import Any

import msgspec

from tictac.actors.runtime import Runtime
from tictac.cluster import handshake
from tictac.cluster.address import LINK_PORTS, Address
from tictac.cluster.handshake import Credentials, Hello, RefusedError
from tictac.cluster.link import Link
from tictac.cluster.post import Post
from tictac.cluster.wire import Wire, WireError
from tictac.connections.proxy import plain
from tictac.errors import OperatorError
from tictac.messages import Members

log = logging.getLogger(__name__)

CHECK = 0.25
SILENCE = 3.0
REDIAL = 0.5
COMPLAIN_AFTER = 10.0
"""Seconds after which the log says why a member that was never up can't be reached."""
MAX_MEMBERS = 1024
MAX_HANDSHAKES = 256

WELCOME, LINKED, DUPLICATE = "welcome", "linked", "duplicate"


@dataclass(frozen=True)
class Listeners:
    """Who wants to know."""

    up: Callable[[str], None]
    down: Callable[[str], None]
    operator: Callable[[Wire], Awaitable[None]]


class Mesh:
    """Keeps `post.links` true. A link's end is always reported before its successor's start."""

    def __init__(
        self,
        runtime: Runtime,
        post: Post,
        hello: Hello,
        credentials: Credentials,
        listeners: Listeners,
    ) -> None:
        self.members: dict[str, Address] = {}
        """Every other node that is known, up or down."""
        self._runtime = runtime
        self._post = post
        self.hello = hello
        self._credentials = credentials
        self._listeners = listeners
        self._met: dict[str, str] = {}
        self._forgotten: set[str] = set()
        """Gossip does not bring these back; only a link to them does."""
        self._diallers: dict[str, asyncio.Task[None]] = {}
        self._servers: list[asyncio.Server] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._handshakes: dict[Wire, None] = {}
        self._warned: dict[str, str] = {}
        self._stopped = False
        post.on(Members, self._learn)

    def down(self) -> list[str]:
        """The members that can't be reached."""
        return sorted(self.members.keys() - self._post.links.keys())

    async def start(self, sockets: Iterable[socket.socket], peers: Iterable[Address]) -> None:
        """Listen, and try each peer once. If all that answer refuse us, that is an error."""
        for sock in sockets:
            self._servers.append(
                await self._runtime.loop.create_server(
                    lambda: Wire(self._accepted), sock=sock, ssl=self._credentials.accept_tls
                )
            )
        self._spawn(self._watch())
        peers = [peer for peer in peers if peer.name != self._post.name]
        failures = await asyncio.gather(*map(self._try, peers))
        refusals = [failure for failure in failures if isinstance(failure, RefusedError)]
        if refusals and not self._post.links:
            raise OperatorError(str(refusals[0]))
        for peer in peers:
            self.add(peer)

    async def join(self, peer: Address) -> None:
        """Link to a node now, and through it to its whole cluster."""
        if peer.name == self._post.name:
            raise OperatorError(f"This node is itself called {peer.name}.")
        failure = await self.meet(peer)
        if isinstance(failure, RefusedError):
            raise OperatorError(str(failure))
        if peer.name not in self._post.links:
            raise OperatorError(f"Can't join {peer}: {failure or 'it is busy; try again'}.")

    async def meet(self, peer: Address) -> WireError | None:
        """Try a node once, unless it is linked. It becomes a member only if that works."""
        return None if peer.name in self._post.links else await self._try(peer)

    def add(self, peer: Address) -> None:
        """Keep trying to link to this node. For one that is down, this address is the new one."""
        if peer.name == self._post.name:
            return
        if peer.name in self.members:
            self.members[peer.name] = peer
        elif len(self.members) < MAX_MEMBERS:
            self.members[peer.name] = peer
            self._diallers[peer.name] = self._spawn(self._redial(peer.name))

    def forget(self, name: str) -> None:
        """Stop looking for a member that is gone for good. It may still join again."""
        if self._post.reaches(name):
            raise OperatorError(f"{name} is running; stop it before you forget it.")
        if name not in self.members:
            raise OperatorError(f"The cluster has no member called {name}.")
        self._post.broadcast(Members([], forgotten=[name]))

    async def stop(self) -> None:
        self._stopped = True
        for server in self._servers:
            server.close()
        for link in list(self._post.links.values()):
            link.flush()
            link.wire.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._runtime.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _drop(self, name: str) -> None:
        if name in self.members and name not in self._post.links:
            del self.members[name]
            self._met.pop(name, None)
            self._warned.pop(name, None)
            self._diallers.pop(name).cancel()
            self._forgotten.add(name)
            log.info("%s is forgotten.", name)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(CHECK)
            for link in list(self._post.links.values()):
                if link.silent_checks() * CHECK >= SILENCE:
                    link.wire.abort()

    async def _redial(self, name: str) -> None:
        complain_at = monotonic() + COMPLAIN_AFTER
        while True:
            failure = await self.meet(peer := self.members[name])
            if name in self._post.links:
                complain_at = math.inf  # From now on, the log tells when it is down.
            elif isinstance(failure, RefusedError):
                self._warn(name, str(failure))
            elif failure and monotonic() > complain_at:
                complain_at = math.inf
                self._warn(name, f"Can't reach {peer} yet: {failure}.")
            await asyncio.sleep(REDIAL * random.uniform(0.5, 1.5))

    def _warn(self, name: str, sentence: str) -> None:
        if self._warned.get(name) != sentence:
            self._warned[name] = sentence
            log.warning("%s", sentence)

    async def _try(self, peer: Address) -> WireError | None:
        try:
            wire, theirs = await handshake.dial(peer, self._credentials, self.hello)
            await self._agree(wire, theirs)
        except WireError as failure:
            return failure
        return None

    def _accepted(self, wire: Wire) -> None:
        # The oldest gives way, so that idle strangers can't keep members out.
        if len(self._handshakes) >= MAX_HANDSHAKES:
            oldest = next(iter(self._handshakes))
            del self._handshakes[oldest]
            oldest.abort()
        self._handshakes[wire] = None
        self._spawn(self._welcome(wire))

    async def _welcome(self, wire: Wire) -> None:
        try:
            theirs = await handshake.accept(wire, self._post.name, self._credentials, self.hello)
        except WireError:
            wire.close()
            return
        except asyncio.CancelledError:
            wire.abort()
            raise
        finally:
            self._handshakes.pop(wire, None)
        with contextlib.suppress(WireError):
            if theirs.address:
                await self._agree(wire, theirs)
            else:
                with contextlib.closing(wire):
                    await self._listeners.operator(wire)

    async def _agree(self, wire: Wire, theirs: Hello) -> None:
        """Both ends give a verdict. The lower name's comes last, so only one link is kept."""
        try:
            peer = _as_seen_from_here(_address_in(theirs), wire)
            verdict = await self._judge(peer.name, theirs)
            if self._post.name < peer.name:
                self._heed(peer, await handshake.receive(wire, str, SILENCE + 2))
                if verdict == WELCOME and peer.name in self._post.links:
                    verdict = LINKED
                wire.write(msgspec.msgpack.encode(verdict))
            else:
                wire.write(msgspec.msgpack.encode(verdict))
                self._heed(peer, await handshake.receive(wire, str, SILENCE + 2))
            if verdict != WELCOME or self._stopped:
                raise WireError("it is linked already")
        except BaseException:
            wire.close()
            raise
        self._install(peer, wire, theirs)

    async def _judge(self, name: str, theirs: Hello) -> str:
        """Tell a second node of that name from a restart: only then does the first still talk."""
        if name == self._post.name:
            return DUPLICATE
        old = self._post.links.get(name)
        if old is None or old.hello.start == theirs.start:
            return WELCOME
        reads = old.wire.reads
        while not old.wire.closed:  # `_watch` ends a silent link, and so this wait.
            if old.wire.reads > reads + 1:
                log.warning("Refused %s: the cluster has a node of that name.", theirs.address)
                return DUPLICATE
            await asyncio.sleep(0.05)
        return WELCOME

    def _heed(self, peer: Address, verdict: str) -> None:
        if verdict == DUPLICATE:
            raise RefusedError(
                f"The cluster of {peer} already has a node called {self._post.name};"
                " choose another --name."
            )
        if verdict != WELCOME:
            raise WireError("it is linked already")

    def _install(self, peer: Address, wire: Wire, theirs: Hello) -> None:
        if old := self._post.links.get(peer.name):
            old.wire.abort()
        link = self._post.links[peer.name] = Link(self._runtime, wire, theirs, self._post.route)
        self._warned.pop(peer.name, None)
        self._forgotten.discard(peer.name)
        moved = self._met.get(peer.name, str(peer)) != str(peer)
        self._met[peer.name] = str(peer)
        if moved or peer.name not in self.members:
            self.add(_wherever_it_restarts(peer))
        log.info("%s is up.", peer)
        for other in self._post.links.values():
            other.send(Members(list(self._met.values())))
        _tell(self._listeners.up, peer.name)
        wire.stream(link.receive, lambda: self._lose(peer))

    def _lose(self, peer: Address) -> None:
        del self._post.links[peer.name]
        if not self._stopped:
            log.warning("%s is down.", peer)
            _tell(self._listeners.down, peer.name)

    def _learn(self, members: Members) -> None:
        for name in members.forgotten:
            self._drop(name)
        for text in members.addresses:
            peer = Address.parse(text)
            if peer.name in self._forgotten:
                continue
            if peer.name != self._post.name and self._met.get(peer.name) != text:
                self._met.setdefault(peer.name, text)
                if peer.name not in self._post.links:
                    self.add(_wherever_it_restarts(peer))


def _tell(listener: Callable[[str], None], name: str) -> None:
    """A listener's failure must not end the task that dials or that watches for silence."""
    try:
        listener(name)
    except Exception:
        log.exception("The news of %s could not be handled.", name)


def _address_in(hello: Hello) -> Address:
    try:
        return Address.parse(hello.address)
    except OperatorError:
        raise WireError("it gave no address") from None


def _as_seen_from_here(peer: Address, wire: Wire) -> Address:
    """On another machine, a node that calls itself a@127.0.0.1 is where its link comes from."""
    place = wire.transport.get_extra_info("peername")
    if place and _means_here(peer.host) and not _means_here(place[0]):
        return Address(peer.name, str(plain(place[0])), peer.port)
    return peer


def _means_here(host: str) -> bool:
    try:
        address = plain(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _wherever_it_restarts(peer: Address) -> Address:
    """A node on one of the default ports may come back on another."""
    return Address(peer.name, peer.host) if peer.port in LINK_PORTS else peer
