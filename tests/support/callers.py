"""Clients that come through a proxy, over TLS or by HTTP."""

import http.client


def header(address):
    """What a proxy says first, in version 1 of its protocol."""
    family, server = ("TCP6", "::1") if ":" in address else ("TCP4", "127.0.0.1")
    return f"PROXY {family} {address} {server} 40000 8000\r\n".encode()


def proxied(node, address):
    """A connection to a node that believes proxies on loopback."""
    player = node.connect()
    player.send(header(address))
    return player


def secure(player, context):
    """Go on in TLS."""
    player._file.close()
    player.socket = context.wrap_socket(player.socket, server_hostname="localhost")
    player._file = player.socket.makefile("rb")
    return player


def welcome(player):
    """Whether a new connection is served. If not, it must have been told why."""
    player.send("PNG 1")
    line = player.read()
    assert line.text in ("OK 1", "UPD u1 - event=closing reason=limit")
    return line.kind == "OK"


def get(player, path):
    """The status and body of an HTTP request on a new connection."""
    player.send(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    with http.client.HTTPResponse(player.socket) as response:
        response.begin()
        return response.status, response.read().decode()
