"""Claims on a network whose messages are delivered by hand, in any order that TCP allows."""

import asyncio
import itertools
import random
from collections import deque
from types import SimpleNamespace

import pytest

from tictac.cluster import names as module
from tictac.cluster.asking import Asking
from tictac.cluster.names import Names
from tictac.cluster.post import Post
from tictac.connections.roster import Evict, Roster
from tictac.matches.audience import SeatIndex
from tictac.messages import Caller


class Network:
    """Three nodes, whose clocks are hours apart."""

    def __init__(self, seed, monkeypatch):
        self.random = random.Random(seed)
        self.posts = {name: Post(name) for name in "abc"}
        self.rosters = {name: Roster(post) for name, post in self.posts.items()}
        self.names = {
            name: Names(post, Asking(post), self.rosters[name], SeatIndex())
            for name, post in self.posts.items()
        }
        self._queues = {}
        ticks = itertools.count(10**18, 1000)
        skews = {name: self.random.randrange(10**13) for name in "abc"}

        def time_ns():
            return next(ticks) + skews[asyncio.current_task().get_name()]

        monkeypatch.setattr(module, "time", SimpleNamespace(time_ns=time_ns))

    def link(self, one, other):
        for sender, receiver in [(one, other), (other, one)]:
            queue = self._queues[sender, receiver] = deque()
            self.posts[sender].links[receiver] = SimpleNamespace(send=queue.append)
            self.names[sender].introduce(receiver)

    def log_in(self, node, player, resuming):
        """Gives a task, which gives what the connection has been told, or None if refused."""
        told = []
        conn = self.rosters[node].enter(SimpleNamespace(cast=told.append))

        async def log_in():
            caller = Caller(node, conn, "text", player, "ana")
            return told if await self.names[node].log_in(caller, resuming) else None

        return asyncio.create_task(log_in(), name=node)

    async def deliver(self, most=1000):
        for _ in range(most):
            await asyncio.sleep(0)
            if waiting := [pair for pair, queue in self._queues.items() if queue]:
                pair = self.random.choice(waiting)
                self.posts[pair[1]].route(self._queues[pair].popleft())
            elif most > 10 and len(asyncio.all_tasks()) == 1:
                return

    async def race(self, players, late=()):
        """What each connection is told, when the links in `late` come up during the race."""
        for pair in {"ab", "ac", "bc"} - set(late):
            self.link(*pair)
        logins = []
        steps = [*late, *zip(itertools.cycle("abc"), players)]
        for step in self.random.sample(steps, len(steps)):
            if step in late:
                self.link(*step)
            else:
                logins.append(self.log_in(*step, resuming=len(set(players)) == 1))
            await self.deliver(self.random.randrange(4))
        await self.deliver()
        return [login.result() for login in logins]


@pytest.fixture
def networks(monkeypatch):
    return (Network(seed, monkeypatch) for seed in range(150))


async def test_of_rivals_who_reach_each_other_exactly_one_logs_in(networks):
    for network in networks:
        told = await network.race(["p1", "p2", "p3", "p4"])
        assert (told.count([]), told.count(None)) == (1, 3)


@pytest.mark.parametrize("late", [["ac"], ["ac", "bc"]])
async def test_one_rival_is_left_when_nodes_meet_while_they_are_claiming(networks, late):
    for network in networks:
        told = await network.race(["p1", "p2", "p3"], late)
        assert told.count([]) == 1
        assert {notice for notices in told for notice in notices or ()} <= {Evict("name_taken")}


@pytest.mark.parametrize("late", [[], ["ac"], ["ac", "bc"]])
async def test_one_connection_is_left_when_a_player_resumes_everywhere_at_once(networks, late):
    for network in networks:
        told = await network.race(["p1", "p1", "p1"], late)
        assert told.count([]) == 1
        assert {notice for notices in told for notice in notices} == {Evict("replaced")}
