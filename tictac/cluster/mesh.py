"""Membership: keeps one link to every other node, and redials a lost one for ever."""

import asyncio
import contextlib
import functools
import logging
import math
import socket
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

import msgspec

from tictac.actors.runtime import Runtime
from tictac.cluster.frames import FrameStream, LinkError
from tictac.cluster.handshake import Handshake, NodeHello, RefusedError, receive
from tictac.cluster.link import NodeLink
from tictac.cluster.messages import Members
from tictac.cluster.router import MessageRouter
from tictac.config.address import LINK_PORTS, NodeAddress
from tictac.config.renewal import keep_renewed
from tictac.system.errors import OperatorError
from tictac.system.network import names_this_machine, unmap_ipv4
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

CHECK = 0.25
"""Seconds between heartbeats on each link, and between checks for silent links."""
REDIAL = 0.5
"""The average number of seconds between attempts to reach a member."""
COMPLAIN_AFTER = 10.0
"""Seconds after which the log says why a member that was never up can't be reached."""
MAX_MEMBERS = 1024
MAX_HANDSHAKES = 256
"""The most incoming connections that may be in the middle of a handshake."""

# The verdicts on a new link: accept it, the nodes are linked already, or the name is in use. Any
# other verdict is a sentence that says why the two may not be linked.
WELCOME, LINKED, DUPLICATE = "welcome", "linked", "duplicate"


@dataclass(frozen=True)
class MeshCallbacks:
    """Callbacks for when a node comes up, a node goes down, or an operator's tool connects."""

    up: Callable[[str], None]
    down: Callable[[str], None]
    operator: Callable[[FrameStream], Awaitable[None]]
    objection: Callable[[str, NodeHello], str] = lambda name, hello: ""
    """Gives a sentence if that node must not be linked to this one."""
    forgotten: Callable[[str], None] = lambda name: None


