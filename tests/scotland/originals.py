"""A stand-in for the original client."""

import socket

from tests.support.players import PATIENCE


class Original:
    """Reads and writes lines as the original client does."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self._file = self.socket.makefile("rb")

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\n" for line in lines).encode())

    def read(self):
        """The next line, with its ending; empty once the server has closed."""
        return self._file.readline().decode()

    def rest(self):
        return self._file.read().decode()

    def close(self):
        self._file.close()
        self.socket.close()
