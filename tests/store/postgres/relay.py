"""A TCP proxy to a test's database that can lose the server's answers."""

import asyncio
from contextlib import suppress


class Relay:
    """Passes bytes on. While `deaf`, the server's next answer is lost with its connection."""

    def __init__(self, server_port):
        self.deaf = False
        self._server_port = server_port

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()

    async def _serve(self, from_node, to_node):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._pass(from_node, to_server, answers=False),
                self._pass(from_server, to_node, answers=True),
            )

    async def _pass(self, reader, writer, answers):
        try:
            with suppress(ConnectionError):
                while (data := await reader.read(65536)) and not (answers and self.deaf):
                    writer.write(data)
        finally:
            writer.close()
