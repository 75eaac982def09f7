"""Waiting for a client's events, and a line to a node that fails to order."""

import asyncio
import contextlib
import math
import socket
from unittest import mock

from tictac.client import Client
from tictac.matchmaking import rated_seeks

PATIENCE = 30


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


async def events_until(client, kind):
    """The client's events, up to and including the first of a kind."""
    heard = []
    async with asyncio.timeout(PATIENCE):
        async for event in client:
            heard.append(event)
            if isinstance(event, kind):
                return heard
    raise AssertionError(f"no {kind.__name__} among {heard}")


async def next_event(client, kind):
    return (await events_until(client, kind))[-1]


@contextlib.contextmanager
def unpaired():
    """Inside, rated quick match on an embedded node pairs nobody."""
    with mock.patch.multiple(rated_seeks, ANYBODY_AFTER=math.inf, GAP_A_SECOND=0, FIRST_GAP=-1):
        yield


class Clients(contextlib.AsyncExitStack):
    """Connects clients, and closes them all in the end."""

    async def __call__(self, name, *nodes, **options):
        addresses = [f"127.0.0.1:{node.port}" for node in nodes] or ["unused.invalid"]
        client = await Client.connect(name, addresses, **options)
        self.push_async_callback(client.close)
        return client


class FaultyLine:
    """An opener. `faults[VERB]` befalls the next such command, and `sent` has every verb."""

    def __init__(self, node):
        self.faults, self.sent, self.down = {}, [], False
        self._port = node.port
        self._relays, self._writers = [], []

    async def __call__(self):
        if self.down:
            raise ConnectionRefusedError
        ours, theirs = socket.socketpair()
        near = await asyncio.open_connection(sock=ours)
        far = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [near[1], far[1]]
        doomed = {}
        self._relays += [
            asyncio.create_task(self._commands(*near, far[1], doomed)),
            asyncio.create_task(self._replies(far[0], near[1], doomed)),
        ]
        return await asyncio.open_connection(sock=theirs)

    def cut(self):
        for relay in self._relays:
            relay.cancel()
        for writer in self._writers:
            writer.close()

    async def _commands(self, reader, back, writer, doomed):
        with contextlib.suppress(ConnectionError):
            async for line in reader:
                verb, cmdid = line.decode().split()[:2]
                self.sent.append(verb)
                fault = self.faults.pop(verb, None)
                if fault == "cut before":
                    return self.cut()
                if fault in ("unavailable", "unknown_outcome before"):
                    back.write(f"ERROR {cmdid} {fault.split()[0]} Not now.\r\n".encode())
                    continue
                doomed[cmdid] = fault
                writer.write(line)
        return writer.close()

    async def _replies(self, reader, writer, doomed):
        with contextlib.suppress(ConnectionError):
            async for line in reader:
                kind, cmdid = line.decode().split()[:2]
                fault = doomed.pop(cmdid, None) if kind != "UPD" else None
                if fault == "cut after":
                    return self.cut()
                if fault == "unknown_outcome after":
                    line = f"ERROR {cmdid} unknown_outcome Who knows.\r\n".encode()
                writer.write(line)
        return writer.close()
