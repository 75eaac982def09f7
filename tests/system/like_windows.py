"""The `tictac` command, with some of the ways in which Python differs on Windows.

There is no uvloop, the loop can't watch a socket, and protocols are given bytearrays. Calls that
Windows lacks are found by `mypy --platform win32`. This is no substitute for a run on Windows.
"""

import asyncio
import socket
import sys

from tictac.cli import main


def add_reader(*_):
    raise NotImplementedError


def recv(sock, size, *flags, real=socket.socket.recv):
    data = real(sock, size, *flags)
    return data if flags else bytearray(data)


if __name__ == "__main__":
    sys.modules["uvloop"] = None
    asyncio.SelectorEventLoop.add_reader = add_reader
    socket.socket.recv = recv
    main()
