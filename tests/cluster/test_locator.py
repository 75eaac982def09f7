"""The locator of node a, which is linked to b. Node c is a member that may be down."""

from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from tests.cluster.streams import open_link
from tictac.cluster.locator import MAX_HOPS, MAX_REMEMBERED, OUT_OF_REACH, MatchLocator
from tictac.cluster.messages import NO_SUCH_MATCH, STORE_AWAY, Locate, Located, set_aside_refusal
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.protocol.names import START_ID_LENGTH, match_id
from tictac.store.base import Chapter, StoreError

FIRST, SECOND = "f" * START_ID_LENGTH, "s" * START_ID_LENGTH
MATCH, FOREIGN = match_id(FIRST, 0), match_id(SECOND, 0)
OPEN, CLOSED = Chapter(FOREIGN, ()), Chapter(FOREIGN, (), closed=True)
AWAY = StoreError("The disk has gone.")


def make(stored=None, shared=False, answering="ab", owner=None, ready=True):
    router = MessageRouter("a")
    router.links["b"] = open_link()
    queries = ClusterQueries(router, "bc", Random(0))
    queries.ask_all = AsyncMock(return_value={node: Located(node == owner) for node in answering})
    store = SimpleNamespace(shared=shared, read=AsyncMock(side_effect=[stored]))
    local = SimpleNamespace(set_aside=set(), is_running=MATCH.__eq__, is_ready=lambda: ready)
    local.is_set_aside = local.set_aside.__contains__
    local.cause_of = lambda match: "it is a test"
    placement, sleepers = Placement("a"), AsyncMock(is_expected=lambda _: False)
    placement.default = "b"
    locator = MatchLocator(router, queries, placement, store, local, {"nim"}, sleepers)
    locator.node_up("a", FIRST)
    return locator


async def test_an_id_leads_to_the_node_that_made_it():
    assert [make().guess(match) for match in (MATCH, FOREIGN, "")] == ["a", None, None]


async def test_a_restarted_node_is_not_guessed_for_its_old_ids():
    locator = make()
    locator.node_down("a")
    locator.node_up("a", SECOND)
    assert (locator.guess(MATCH), locator.guess(FOREIGN)) == (None, "a")


async def test_a_match_is_followed_away_and_back():
    locator = make()
    for node in "ba":
        locator.remember(MATCH, node)
        assert locator.guess(MATCH) == node


async def test_only_the_latest_moves_take_memory():
    locator, moved = make(), [match_id(SECOND, number) for number in range(MAX_REMEMBERED + 1)]
    for match in moved:
        locator.remember(match, "b")
    locator.remember(MATCH, "a")
    assert [locator.guess(match) for match in moved] == [None, *["b"] * MAX_REMEMBERED]


@pytest.mark.parametrize(("guess", "hop"), [("a", None), ("b", "b"), ("c", None)])
async def test_a_call_follows_one_guess_and_only_to_a_linked_node(guess, hop):
    locator = make()
    locator.remember(FOREIGN, guess)
    assert locator.next_hop(FOREIGN, forwarded=False, hops=0) == hop
    assert locator.next_hop(FOREIGN, forwarded=True, hops=0) is None


async def test_a_node_that_has_left_a_shared_store_passes_a_call_on_once():
    locator = make(shared=True, ready=False)
    assert [locator.next_hop(MATCH, True, hops) for hops in (0, 1)] == ["b", None]
    assert make(ready=False).next_hop(MATCH, True, 0) is None


@pytest.mark.parametrize(
    ("cluster", "found"),
    [
        ({"owner": "b"}, "b"),
        ({"owner": "b", "stored": AWAY}, "b"),
        ({"stored": CLOSED}, CLOSED),
        ({"stored": OPEN, "shared": True}, OUT_OF_REACH),
        ({"stored": AWAY}, STORE_AWAY),
        ({}, OUT_OF_REACH),
        ({"answering": "abc"}, NO_SUCH_MATCH),
        ({"shared": True}, NO_SUCH_MATCH),
    ],
)
async def test_what_a_search_finds(cluster, found):
    locator = make(**cluster)
    assert await locator.find(FOREIGN, hops=0) == found
    assert locator.guess(FOREIGN) == cluster.get("owner")


async def test_the_maker_of_an_id_rules_it_out_even_after_a_wrong_guess():
    locator = make()
    locator.remember(MATCH, "c")
    assert await locator.find(MATCH, 0) == await locator.find("?", 0) == NO_SUCH_MATCH


async def test_a_call_is_not_sent_on_for_ever():
    assert await make(owner="b").find(FOREIGN, MAX_HOPS) == OUT_OF_REACH


async def test_a_match_that_is_set_aside_stays_with_its_node():
    locator = make(shared=True)
    locator.local.set_aside.add(FOREIGN)
    assert await locator.find(FOREIGN, 0) == set_aside_refusal("it is a test")
    assert await locator.respond(Locate(FOREIGN)) == Located(True)


@pytest.mark.parametrize(
    ("match", "node", "result"),
    [
        (MATCH, {}, Located(True)),
        (FOREIGN, {}, Located(False)),
        (FOREIGN, {"stored": CLOSED}, Located(True)),
        (FOREIGN, {"stored": CLOSED, "shared": True}, Located(False)),
        (FOREIGN, {"stored": AWAY}, None),
    ],
)
async def test_a_node_claims_what_it_runs_or_alone_stores(match, node, result):
    assert await make(**node).respond(Locate(match)) == result
