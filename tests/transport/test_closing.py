import asyncio
import select
import socket
import struct

import pytest

from tictac.transport.closing import end_output


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
@pytest.mark.parametrize("noticed", [False, True])
def test_output_can_be_ended_after_the_client_has_reset_the_connection(loop, noticed):
    async def serve(client, accepted):
        lost = asyncio.Event()

        class Watcher(asyncio.Protocol):
            def connection_lost(self, _):
                lost.set()

        transport, _ = await asyncio.get_running_loop().connect_accepted_socket(Watcher, accepted)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()
        assert select.select([transport.get_extra_info("socket")], [], [], 20)[0]
        if noticed:
            await lost.wait()
        end_output(transport)
        await lost.wait()
        return transport.is_closing()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = socket.create_connection(listener.getsockname())
        assert pytest.importorskip(loop).run(serve(client, listener.accept()[0]))
