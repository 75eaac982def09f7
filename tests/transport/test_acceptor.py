import errno
import ipaddress
import itertools
import socket
import time
from unittest.mock import AsyncMock, Mock, call

import pytest

from tests.support.callers import header
from tictac.config.settings import Limits
from tictac.system.network import Network
from tictac.transport import acceptor
from tictac.transport.limiter import ConnectionLimiter


def identify(sock, read_header):
    limiter = ConnectionLimiter(Limits(), [ipaddress.ip_network("127.0.0.0/8")])
    return acceptor.Acceptor(Network(), time.monotonic, limiter, bytes).identify(sock, read_header)


async def test_a_silent_client_among_the_proxies_addresses_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(acceptor, "NEXT_HEADER", 0.01)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as proxy,
        listener.accept()[0] as accepted,
    ):
        proxy.sendall(header("127.0.0.2"))
        assert str(await identify(accepted, read_header=True)) == "127.0.0.2"


async def test_the_idle_time_is_set_under_the_name_that_macos_gives_it(monkeypatch):
    monkeypatch.delattr(socket, "TCP_KEEPIDLE", raising=False)
    monkeypatch.setattr(socket, "TCP_KEEPALIVE", 0x10, raising=False)
    sock = Mock(getpeername=lambda: ("127.0.0.1", 1))
    await identify(sock, read_header=False)
    assert call(socket.IPPROTO_TCP, 0x10, 30) in sock.setsockopt.mock_calls


async def test_a_caller_that_hung_up_on_windows_does_not_hold_up_the_next(caplog):
    hung_up = OSError(errno.ENOTCONN, "Socket is not connected")
    caller, take = Mock(fileno=lambda: 3), Mock()
    listener = Mock(accept=Mock(side_effect=[hung_up, (caller, None), EOFError]))
    port = acceptor.Acceptor(AsyncMock(), time.monotonic, ConnectionLimiter(Limits(), []), bytes)
    with pytest.raises(EOFError):
        await port.accept(listener, take)
    take.assert_called_once_with(caller)
    assert not caplog.records


@pytest.mark.parametrize(
    ("answers", "pauses"), [([False], 0), ([True, True, False], 2), ([True], 10)]
)
async def test_a_caller_waits_while_the_node_is_crowded_but_not_for_ever(
    monkeypatch, answers, pauses
):
    monkeypatch.setattr(acceptor.asyncio, "sleep", sleep := AsyncMock())
    crowded = itertools.chain(answers, itertools.repeat(answers[-1])).__next__
    listener = Mock(accept=Mock(side_effect=[(Mock(fileno=lambda: 3), None), EOFError]))
    limiter, slept = ConnectionLimiter(Limits(), []), []
    port = acceptor.Acceptor(AsyncMock(), time.monotonic, limiter, bytes, crowded)
    with pytest.raises(EOFError):
        await port.accept(listener, lambda _: slept.append(sleep.await_count))
    assert slept == [pauses]


@pytest.mark.parametrize(("turn", "taken"), [(0, 4), (0.0205, 24), (5, 64)])
async def test_a_longer_turn_takes_more_callers(turn, taken):
    network, take = Mock(readable=AsyncMock(side_effect=[None, EOFError])), Mock()
    now, limiter = itertools.count(0, turn).__next__, ConnectionLimiter(Limits(), [])
    listener = Mock(accept=lambda: (Mock(fileno=lambda: 3), None))
    with pytest.raises(EOFError):
        await acceptor.Acceptor(network, now, limiter, bytes).accept(listener, take)
    assert take.call_count == taken
