"""HTTP and the line protocol on one port."""

import ssl

import pytest

from tests.support.callers import secure
from tictac.commands.table import VERBS
from tictac.protocol.verbs import by_word
from tictac.transport.opening import is_http, may_become_http
from tictac.transport.rejection import over_limit

REQUESTS = {
    "GET http://localhost/healthz": "200",
    "GET HTTPS://localhost:8000/healthz?x=1": "200",
    "HEAD http://localhost/": "200",
    "GET http://localhost": "200",
    "\r\nGET /healthz": "200",
    "OPTIONS *": "404",
    "TRACE /": "405",
    "PROPFIND /": "405",
    "CONNECT localhost:443": "405",
}


def test_every_form_of_request_gets_an_http_response(embed):
    node = embed()
    for start, status in REQUESTS.items():
        response = node.connect()
        response.send(f"{start} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert response.read().words[:2] == ["HTTP/1.1", status], start


@pytest.mark.parametrize("start", [*REQUESTS, "PRI *"])
def test_a_request_is_recognised_however_it_is_split_and_when_it_is_refused(start):
    line = f"{start} HTTP/1.1\r\n".encode()
    assert all(is_http(line[:end]) or may_become_http(line[:end]) for end in range(len(line)))
    assert over_limit(line).startswith(b"HTTP/1.1 503")


@pytest.mark.parametrize(
    "data",
    [
        *(f"{verb} / HTTP/1.1\r\n" for verb in by_word(VERBS)),
        *("CON 0 ana", "CONNECT ana\r\n", "HELP\n", "HELP /\r", "GET help\n", "\n" * 5),
        *("X" * 21, "HELP " + "x" * 600),
    ],
    ids=lambda data: ascii(data[:12]),
)
def test_what_a_player_types_is_not_held_back(data):
    assert not is_http(data.encode()) and not may_become_http(data.encode())


def test_a_websocket_may_be_asked_for_in_absolute_form(embed):
    (browser := embed().connect()).send(
        "GET http://localhost:81/ws HTTP/1.1\r\nHost: localhost:81\r\n"
        "Origin: http://localhost:81\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
    )
    assert browser.read().words[1] == "101"


def test_tls_on_a_plain_port_fails_at_once(embed):
    with pytest.raises(ssl.SSLError):
        secure(embed().connect(), ssl.create_default_context())
