import asyncio
from random import Random
from types import SimpleNamespace

import pytest

from tests.actors.recording import until
from tests.cluster.streams import open_link, sent_on
from tictac.cluster.messages import Locate, Located, NodeReport, QueryReply, QueryRequest
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter

YES, NO = Located(True), Located(False)


@pytest.fixture
async def a(monkeypatch):
    """A node whose links to b and c lead nowhere."""
    router, link = MessageRouter("a"), open_link()
    router.links = dict.fromkeys("bc", link)
    queries = ClusterQueries(router, "bc", Random(0))
    queries.responders = {Locate: lambda _: NO}
    router.routes = {QueryRequest: queries.respond, QueryReply: queries.collect}

    async def ask(seconds=1000, **options):
        monkeypatch.setattr("tictac.cluster.queries.PATIENCE", seconds)
        poll = asyncio.create_task(queries.ask_all(Locate("m"), Located, **options))
        await until(lambda: sent_on(link))
        return poll

    def hear(node, finding):
        router.route(QueryReply(node, sent_on(link)[-1].ticket, finding))

    return SimpleNamespace(queries=queries, ask=ask, hear=hear)


async def test_each_node_counts_once_and_only_with_a_finding_of_the_right_kind(a):
    poll = await a.ask()
    for node, finding in [("b", YES), ("b", NO), ("stranger", YES), ("c", NodeReport("c"))]:
        a.hear(node, finding)
    assert await poll == {"a": NO, "b": YES}


async def test_a_node_that_goes_down_is_not_waited_for(a):
    poll = await a.ask()
    a.hear("b", NO)
    a.queries.give_up_on("c")
    assert await poll == {"a": NO, "b": NO}


async def test_one_finding_can_be_enough(a):
    poll = await a.ask(enough=lambda found: found.here)
    a.hear("c", YES)
    assert await poll == {"a": NO, "c": YES}


async def test_seconds_ends_and_a_late_reply_is_dropped(a):
    found = await (await a.ask(seconds=0.001))
    a.hear("b", YES)
    assert found == {"a": NO}


async def test_slow_work_that_fails_is_a_reply_with_no_finding(a, caplog):
    async def fail(_):
        raise RuntimeError("a bug")

    a.queries.responders = {Locate: fail}
    poll = await a.ask()
    a.hear("b", NO)
    a.hear("c", NO)
    assert await poll == {"b": NO, "c": NO}
    assert "a bug" in caplog.text
