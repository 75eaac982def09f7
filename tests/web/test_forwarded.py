"""Who the client is, behind HTTP proxies."""

from ipaddress import ip_address, ip_network
from unittest.mock import Mock

import pytest
from multidict import CIMultiDict

from tictac.config.settings import Limits
from tictac.transport.limiter import ConnectionLimiter
from tictac.web.forwarded import client_of

LIMITER = ConnectionLimiter(Limits(), [ip_network("10.0.0.0/24"), ip_network("fd00::/64")])


def client(caller, *headers):
    request = Mock(headers=CIMultiDict(("X-Forwarded-For", value) for value in headers))
    request.transport.get_protocol().client = ip_address(caller)
    return str(client_of(request, LIMITER))


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([], "10.0.0.1"),
        ([""], "10.0.0.1"),
        (["192.0.2.1:4711"], "192.0.2.1"),
        (["2001:db8::1"], "2001:db8::1"),
        (["[2001:db8::1]"], "2001:db8::1"),
        (["[2001:db8::1]:4711"], "2001:db8::1"),
        (["2001:db8:1:2:3:4:5:6:54711"], "2001:db8:1:2:3:4:5:6"),
        (["[::ffff:192.0.2.1]:4711"], "192.0.2.1"),
        (["192.0.2.1, 10.0.0.2"], "192.0.2.1"),
        (["192.0.2.9, 192.0.2.1,10.0.0.3:80 , [fd00::2]:80"], "192.0.2.1"),
        (["192.0.2.9", "192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        (["192.0.2.1,, 10.0.0.2,"], "192.0.2.1"),
        (["10.0.0.2, 192.0.2.1"], "192.0.2.1"),
        (["10.0.0.3, 10.0.0.2"], "10.0.0.3"),
        (["unknown, 192.0.2.1"], "192.0.2.1"),
        (["192.0.2.9, unknown"], "10.0.0.1"),
        (["192.0.2.9, unix:, 10.0.0.2"], "10.0.0.2"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_no_trusted_proxy(headers, expected):
    assert client("10.0.0.1", *headers) == expected


def test_a_caller_that_is_no_trusted_proxy_is_not_believed():
    assert client("192.0.2.1", "192.0.2.9, 10.0.0.2") == "192.0.2.1"
