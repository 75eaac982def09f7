from types import SimpleNamespace

import pytest

from tests.support.players import eventually
from tictac import pbalance
from tictac.actors.runtime import Runtime
from tictac.cluster.placement import Placement
from tictac.cluster.post import Post
from tictac.messages import NodeDown, Report
from tictac.pstat import INTERVAL

BUSY_A, IDLE_B = Report("a", "up", 90), Report("b", "up", 0)


@pytest.fixture
async def choice_after(monkeypatch):
    """Gives a's pbalance a message at a time, and returns where a command would then run."""
    post = Post("a")
    post.links["b"] = None
    node = SimpleNamespace(
        name="a",
        runtime=Runtime(),
        post=post,
        placement=Placement("a"),
        catalogue=SimpleNamespace(by_node={}),
    )
    ref = pbalance.PBalance.start(node)

    async def choice_after(message, at=0.0):
        monkeypatch.setattr(pbalance, "monotonic", lambda: at)
        await ref.ask(message, block=False)
        return node.placement.default

    assert await choice_after(BUSY_A) == "a"
    assert await choice_after(IDLE_B) == "b"
    return choice_after


async def test_a_node_that_has_missed_two_reports_is_passed_over_until_the_next(choice_after):
    assert await choice_after(BUSY_A, at=1.9 * INTERVAL) == "b"
    assert await choice_after(BUSY_A, at=2.9 * INTERVAL) == "a"
    assert await choice_after(IDLE_B, at=3.0 * INTERVAL) == "b"


@pytest.mark.parametrize("news", [NodeDown("b"), Report("b", "draining"), Report("b", "up", 70)])
async def test_a_node_that_is_down_draining_or_as_busy_is_passed_over_at_once(choice_after, news):
    assert await choice_after(news) == "a"


async def test_a_report_that_outlived_its_link_counts_for_nothing(choice_after):
    await choice_after(NodeDown("b"))
    assert await choice_after(Report("c", "up", 0)) == "a"


def test_a_crashed_pbalance_is_replaced_and_matches_are_placed_again(embed, caplog):
    node = embed()
    ana, services = node.player("ana"), node.node.services

    node.call(node.node._pbalance.cast, "not a report")

    eventually(lambda: "PBalance crashed" in caplog.text)
    # Only a pbalance that works can fill the table again.
    node.call(services.placement.update, [], {})
    assert eventually(lambda: ana.ask("NEW").code == "OK")
