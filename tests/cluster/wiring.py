"""Wires with no socket under them."""

from tictac.cluster.wire import Wire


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


def open_wire():
    wire = Wire()
    wire.connection_made(Transport())
    return wire
