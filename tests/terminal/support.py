"""Somebody who sits at `tictac play`, with a keyboard and a mouse."""

import contextlib
import random

from rich.cells import cell_len
from textual.widgets import Input, OptionList

from tests.client.support import Clients, until
from tests.support.club import PASSWORD
from tests.widgets.support import sees, shown
from tictac.terminal.app import PlayApp

GO_GAME = "E5 F5 E4 F4 E6 F6 E3 F3 E7 F7 E2 F2 E8 F8 E1 F1 E9 F9 C3 B5 pass pass"
"""On nine lines. Black has the left of the board, where White's stone at B5 is dead."""


async def play_moves(match, clients, moves):
    """Let the clients make these moves in turn."""
    for at, move in enumerate(moves.split()):
        await clients[at % len(clients)].play(match, move)


class Person:
    """The person is called ana. `others` are clients that play by the protocol."""

    def __init__(self, pilot, node, connect):
        self.app, self.pilot, self.others = pilot.app, pilot, []
        self._node, self._connect, self._random = node, connect, random.Random(1)

    @property
    def state(self):
        return self.app.screen.state

    async def sees(self, text):
        await sees(self.app, text)

    async def on(self, text, *keys):
        """Wait for a text, and then press keys."""
        await self.sees(text)
        await self.pilot.press(*keys)

    async def fill(self, text, *values):
        """Wait for a form, put values in its first fields, and press its button."""
        await self.sees(text)
        for field, value in zip(self.app.screen.query(Input), values, strict=False):
            field.value = value
        await self.app.screen.run_action("start")

    async def submit(self, text, *values):
        """Fill a form, and wait until it has closed."""
        await self.sees(text)
        form = self.app.screen
        await self.fill(text, *values)
        await until(lambda: self.app.screen is not form)

    async def choose(self, label):
        """Wait for a menu, and pick a line of it."""

        def find():
            for menu in self.app.screen.query(OptionList):
                labels = [str(it.prompt) for it in menu.options]
                if label in labels:
                    return menu, labels.index(label)
            return None

        await self.sees(label)
        menu, menu.highlighted = await until(find)
        menu.action_select()

    async def member(self, name):
        """Another client, which has registered."""
        client = await self._connect(name, self._node)
        await client.account.register(PASSWORD)
        return client

    async def click(self, text, last=False):
        await self.sees(text)
        await self.pilot.pause()
        found = [(y, line) for y, line in enumerate(shown(self.app)) if text in line]
        y, line = found[-last]
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]) + len(text) // 2, y))

    async def point(self, widget, thing):
        """Click on a cell, a place or a link."""
        await self.pilot.pause()
        await self.pilot.click(widget, widget.offset_of(thing))

    async def drag(self, board, start, end):
        await self.pilot.pause()
        await self.pilot.mouse_down(board, board.offset_of(start))
        await self.pilot.mouse_up(board, board.offset_of(end))

    async def invite(self, *names):
        self.others += [await self._connect(name, self._node) for name in names]
        return self.others

    async def joined_by(self, *names):
        await self.sees("Waiting for players")
        for other in await self.invite(*names):
            await other.accept(self.state.match)

    @contextlib.asynccontextmanager
    async def moving(self):
        """Wait until the move that the block makes is on the screen."""
        seq = self.state.seq
        yield
        await until(lambda: self.state.seq > seq)

    async def others_play(self, choose=None, me_too=False):
        """Play by the protocol until only the person is to move, or the match has ended."""
        match, clients = self.state.match, self.others + [self.app.client] * me_too
        for _ in range(500):
            for client in clients:
                await client.ping()
            movers = [it for it in clients if match in it.states and it.states[match].my_turn]
            if not movers:
                break
            actions = movers[0].states[match].actions
            action = choose(actions) if choose else self._random.choice(actions)
            latest = await movers[0].play(match, action, random=self._random)
            await until(lambda seq=latest.seq: self.state.seq >= seq)


@contextlib.asynccontextmanager
async def at_terminal(node, size=(80, 24), toasts=False, name="ana"):
    app = PlayApp([f"127.0.0.1:{node.port}"], name)
    async with Clients() as connect, app.run_test(size=size, notifications=toasts) as pilot:
        yield Person(pilot, node, connect)
        await app.part()
