"""Logins, and the seats of sleepers."""

import asyncio
from unittest.mock import patch

import pytest

from tests.sleep.club import NAP, SLOW, in_club
from tictac.cluster.messages import NameHolder, NameHolders
from tictac.sleep.seats import LATELY


@pytest.mark.parametrize("at", "ab")
@in_club
async def test_a_login_wakes_its_players_matches_and_no_others(club, at):
    own = [await club.match(moves=[cell]) for cell in (1, 2, 3)]
    other = await club.sleeper(names=("cy", "di"))
    await club.start("b")
    club.store.calls.clear()
    bob = await club.log_in("bob", at)
    await asyncio.sleep(1)
    assert sorted(it.words[2] for it in bob.heard("stateChanged")) == sorted(own)
    assert club.store.calls.count("wake") <= (1 if at == "a" else 3)
    assert await club.is_asleep(other)
    assert (await bob.ok("PLA", own[0], 5))["board"] == "X../.O./..."


@pytest.mark.parametrize("at", "ab")
@in_club
async def test_a_sleepers_seat_holds_its_name_but_a_challenge_does_not(club, at):
    ana = await club.log_in("ana")
    match = (await ana.ok("NEW", SLOW, "private=yes match.for=bob")).match
    ana.leave()
    await club.start("b")
    await asyncio.sleep(NAP)
    assert (await (await club.connect(at)).say("CON ANA")).code == "name_taken"
    bob = await club.log_in("bob", at)
    assert await club.is_asleep(match)
    assert (await bob.ok("ACC", match))["turn"] == "ana"


@in_club
async def test_without_sleepers_a_login_does_not_ask_the_store(club):
    await club.match("clock=60")
    await asyncio.sleep(NAP)
    await club.log_in("ana")
    assert club.store.calls == []


@in_club
async def test_logins_that_come_together_share_reads(club):
    await club.sleeper()
    club.store.delays["find"] = 0.2
    await asyncio.gather(*(club.log_in(f"guest{number}") for number in range(50)))
    assert club.store.calls.count("find") <= 2


@in_club
async def test_while_the_store_is_away_people_log_in_and_get_their_due_afterwards(club):
    match = await club.sleeper(moves=[5])
    club.store.failing.add("find")
    bob, stranger = await club.log_in("bob"), await club.connect()
    assert (await stranger.say("CON ana")).kind == "OK"
    assert not bob.updates
    club.store.failing.clear()
    await asyncio.sleep(2)
    assert [it.words[2] for it in bob.heard("stateChanged")] == [match]
    assert [it["reason"] for it in stranger.heard("closing")] == ["name_taken"]


@in_club
async def test_who_logs_in_while_the_matchs_node_is_down_gets_it_when_that_is_back(club):
    match = await club.sleeper(moves=[5])
    await club.start("b")
    await club.stop("a")
    bob = await club.log_in("bob", "b")
    await club.start("a")
    await asyncio.sleep(2)
    assert [it.words[2] for it in bob.heard("stateChanged")] == [match]


@in_club
async def test_bye_resigns_matches_that_slept(club):
    match = await club.sleeper()
    await (await club.log_in("ana")).say("BYE")
    [ending] = (await club.log_in("bob")).heard("matchFinished")
    assert (ending.words[2], ending["winner"]) == (match, "bob")


@in_club
async def test_on_a_shared_store_too_a_login_from_beyond_a_partition_is_searched_for(club):
    match = await club.sleeper()
    await club.start("b")
    await asyncio.sleep(LATELY)
    seats, announced = club.node.parts.sleeping_seats, []
    seats.names.announce = lambda nodes, holders: announced.extend(holders)
    with patch.object(club.store, "shared", True):
        seats.node_up("b")
        seats.reconcile(NameHolders("b", [NameHolder("ana", "ana-id", 1, late=True)]))
    await asyncio.sleep(1)
    assert [it.match for it in announced] == [match]
