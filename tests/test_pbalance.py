import pytest

from tests.support.players import eventually
from tictac import pbalance
from tictac.actors.runtime import Runtime
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import NodeDown, NodeReport
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.pstat import INTERVAL

BUSY_A, IDLE_B = NodeReport("a", "up", 90), NodeReport("b", "up", 0)


@pytest.fixture
async def choice_after():
    """Gives a's pbalance a message at a time, and returns where a command would then run."""
    runtime, router, placement = Runtime(), MessageRouter("a"), Placement("a")
    router.links["b"] = None
    ref = pbalance.PBalance.start(runtime, router, Catalogue(), placement)

    async def choice_after(message, at=0.0):
        runtime.now = lambda: at
        await ref.ask(message, block=False)
        return placement.default

    assert await choice_after(BUSY_A) == "a"
    assert await choice_after(IDLE_B) == "b"
    return choice_after


async def test_a_node_that_has_missed_two_reports_is_passed_over_until_the_next(choice_after):
    assert await choice_after(BUSY_A, at=1.9 * INTERVAL) == "b"
    assert await choice_after(BUSY_A, at=2.9 * INTERVAL) == "a"
    assert await choice_after(IDLE_B, at=3.0 * INTERVAL) == "b"


@pytest.mark.parametrize(
    "news", [NodeDown("b"), NodeReport("b", "draining"), NodeReport("b", "up", 70)]
)
async def test_a_node_that_is_down_draining_or_as_busy_is_passed_over_at_once(choice_after, news):
    assert await choice_after(news) == "a"


async def test_a_report_that_outlived_its_link_counts_for_nothing(choice_after):
    await choice_after(NodeDown("b"))
    assert await choice_after(NodeReport("c", "up", 0)) == "a"


def test_a_crashed_pbalance_is_replaced_and_matches_are_placed_again(embed, caplog):
    node = embed()
    ana, parts = node.player("ana"), node.node.parts

    node.call(parts.pbalance.cast, "not a report")

    eventually(lambda: "PBalance crashed" in caplog.text)
    # Only a pbalance that works can fill the table again.
    node.call(parts.placement.update, [], {})
    assert eventually(lambda: ana.ask("NEW").code == "OK")
