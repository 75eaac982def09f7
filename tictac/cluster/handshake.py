"""Opening a link: each end proves that it knows the cookie, and then sends its NodeHello.

    dialler                                 acceptor
    MAGIC, nonce, the name that it wants ->
                                         <- nonce, or NOT_ME
    proof                                ->
                                         <- proof, or WRONG_COOKIE
    NodeHello                           <-> NodeHello

Nothing is decoded until the other end's proof has been checked. The dialler proves first, so
whoever merely connects gets nothing to guess the cookie from.
"""

import asyncio
import hmac
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tictac.cluster.frames import FrameStream, LinkError
from tictac.cluster.messages import LINK_VERSION
from tictac.config.address import NodeAddress
from tictac.config.settings import Credentials
from tictac.rules.options import Option
from tictac.store.records.base import KeeperNote
from tictac.system.environment import REAL, Environment
from tictac.system.timing import FIRST_RELEASE_SILENCE

MAGIC = b"tictac-link\n"
NOT_ME = b"not me"
WRONG_COOKIE = b"wrong cookie"
NONCE = 32
"""The length of a nonce, in bytes."""
STEP = 2.0
"""Seconds allowed for each step of the handshake."""

T = TypeVar("T")


class RefusedError(LinkError):
    """The node answered, but no link is possible. The message is a sentence for an operator."""


class HungUpError(LinkError):
    """The other end closed the connection at the start of the handshake."""

    def __init__(self) -> None:
        super().__init__("it hung up; check the port, and --link-cert and --link-ca at both ends")


class _NoAnswerError(LinkError):
    """No connection could be made to the port."""

    def __init__(self) -> None:
        super().__init__("nothing answers there")


class WrongCookieError(RefusedError):
    """The other node has a different cookie."""

    def __init__(self, who: str) -> None:
        super().__init__(f"{who} has another cookie; give both the same one with --cookie-file.")
        self.who = who


class GameDescription(Struct, frozen=True):
    """An installed game, as GMS shows it."""

    name: str
    title: str
    help: str
    min_seats: int
    max_seats: int
    pacing: str
    clock: float
    options: dict[str, str]
    option_types: dict[str, Option] = {}
    roles: dict[str, int] = {}
    bot_levels: list[str] = []


class NodeHello(Struct, frozen=True):
    """What each end of a link says about itself, once the cookie has been proved.

    It is encoded with field names, so that a node of any release can read `version`. An operator's
    tool has no address.
    """

    version: int = LINK_VERSION
    address: str = ""
    start: str = ""
    """The node's start id: a random word that it picks each time it starts."""
    games: list[GameDescription] = []
    silence: float = FIRST_RELEASE_SILENCE
    """For how many seconds this node may be silent, and waits for a peer that is."""
    tags: list[int] = []
    """The tags of the messages, queries and commands it can read. The first release lists none."""
    keeper: KeeperNote | None = None
    """Who keeps the records, as far as the node knows at this moment."""