class Mesh:
    """Opens, accepts and watches the links to other nodes, and keeps `router.links` current.

    When a node's link is replaced, the `down` callback for the old link always comes before the
    `up` callback for the new one.
    """

    def __init__(
        self, runtime: Runtime, router: MessageRouter, handshake: Handshake, notify: MeshCallbacks
    ) -> None:
        self.members: dict[str, NodeAddress] = {}
        """Every other node that is known, up or down."""
        self.hello = handshake.hello
        self._runtime = runtime
        self._router = router
        self._handshake = handshake
        self._callbacks = notify
        self._known: dict[str, str] = {}
        """The address of each node that this one has linked to, or has learnt of by gossip."""
        self._forgotten: set[str] = set()
        """Members that an operator has removed. Only a new link brings one back; gossip can't."""
        self._diallers: dict[str, asyncio.Task[None]] = {}
        self._servers: list[asyncio.Server] = []
        self._tasks = TaskSet()
        self._unproven: dict[FrameStream, None] = {}
        self._warned: dict[str, str] = {}
        self._stopped = False

    async def start(self, sockets: Iterable[socket.socket], peers: Iterable[NodeAddress]) -> None:
        """Listen, and try each peer once. Raises if a peer refuses this node and none accepts."""
        network, tls = self._handshake.environment.network, self._handshake.credentials.tls
        accept = functools.partial(FrameStream, self._accepted)
        for sock in sockets:
            self._servers.append(await network.serve(accept, sock, tls.accept if tls else None))
        self._tasks.start(self._watch())
        if tls:
            self._tasks.start(keep_renewed(tls.accept))
        peers = [peer for peer in peers if peer.name != self._router.name]
        # Calls can come over the first link, and their matches may be on peers not yet reached.
        self.members.update((peer.name, peer) for peer in peers)
        failures = await asyncio.gather(*map(self._try, peers))
        refusals = [failure for failure in failures if isinstance(failure, RefusedError)]
        if refusals and not self._router.links:
            raise OperatorError(str(refusals[0]))
        for peer in peers:
            self.add(peer)

    async def join(self, peer: NodeAddress) -> None:
        """Link to a node now, and through it to its whole cluster."""
        if peer.name == self._router.name:
            raise OperatorError(f"This node is itself called {peer.name}.")
        failure = await self.meet(peer)
        if isinstance(failure, RefusedError):
            raise OperatorError(str(failure))
        if peer.name not in self._router.links:
            raise OperatorError(f"Can't join {peer}: {failure or 'it is busy; try again'}.")

    async def meet(self, peer: NodeAddress) -> LinkError | None:
        """Try once to link to a node, unless it is linked. Only success makes it a member."""
        return None if peer.name in self._router.links else await self._try(peer)

    def add(self, peer: NodeAddress) -> None:
        """Keep trying to link to a node. If it is a member already, update its address."""
        if peer.name == self._router.name:
            return
        if peer.name in self.members or len(self.members) < MAX_MEMBERS:
            self.members[peer.name] = peer
            if peer.name not in self._diallers:
                self._diallers[peer.name] = self._tasks.start(self._redial(peer.name))

    def forget(self, name: str) -> None:
        """Stop looking for a member that is gone for good. It may still join again."""
        if self._router.reaches(name):
            raise OperatorError(f"{name} is running; stop it before you forget it.")
        if name not in self.members:
            raise OperatorError(f"The cluster has no member called {name}.")
        self._router.broadcast(Members([], forgotten=[name]))

    async def stop(self) -> None:
        self._stopped = True
        for server in self._servers:
            server.close()
        for link in list(self._router.links.values()):
            link.flush()
            link.stream.close()
        await self._tasks.close()

    def _drop(self, name: str) -> None:
        if name in self.members and name not in self._router.links:
            del self.members[name]
            self._known.pop(name, None)
            self._router.tags.pop(name, None)
            self._warned.pop(name, None)
            if (dialler := self._diallers.pop(name, None)) is not None:
                dialler.cancel()
            self._forgotten.add(name)
            log.info("%s is forgotten.", name)
            _notify(self._callbacks.forgotten, name)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(CHECK)
            for link in list(self._router.links.values()):
                link.send_heartbeat()
                if link.silent_checks() * CHECK >= self._silence(link.hello):
                    link.stream.abort()

    def _silence(self, theirs: NodeHello) -> float:
        """The seconds of silence after which a link is closed: the longer of what its ends ask."""
        return max(self.hello.silence, theirs.silence)

    async def _redial(self, name: str) -> None:
        complain_at = self._runtime.now() + COMPLAIN_AFTER
        while True:
            failure = await self.meet(peer := self.members[name])
            if name in self._router.links:
                complain_at = math.inf  # `_link_down` logs any later loss of this member.
            elif isinstance(failure, RefusedError):
                self._warn(name, str(failure))
            elif failure and self._runtime.now() > complain_at:
                complain_at = math.inf
                self._warn(name, f"Can't reach {peer} yet: {failure}.")
            await asyncio.sleep(REDIAL * self._handshake.environment.random.uniform(0.5, 1.5))

    def _warn(self, name: str, sentence: str) -> None:
        if self._warned.get(name) != sentence:
            self._warned[name] = sentence
            log.warning("%s", sentence)

    async def _try(self, peer: NodeAddress) -> LinkError | None:
        try:
            stream, theirs = await self._handshake.dial(peer)
            await self._negotiate(stream, theirs)
        except LinkError as failure:
            return failure
        return None

    def _accepted(self, stream: FrameStream) -> None:
        # Drop the oldest handshake, so that idle connections can't keep members out.
        if len(self._unproven) >= MAX_HANDSHAKES:
            oldest = next(iter(self._unproven))
            del self._unproven[oldest]
            oldest.abort()
        self._unproven[stream] = None
        self._tasks.start(self._serve_incoming(stream))

    async def _serve_incoming(self, stream: FrameStream) -> None:
        try:
            theirs = await self._handshake.accept(stream, self._router.name)
        except LinkError:
            stream.close()
            return
        except asyncio.CancelledError:
            stream.abort()
            raise
        finally:
            self._unproven.pop(stream, None)
        with contextlib.suppress(LinkError):
            if theirs.address:
                await self._negotiate(stream, theirs)
            else:
                with contextlib.closing(stream):
                    await self._callbacks.operator(stream)

    async def _negotiate(self, stream: FrameStream, theirs: NodeHello) -> None:
        """Exchange verdicts on a new link, and install it if both ends accept.

        Two nodes may dial each other at once. The node with the lower name gives its verdict last,
        so it alone decides which link is kept.
        """
        try:
            peer = _as_seen_from_here(_address_in(theirs), stream)
            verdict = await self._verdict_on(peer.name, theirs)
            patience = self._silence(theirs) + 2
            if verdict not in (WELCOME, DUPLICATE):
                stream.write(msgspec.msgpack.encode(verdict))
                raise RefusedError(verdict)
            if self._router.name < peer.name:
                self._check_verdict(peer, await receive(stream, str, patience))
                if verdict == WELCOME and peer.name in self._router.links:
                    verdict = LINKED
                stream.write(msgspec.msgpack.encode(verdict))
            else:
                stream.write(msgspec.msgpack.encode(verdict))
                self._check_verdict(peer, await receive(stream, str, patience))
            if verdict != WELCOME or self._stopped:
                raise LinkError("it is linked already")
        except BaseException:
            stream.close()
            raise
        self._install(peer, stream, theirs)

    async def _verdict_on(self, name: str, theirs: NodeHello) -> str:
        """This node's verdict on a new link.

        If that name is linked already with another start id, either the node has restarted or a
        second node has the same name. Only in the second case does the old link still carry data.
        """
        if name == self._router.name:
            return DUPLICATE
        if objection := self._callbacks.objection(name, theirs):
            return objection
        old = self._router.links.get(name)
        if old is None or old.hello.start == theirs.start:
            return WELCOME
        reads = old.stream.reads
        while not old.stream.closed:  # `_watch` ends a silent link, and so this wait.
            if old.stream.reads > reads + 1:
                log.warning("Refused %s: the cluster has a node of that name.", theirs.address)
                return DUPLICATE
            await asyncio.sleep(0.05)
        return WELCOME

    def _check_verdict(self, peer: NodeAddress, verdict: str) -> None:
        if verdict == DUPLICATE:
            complaint = f"The cluster of {peer} already has a node called {self._router.name}"
            raise RefusedError(f"{complaint}; choose another --name.")
        if verdict == LINKED:
            raise LinkError("it is linked already")
        if verdict != WELCOME:
            raise RefusedError(verdict)

    def _install(self, peer: NodeAddress, stream: FrameStream, theirs: NodeHello) -> None:
        if old := self._router.links.get(peer.name):
            old.stream.abort()
        link = NodeLink(self._runtime, stream, theirs, self._router.route)
        self._router.links[peer.name] = link
        self._router.tags[peer.name] = theirs.tags
        self._warned.pop(peer.name, None)
        self._forgotten.discard(peer.name)
        moved = self._known.get(peer.name, str(peer)) != str(peer)
        self._known[peer.name] = str(peer)
        if moved or peer.name not in self.members:
            self.add(_without_default_port(peer))
        log.info("%s is up.", peer)
        links = self._router.links
        absent = {name: tags for name, tags in self._router.tags.items() if name not in links}
        for other in links.values():
            other.send(Members(list(self._known.values()), [], absent))
        _notify(self._callbacks.up, peer.name)
        stream.hand_to(link.receive, lambda: self._link_down(peer))

    def _link_down(self, peer: NodeAddress) -> None:
        del self._router.links[peer.name]
        if not self._stopped:
            log.warning("%s is down.", peer)
            _notify(self._callbacks.down, peer.name)

    def learn(self, members: Members) -> None:
        """Take in another node's list of members, and start dialling those that are new."""
        for name in members.forgotten:
            self._drop(name)
        for text in members.addresses:
            peer = NodeAddress.parse(text)
            if peer.name in self._forgotten:
                continue
            if peer.name != self._router.name and self._known.get(peer.name) != text:
                self._known.setdefault(peer.name, text)
                if peer.name not in self._router.links:
                    self.add(_without_default_port(peer))
        for name, tags in members.tags.items():
            if name in self.members:
                self._router.tags.setdefault(name, tags)


def _notify(callback: Callable[[str], None], name: str) -> None:
    """Call a callback, and log its failure, which must not end the task that dials or watches."""
    try:
        callback(name)
    except Exception:
        log.exception("The news of %s could not be handled.", name)


def _address_in(hello: NodeHello) -> NodeAddress:
    try:
        return NodeAddress.parse(hello.address)
    except OperatorError:
        raise LinkError("it gave no address") from None


def _as_seen_from_here(peer: NodeAddress, stream: FrameStream) -> NodeAddress:
    """The address at which this node can reach a peer.

    If a peer on another machine calls itself a@127.0.0.1, use the host that its link comes from.
    """
    place = stream.transport.get_extra_info("peername")
    if place and names_this_machine(peer.host) and not names_this_machine(place[0]):
        return NodeAddress(peer.name, str(unmap_ipv4(place[0])), peer.port)
    return peer


def _without_default_port(peer: NodeAddress) -> NodeAddress:
    """A peer's address, without the port if that is a default one: a restart may change it."""
    return NodeAddress(peer.name, peer.host) if peer.port in LINK_PORTS else peer
