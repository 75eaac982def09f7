import asyncio
from types import SimpleNamespace

import pytest

from tictac.cluster.asking import Asking
from tictac.cluster.post import Post
from tictac.messages import Locate, Located, Reply, Report

YES, NO = Located(True), Located(False)


@pytest.fixture
def a():
    """A node whose links to b and c lead nowhere."""
    post, sent = Post("a"), []
    post.links = dict.fromkeys("bc", SimpleNamespace(send=sent.append))
    asking = Asking(post)
    asking.on(Locate, lambda _: NO)

    async def ask(patience=1000, **options):
        poll = asyncio.create_task(asking.everybody(Locate("m"), Located, patience, **options))
        await asyncio.sleep(0)
        return poll

    def hear(node, finding):
        post.route(Reply(node, sent[-1].ticket, finding))

    return SimpleNamespace(asking=asking, ask=ask, hear=hear)


async def test_each_node_counts_once_and_only_with_a_finding_of_the_right_kind(a):
    poll = await a.ask()
    for node, finding in [("b", YES), ("b", NO), ("stranger", YES), ("c", Report("c"))]:
        a.hear(node, finding)
    assert await poll == {"a": NO, "b": YES}


async def test_a_node_that_goes_down_is_not_waited_for(a):
    poll = await a.ask()
    a.hear("b", NO)
    a.asking.give_up_on("c")
    assert await poll == {"a": NO, "b": NO}


async def test_one_finding_can_be_enough(a):
    poll = await a.ask(enough=lambda found: found.here)
    a.hear("c", YES)
    assert await poll == {"a": NO, "c": YES}


async def test_patience_ends_and_a_late_reply_is_dropped(a):
    found = await (await a.ask(patience=0.001))
    a.hear("b", YES)
    assert found == {"a": NO}


async def test_slow_work_that_fails_is_a_reply_with_no_finding(a, caplog):
    async def fail(_):
        raise RuntimeError("a bug")

    a.asking.on(Locate, fail)
    poll = await a.ask()
    a.hear("b", NO)
    a.hear("c", NO)
    assert await poll == {"b": NO, "c": NO}
    assert "a bug" in caplog.text
