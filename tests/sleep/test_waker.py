"""Commands, matchmakers and operators wake sleepers."""

import asyncio

from tests.sleep.club import NAP, in_club
from tictac.cluster.admin import list_matches, order_match
from tictac.cluster.messages import MatchCost, MatchOrder


@in_club
async def test_commands_from_any_node_wake_a_match_once_with_its_clock_run_on(club):
    match = await club.sleeper(moves=[5])
    await club.start("b")
    people = [await club.log_in(f"p{number}", "ab"[number % 2], "json") for number in range(6)]
    await asyncio.sleep(20)
    club.store.delays["wake"] = 0.2
    for state in await asyncio.gather(*(it.ok("OBS", match) for it in people)):
        assert state["node"] == "a"
        assert 32 < state["clock"]["left"] < 34
    assert club.store.calls.count("wake") <= 2
    assert club.node.parts.reporter.report().matches == 1


@in_club
async def test_a_call_is_refused_while_its_match_cannot_be_woken_and_served_afterwards(club):
    match, cy = await club.sleeper(), await club.log_in("cy")
    club.store.failing.add("wake")
    assert (await cy.ask("OBS", match)).code == "unavailable"
    club.store.failing.clear()
    await asyncio.sleep(1)
    assert (await cy.ok("OBS", match))["turn"] == "ana"


@in_club
async def test_a_rematch_that_sleeps_is_woken_for_the_player_who_accepts(club):
    match = await club.match()
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    await ana.ok("PLA", match, "resign")
    rematch = (await ana.ok("REM", match)).match
    ana.leave()
    await asyncio.sleep(NAP)
    assert await club.is_asleep(rematch)
    accepted = await bob.ok("REM", match)
    assert (accepted.match, accepted["turn"]) == (rematch, "ana")


@in_club
async def test_an_operator_lists_and_ends_a_sleeper_through_any_node(club):
    match = await club.sleeper()
    await club.start("b")
    listed = await list_matches(club.nodes["b"].parts.queries, "b", 5)
    assert listed.matches == [
        MatchCost(match, "a", "tictactoe", "asleep", 0, 1, False, ["ana", "bob"])
    ]
    assert listed.total == 1
    await order_match(club.nodes["b"].parts.queries, MatchOrder(match, "end"))
    [ending] = (await club.log_in("bob")).heard("matchFinished")
    assert ending["reason"] == "abandoned"
