"""Wires with no socket under them."""

import pytest

from tictac.actors.runtime import Runtime
from tictac.cluster.frames import FrameStream
from tictac.cluster.handshake import NodeHello
from tictac.cluster.link import NodeLink, decode


def framed(*frames):
    return b"".join(len(frame).to_bytes(4, "big") + frame for frame in frames)


class Transport:
    """Keeps what is written, as if the other end never read."""

    def __init__(self):
        self.writes = []
        self.ended = False

    def write(self, data):
        self.writes.append(data)

    def get_write_buffer_size(self):
        return sum(map(len, self.writes))

    def is_closing(self):
        return self.ended

    def abort(self):
        self.ended = True

    close = abort


def open_stream():
    stream = FrameStream()
    stream.connection_made(Transport())
    return stream


def open_link(route=pytest.fail):
    link = NodeLink(Runtime(), open_stream(), NodeHello(address="b@h"), route)
    link.stream.hand_to(link.receive, lambda: None)
    return link


def sent_on(link):
    return [it for written in link.stream.transport.writes for it in decode(written[4:])]