@dataclass(frozen=True)
class Handshake:
    """Opens and accepts links for one node, or for an operator's tool."""

    credentials: Credentials
    hello: NodeHello
    environment: Environment = REAL
    keeper: Callable[[], KeeperNote | None] = lambda: None

    async def dial(self, target: NodeAddress) -> tuple[FrameStream, NodeHello]:
        """Find a node among its ports and shake hands. A target with no name takes any node."""
        hosts = await self.environment.network.resolve(target.host)
        if not hosts:
            raise LinkError("its host name is unknown")
        tries = [asyncio.create_task(self._open(target, hosts, port)) for port in target.ports]
        failure: LinkError = _NoAnswerError()
        chosen = None
        try:
            for attempt in asyncio.as_completed(tries):
                try:
                    stream = await attempt
                    theirs = await self._exchange_hellos(stream, str(target))
                    chosen = stream
                    return stream, theirs
                except LinkError as error:
                    failure = max(failure, error, key=_usefulness)
            raise failure
        finally:
            for task in tries:
                opened = not task.cancel() and not task.cancelled() and not task.exception()
                if opened and task.result() is not chosen:
                    task.result().close()

    async def accept(self, stream: FrameStream, name: str) -> NodeHello:
        """Shake hands with whoever has connected. `name` is this node's own name."""
        opening = await stream.read(STEP)
        if not opening.startswith(MAGIC) or len(opening) < len(MAGIC) + NONCE:
            raise LinkError("it is not a node")
        if opening[len(MAGIC) + NONCE :] not in (b"", name.encode()):
            stream.write(NOT_ME)
            raise LinkError("it wants another node")
        nonce = self.environment.random.randbytes(NONCE)
        stream.write(nonce)
        if not hmac.compare_digest(await stream.read(STEP), self._proof(b"dial", opening, nonce)):
            stream.write(WRONG_COOKIE)
            raise LinkError("it has another cookie")
        stream.max_frame = self.credentials.max_frame
        stream.write(self._proof(b"accept", opening, nonce))
        return await self._exchange_hellos(stream, "A node that called")

    async def _open(self, target: NodeAddress, hosts: list[str], port: int) -> FrameStream:
        stream = await self._connect(target, hosts, port)
        try:
            await self._prove(stream, target)
        except BaseException:
            stream.abort()
            raise
        return stream

    async def _connect(self, target: NodeAddress, hosts: list[str], port: int) -> FrameStream:
        network, tls = self.environment.network, self.credentials.tls
        for host in hosts:
            try:
                async with asyncio.timeout(STEP):
                    return await network.connect(FrameStream, host, port, tls.dial if tls else None)
            except ssl.SSLCertVerificationError as error:
                complaint = f"{_who(target)} has a certificate that is not trusted"
                raise RefusedError(f"{complaint}: {error.verify_message}.") from None
            except (ssl.SSLError, ConnectionResetError):
                raise HungUpError from None
            except OSError:
                continue
        raise _NoAnswerError

    async def _prove(self, stream: FrameStream, target: NodeAddress) -> None:
        opening = MAGIC + self.environment.random.randbytes(NONCE) + target.name.encode()
        stream.write(opening)
        try:
            nonce = await stream.read(STEP)
        except LinkError:
            if stream.closed:
                raise HungUpError from None
            raise
        if len(nonce) != NONCE:
            raise LinkError("another node or program answers there")
        stream.write(self._proof(b"dial", opening, nonce))
        # Raise the frame limit before the proof arrives, because the other node's hello may be in
        # the same packet. The hello is not decoded until the proof has been checked.
        stream.max_frame = self.credentials.max_frame
        if not hmac.compare_digest(await stream.read(STEP), self._proof(b"accept", opening, nonce)):
            raise WrongCookieError(_who(target))

    async def _exchange_hellos(self, stream: FrameStream, who: str) -> NodeHello:
        stream.write(msgspec.msgpack.encode(replace(self.hello, keeper=self.keeper())))
        theirs, version = await receive(stream, NodeHello, STEP), self.hello.version
        if theirs.version != version:
            sentence = f"{who} speaks link version {theirs.version}, and this release {version}."
            raise RefusedError(sentence)
        return theirs

    def _proof(self, role: bytes, opening: bytes, nonce: bytes) -> bytes:
        return hmac.digest(self.credentials.cookie.encode(), role + nonce + opening, "sha256")


async def receive(stream: FrameStream, kind: type[T], timeout: float) -> T:
    """The next frame, checked against a type."""
    try:
        return msgspec.msgpack.decode(await stream.read(timeout), type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise LinkError("it sent something unreadable") from None


def _usefulness(failure: LinkError) -> tuple[bool, bool]:
    """Ranks the failures on a node's ports, so that the most informative one is reported."""
    return isinstance(failure, RefusedError), not isinstance(failure, _NoAnswerError)


def _who(target: NodeAddress) -> str:
    return str(target) if target.name else f"The node on {target.host}"
