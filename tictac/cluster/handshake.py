"""Proving the cookie, then saying who we are. Nothing is decoded before both proofs are in.

    dialler                                 acceptor
    MAGIC, nonce, the name that it wants ->
                                         <- nonce, or NOT_ME
    proof                                ->
                                         <- proof, or WRONG_COOKIE
    Hello                               <-> Hello

The dialler proves first, so whoever merely connects gets nothing to guess the cookie from.
"""

import asyncio
import hmac
import secrets
import ssl
from dataclasses import dataclass
from typing import TypeVar

import msgspec
from msgspec import Struct

from tictac.cluster import lookup
from tictac.cluster.address import Address
from tictac.cluster.wire import Wire, WireError
from tictac.messages import LINK_VERSION

MAGIC = b"tictac-link\n"
NOT_ME = b"not me"
WRONG_COOKIE = b"wrong cookie"
NONCE = 32
STEP = 2.0
"""Seconds for each step."""

T = TypeVar("T")


class RefusedError(WireError):
    """The node is there and won't have us. The message is a whole sentence for an operator."""


class HungUpError(WireError):
    def __init__(self) -> None:
        super().__init__("it hung up; check the port, and --link-cert and --link-ca at both ends")


class _SilenceError(WireError):
    def __init__(self) -> None:
        super().__init__("nothing answers there")


class WrongCookieError(RefusedError):
    def __init__(self, who: str) -> None:
        super().__init__(f"{who} has another cookie; give both the same one with --cookie-file.")
        self.who = who


class GameInfo(Struct, frozen=True):
    """An installed game, as GMS shows it."""

    name: str
    title: str
    help: str
    min_seats: int
    max_seats: int
    pacing: str
    clock: float
    options: dict[str, str]


class Hello(Struct, frozen=True):
    """Stored by field name, so that any two versions can read enough to tell each other apart.

    An operator's tool has no address.
    """

    version: int = LINK_VERSION
    address: str = ""
    start: str = ""
    games: list[GameInfo] = []


@dataclass(frozen=True)
class Credentials:
    """What it takes to open a link, and how large a frame it carries once open."""

    cookie: str
    max_frame: int = 16 << 20
    dial_tls: ssl.SSLContext | None = None
    accept_tls: ssl.SSLContext | None = None

    def __repr__(self) -> str:
        return "Credentials(...)"


async def dial(target: Address, credentials: Credentials, hello: Hello) -> tuple[Wire, Hello]:
    """Find a node among its ports and shake hands. A target with no name takes any node."""
    hosts = await lookup.addresses(target.host)
    if not hosts:
        raise WireError("its host name is unknown")
    tries = [asyncio.create_task(_knock(target, hosts, port, credentials)) for port in target.ports]
    failure: WireError = _SilenceError()
    chosen = None
    try:
        for attempt in asyncio.as_completed(tries):
            try:
                wire = await attempt
                theirs = await _greet(wire, hello, str(target))
                chosen = wire
                return wire, theirs
            except WireError as error:
                failure = max(failure, error, key=_how_telling)
        raise failure
    finally:
        for task in tries:
            opened = not task.cancel() and not task.cancelled() and not task.exception()
            if opened and task.result() is not chosen:
                task.result().close()


async def accept(wire: Wire, name: str, credentials: Credentials, hello: Hello) -> Hello:
    """Shake hands with whoever connected."""
    opening = await wire.read(STEP)
    if not opening.startswith(MAGIC) or len(opening) < len(MAGIC) + NONCE:
        raise WireError("it is not a node")
    if opening[len(MAGIC) + NONCE :] not in (b"", name.encode()):
        wire.write(NOT_ME)
        raise WireError("it wants another node")
    nonce = secrets.token_bytes(NONCE)
    wire.write(nonce)
    if not hmac.compare_digest(await wire.read(STEP), _proof(credentials, b"dial", opening, nonce)):
        wire.write(WRONG_COOKIE)
        raise WireError("it has another cookie")
    wire.max_frame = credentials.max_frame
    wire.write(_proof(credentials, b"accept", opening, nonce))
    return await _greet(wire, hello, "A node that called")


async def receive(wire: Wire, kind: type[T], timeout: float) -> T:
    """The next frame, checked against a type."""
    try:
        return msgspec.msgpack.decode(await wire.read(timeout), type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise WireError("it sent something unreadable") from None


def _how_telling(failure: WireError) -> tuple[bool, bool]:
    return isinstance(failure, RefusedError), not isinstance(failure, _SilenceError)


async def _connect(
    target: Address, hosts: list[str], port: int, tls: ssl.SSLContext | None
) -> Wire:
    loop = asyncio.get_running_loop()
    for host in hosts:
        try:
            async with asyncio.timeout(STEP):
                return (await loop.create_connection(Wire, host, port, ssl=tls))[1]
        except ssl.SSLCertVerificationError as error:
            raise RefusedError(
                f"{_who(target)} has a certificate that is not trusted: {error.verify_message}."
            ) from None
        except (ssl.SSLError, ConnectionResetError):
            raise HungUpError from None
        except OSError:
            continue
    raise _SilenceError


async def _knock(target: Address, hosts: list[str], port: int, credentials: Credentials) -> Wire:
    wire = await _connect(target, hosts, port, credentials.dial_tls)
    try:
        await _prove(wire, target, credentials)
    except BaseException:
        wire.abort()
        raise
    return wire


async def _prove(wire: Wire, target: Address, credentials: Credentials) -> None:
    opening = MAGIC + secrets.token_bytes(NONCE) + target.name.encode()
    wire.write(opening)
    try:
        nonce = await wire.read(STEP)
    except WireError:
        if wire.closed:
            raise HungUpError from None
        raise
    if len(nonce) != NONCE:
        raise WireError("another node or program answers there")
    wire.write(_proof(credentials, b"dial", opening, nonce))
    # Its Hello may follow its proof in the same packet. Frames stay undecoded until then.
    wire.max_frame = credentials.max_frame
    proof = await wire.read(STEP)
    if not hmac.compare_digest(proof, _proof(credentials, b"accept", opening, nonce)):
        raise WrongCookieError(_who(target))


def _who(target: Address) -> str:
    return str(target) if target.name else f"The node on {target.host}"


async def _greet(wire: Wire, hello: Hello, who: str) -> Hello:
    wire.write(msgspec.msgpack.encode(hello))
    theirs = await receive(wire, Hello, STEP)
    if theirs.version != hello.version:
        raise RefusedError(
            f"{who} speaks link version {theirs.version}, and this release {hello.version}."
        )
    return theirs


def _proof(credentials: Credentials, role: bytes, opening: bytes, nonce: bytes) -> bytes:
    return hmac.digest(credentials.cookie.encode(), role + nonce + opening, "sha256")
