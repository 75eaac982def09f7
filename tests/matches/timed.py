"""One match on virtual time, which a test drives with typed lines, across crashes of its node."""

import asyncio
import itertools
import json

from msgspec.structs import replace

from tests.matches.alone import ANA, BOB, LoneMatches, stranger
from tests.matches.games import Nim, Sealed, Tally
from tictac.commands.table import VERBS
from tictac.protocol.commands import New
from tictac.protocol.names import fold
from tictac.protocol.parser import Parser

PEOPLE = {"ana": ANA, "bob": BOB, "cy": replace(stranger(1), name="cy")}
MOMENT = 0.001


class TimedMatch:
    """Replies are JSON states, or error codes. `await match.say("ana", "PLA 5")` names no ids."""

    def __init__(self, *games):
        self._games = (Nim(), Sealed(), Tally(), *games)
        self._runs = (letter * 8 for letter in itertools.cycle("bcdfg"))
        self.node = LoneMatches(*self._games, run=next(self._runs))
        self.heard = {}

    async def new(self, line, *joiners):
        command = self._parse(f"NEW 1 {line}")
        assert isinstance(command, New)
        self.node.registry.creator.create(self.node.numbered(_caller("ana"), command), command)
        reply = await self._reply("ana")
        self.id = self.node.id
        for name in joiners:
            reply = await self.say(name, "ACC")
        return reply

    async def say(self, name, line):
        verb, _, rest = line.partition(" ")
        call = self.node.numbered(_caller(name), self._parse(f"{verb} 1 {self.id} {rest}"))
        if not self.node.registry.deliver(self.id, call):
            self.node.registry.closed.answer(await self.node.store.read(self.id), call)
        return await self._reply(name)

    async def play(self, *moves):
        """ana and bob make these moves, whoever's turn it is."""
        for move in moves:
            state = self.node.state
            reply = await self.say(state.player(state.turn[0]).name, f"PLA {move}")
            assert isinstance(reply, dict), reply
        return reply

    async def look(self):
        return await self.say("ana", "OBS")

    async def wait(self, seconds):
        self._note(await self.node.after(seconds))

    async def restart(self, down_for):
        self.node.crash()
        await asyncio.sleep(down_for)
        store = self.node.store
        await store.open()
        self.node = LoneMatches(*self._games, store=store, run=next(self._runs))
        self.node.id = self.id
        await self.node.registry.context.uptime.refresh()
        self.node.registry.recovery.add(await store.claim([], 1))
        await self.wait(0.1)

    def events(self, name):
        """The names of the events that somebody has had since the last look."""
        found = self.heard.pop(PEOPLE[name].conn, []) + self.heard.pop(fold(name), [])
        return [json.loads(it)["event"] if it[:1] == "{" else it for it in found]

    def _parse(self, line):
        return Parser(VERBS, {}, 16).parse(line.encode(), True, "")[1]

    async def _reply(self, name):
        sent = await self.node.after(MOMENT)
        own = sent[PEOPLE[name].conn]
        reply = next(it for it in own if not it.startswith('{"event"'))
        own.remove(reply)
        self._note(sent)
        return json.loads(reply) if reply[:1] == "{" else reply

    def _note(self, sent):
        for key, lines in sent.items():
            self.heard.setdefault(key, []).extend(lines)


def banks(state):
    return {state["players"][player]: it["left"] for player, it in state["banks"].items()}


def result(state):
    return state["reason"], [state["players"][it] for it in state["winners"]]


def _caller(name):
    return replace(PEOPLE[name], mode="json")
