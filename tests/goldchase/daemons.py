"""A stand-in for the original client daemon. It shares no code with the gateway."""

import socket
import struct

from tests.support.players import PATIENCE


def changes(*cells):
    """A Map frame, from pairs of offset and value."""
    return struct.pack("<Bh", 0, len(cells)) + b"".join(struct.pack("<hB", *it) for it in cells)


def message(bit, text):
    return struct.pack("<Bh", 0x40 | bit, len(text)) + text


class Daemon:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._file = self.socket.makefile("rb")

    def initialize(self):
        self.rows, self.cols = struct.unpack("<ii", self._file.read(8))
        self.cells = bytearray(self._file.read(self.rows * self.cols))
        self.mask = self._file.read(1)[0]
        return self

    def send(self, data):
        self.socket.sendall(data)

    def change(self, *cells):
        for cell, value in cells:
            self.cells[cell] = value
        self.send(changes(*cells))

    def where(self, bit):
        (cell,) = (cell for cell, value in enumerate(self.cells) if value & bit)
        return cell

    def join(self, bit, cell):
        self.change((cell, self.cells[cell] | bit))
        self.announce(self.mask | bit)

    def announce(self, mask):
        self.mask = mask
        self.send(bytes([mask]))

    def jump(self, bit, to):
        """Move as the original does, taking any gold on the cell."""
        start = self.where(bit)
        self.change((start, self.cells[start] & ~bit), (to, self.cells[to] & 0x3F | bit))

    def frame(self):
        """The next frame's bytes, applied to the copy of the map; empty once closed."""
        tag = self._file.read(1)
        if not tag or tag[0] & 0x80:
            self.mask = tag[0] if tag else self.mask
            return tag
        length = self._file.read(2)
        (count,) = struct.unpack("<h", length)
        body = self._file.read(count if tag[0] else 3 * count)
        if not tag[0]:
            for cell, value in struct.iter_unpack("<hB", body):
                self.cells[cell] = value
        return tag + length + body

    def until(self, condition):
        while not condition():
            assert self.frame(), "the gateway closed the connection"

    def rest(self):
        """Every frame up to the close."""
        return list(iter(self.frame, b""))

    def close(self):
        self._file.close()
        self.socket.close()
