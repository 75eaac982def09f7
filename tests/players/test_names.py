"""Claims on a network whose messages are delivered by hand, in any order that TCP allows."""

import asyncio
import itertools
import random
from collections import deque
from types import SimpleNamespace

import pytest

from tictac.cluster.messages import (
    Caller,
    NameClaim,
    NameHolder,
    NameHolders,
    QueryReply,
    QueryRequest,
)
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.matches.audience import SeatIndex
from tictac.players.names import NameRegistry
from tictac.sessions.registry import CloseConnection, SessionRegistry
from tictac.system.environment import TimeSource


class Network:
    """Three nodes, whose clocks are hours apart."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.routers = {name: MessageRouter(name) for name in "abc"}
        self.sessions = {
            name: SessionRegistry(it, self.random) for name, it in self.routers.items()
        }
        self._ticks = itertools.count(10**18, 1000)
        self.names = {name: self._registry(name) for name in "abc"}
        for names in self.names.values():
            names.queries.responders = {NameClaim: names.status_of}
            names.router.routes = {
                QueryRequest: names.queries.respond,
                QueryReply: names.queries.collect,
                NameHolders: names.reconcile,
            }
        self._queues = {}

    def _registry(self, node):
        router, skew = self.routers[node], self.random.randrange(10**13)
        time = TimeSource(wall_ns=lambda: next(self._ticks) + skew)
        queries = ClusterQueries(router, "abc", self.random)
        return NameRegistry(router, queries, self.sessions[node], SeatIndex(), time)

    def link(self, one, other):
        for sender, receiver in [(one, other), (other, one)]:
            queue = self._queues[sender, receiver] = deque()
            self.routers[sender].links[receiver] = SimpleNamespace(send=queue.append)
            self.names[sender].introduce(receiver)

    def log_in(self, node, player, resuming):
        """Gives a task, which gives what the connection has been told, or None if refused."""
        told = []
        conn = next(self.sessions[node].numbers)
        self.sessions[node].enter(conn, SimpleNamespace(cast=told.append))

        async def log_in():
            caller = Caller(node, conn, "text", player, "ana")
            return told if await self.names[node].log_in(caller, resuming) else None

        return asyncio.create_task(log_in())

    async def deliver(self, most=1000):
        for _ in range(most):
            await asyncio.sleep(0)
            if waiting := [pair for pair, queue in self._queues.items() if queue]:
                pair = self.random.choice(waiting)
                self.routers[pair[1]].route(self._queues[pair].popleft())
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
def networks():
    return (Network(seed) for seed in range(150))


async def test_of_rivals_who_reach_each_other_exactly_one_logs_in(networks):
    for network in networks:
        told = await network.race(["p1", "p2", "p3", "p4"])
        assert (told.count([]), told.count(None)) == (1, 3)


@pytest.mark.parametrize("late", [["ac"], ["ac", "bc"]])
async def test_one_rival_is_left_when_nodes_meet_while_they_are_claiming(networks, late):
    for network in networks:
        told = await network.race(["p1", "p2", "p3"], late)
        assert told.count([]) == 1
        assert {notice for notices in told for notice in notices or ()} <= {
            CloseConnection("name_taken")
        }


@pytest.mark.parametrize("late", [[], ["ac"], ["ac", "bc"]])
async def test_one_connection_is_left_when_a_player_resumes_everywhere_at_once(networks, late):
    for network in networks:
        told = await network.race(["p1", "p1", "p1"], late)
        assert told.count([]) == 1
        assert {notice.reason for notices in told for notice in notices} == {"replaced"}
        assert late or not any(notice.doubtful for notices in told for notice in notices)


async def test_logins_on_nodes_that_were_apart_replace_each_other_with_a_doubt():
    network = Network(0)
    told = [await network.log_in(node, "ana-id", resuming=True) for node in "ab"]
    network.link("a", "b")
    await network.deliver()
    assert sorted(told, key=len) == [[], [CloseConnection("replaced", doubtful=True)]]


@pytest.mark.parametrize(("connected", "reason"), [(True, "replaced"), (False, "")])
async def test_a_seat_with_a_later_stamp_replaces_a_login_only_if_it_is_in_use(connected, reason):
    network = Network(0)
    told = await network.log_in("a", "ana-id", resuming=True)
    seat = NameHolder("ana", "ana-id", 2 * 10**18, "match", connected)
    network.names["a"].reconcile(NameHolders("b", [seat]))
    assert told == [CloseConnection(reason, doubtful=connected)]
