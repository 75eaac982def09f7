"""HAProxy's PROXY protocol, versions 1 and 2, with which a proxy passes on a client's address."""

import asyncio
import socket

from tictac.system.network import IpAddress, Network, unmap_ipv4

V1 = b"PROXY "
V2 = b"\r\n\r\n\x00\r\nQUIT\n"
MAX_V1 = 107
"""The longest version 1 header, in bytes."""
MAX_HEADER = 4096
POLL = 0.02
"""Seconds between looks at a header that has arrived only in part."""


def parse(data: bytes) -> tuple[int, IpAddress | None] | None:
    """The header's length and the client that it names, or None until more has come.

    The length is 0 if there is no header. A malformed one raises ValueError.
    """
    if data.startswith(V1):
        line, ended, _ = data[:MAX_V1].partition(b"\r\n")
        if not ended and len(data) < MAX_V1:
            return None
        words = line.decode("ascii").split(" ")
        if not ended or (words[1] != "UNKNOWN" and len(words) != 6):
            raise ValueError("malformed PROXY header")
        return len(line) + 2, None if words[1] == "UNKNOWN" else unmap_ipv4(words[2])
    if data.startswith(V2):
        return _parse_v2(data) if len(data) >= 16 else None
    # A version 2 header starts with blank lines. A person may type one or two and then wait, so
    # four bytes or fewer don't count as the start of a header.
    return None if V1.startswith(data) or (len(data) > 4 and V2.startswith(data)) else (0, None)


def _parse_v2(data: bytes) -> tuple[int, IpAddress | None] | None:
    length = 16 + int.from_bytes(data[14:16])
    size = {1: 4, 2: 16}.get(data[13] >> 4, 0)
    if data[12] not in (0x20, 0x21) or not 16 + 2 * size <= length <= MAX_HEADER:
        raise ValueError("malformed PROXY header")
    if len(data) < length:
        return None
    return length, unmap_ipv4(data[16 : 16 + size]) if data[12] == 0x21 and size else None


async def read_header(network: Network, client: socket.socket) -> IpAddress | None:
    """Consume the header, if there is one, and no byte more: TLS may follow in the same packet."""
    while (found := parse(await peek(network, client, MAX_HEADER))) is None:
        await asyncio.sleep(POLL)  # The socket stays readable, so there is no event to wait for.
    if found[0]:
        client.recv(found[0])
    return found[1]


async def peek(network: Network, client: socket.socket, size: int) -> bytes:
    """The first bytes that are waiting, once there are any. They stay unread."""
    await network.readable(client)
    if data := client.recv(size, socket.MSG_PEEK):
        return data
    raise ConnectionResetError
