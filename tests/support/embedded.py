"""A node in a thread of the test's own process, for games and stores that are not installed."""

import asyncio
import threading

from tests.support.nodes import free_port
from tests.support.players import PATIENCE, Player
from tictac.accounts.hashing import PasswordHashing
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.games.tictactoe import TicTacToe
from tictac.node.node import Node
from tictac.store.memory import MemoryStore
from tictac.store.records.sqlite import MemoryRecords
from tictac.system.environment import REAL


class EmbeddedNode:
    """Runs on asyncio's own loop, where node processes run on uvloop."""

    def __init__(
        self, *games, store=None, name="a", records=None, hashing=None, environment=REAL, **settings
    ):
        address = NodeAddress(name, "127.0.0.1", free_port())
        settings = Settings(**{"cookie": "embedded", "address": address, "port": 0, **settings})
        by_name = {game.name: game for game in (TicTacToe(), *games)}
        parts = {"records": records or MemoryRecords(), "hashing": hashing or PasswordHashing()}
        self.node = Node(settings, by_name, store or MemoryStore(), environment, **parts)
        self._players = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self.run(self.node.__aenter__())
        except BaseException:
            self._end_loop()
            raise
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
            self._end_loop()

    def _end_loop(self):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(PATIENCE)
        self._loop.close()
