"""A TCP proxy between one node and the database, with which the node can be cut off."""

import socket
import threading
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit


class DatabaseProxy:
    """Forwards connections to the database at `url`. A node connects to `self.url` instead.

    While forwarding is stopped, no connection is closed or reset, and data is held until it
    resumes. That is how an unplugged network cable behaves.
    """

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._database_address = parts.hostname, parts.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._forwarding = threading.Event()
        self._forwarding.set()
        self.url = url.replace(f":{parts.port}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.plug()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def pull(self) -> None:
        """Stop forwarding."""
        self._forwarding.clear()

    def plug(self) -> None:
        """Resume forwarding."""
        self._forwarding.set()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with client, suppress(OSError), socket.create_connection(self._database_address) as server:
            back = threading.Thread(target=self._forward, args=[server, client], daemon=True)
            back.start()
            self._forward(client, server)
            back.join()

    def _forward(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                self._forwarding.wait()
                sink.sendall(data)
        self._forwarding.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)
