"""A node in a thread of the test's own process, for games and stores that are not installed."""

import asyncio
import threading

from tests.support.nodes import free_port
from tests.support.players import PATIENCE, Player
from tictac.cluster.address import Address
from tictac.games.tictactoe import TicTacToe
from tictac.node import Node
from tictac.settings import Settings
from tictac.store.memory import MemoryStore


class EmbeddedNode:
    """Runs on asyncio's own loop, where node processes run on uvloop."""

    def __init__(self, *games, store=None, name="a", **settings):
        address = Address(name, "127.0.0.1", free_port())
        settings = Settings(**{"cookie": "embedded", "address": address, "port": 0, **settings})
        by_name = {game.name: game for game in (TicTacToe(), *games)}
        self.node = Node(settings, by_name, store or MemoryStore())
        self._players = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.run(self.node.__aenter__())
        self.port = self.node.port

    def run(self, coroutine):
        """Run a coroutine on the node's loop, and return its result."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    def call(self, function, *arguments):
        """Call a function on the node's loop, and return its result."""

        async def call():
            return function(*arguments)

        return self.run(call())

    def connect(self):
        self._players.append(Player(self.port))
        return self._players[-1]

    def player(self, name, token=None):
        return self.connect().log_in(name, token)

    def close(self):
        if self._loop.is_closed():
            return
        for player in self._players:
            player.close()
        try:
            self.run(self.node.__aexit__())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join(PATIENCE)
            self._loop.close()
