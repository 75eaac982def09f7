"""Sleepers' deadlines."""

import asyncio

from tests.sleep.club import NAP, SLOW, in_club
from tictac.engine import effects
from tictac.games.tictactoe import TicTacToe
from tictac.matches import timer
from tictac.sleep import idle, scheduler


async def stored(club, match):
    *_, last = effects.steps((await club.store.read(match)).events)
    return last.match


@in_club
async def test_a_sleeper_times_out_when_due_and_each_player_is_told_once(club):
    match = await club.sleeper(moves=[5])
    await asyncio.sleep(60 - NAP - 0.5)
    assert await club.is_asleep(match)
    assert (await stored(club, match)).phase == "playing"
    await asyncio.sleep(1)
    assert (await stored(club, match)).reason == "timeout"

    for name, told in [("ana", 1), ("ana", 0), ("bob", 1), ("bob", 0)]:
        await asyncio.sleep(NAP)
        assert await club.is_asleep(match) == (name == "ana" or bool(told))
        person = await club.log_in(name)
        await asyncio.sleep(1)
        assert [it["winner"] for it in person.heard("matchFinished")] == ["ana"] * told
        person.leave()
    assert (await club.store.read(match)).closed


@in_club
async def test_a_result_that_is_confirmed_after_the_match_slept_is_not_told_again(club):
    match = await club.match()
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    await ana.ok("PLA", match, "resign")
    await asyncio.sleep(NAP)
    assert await club.is_asleep(match)
    for person in (ana, bob):
        await person.ok("PNG")
    await asyncio.sleep(1)
    assert (await club.store.read(match)).closed


@in_club
async def test_an_unseen_result_is_kept_for_a_bounded_time_however_often_it_wakes(club):
    match = await club.match()
    ana, now = await club.log_in("ana"), asyncio.get_running_loop().time
    await ana.ok("PLA", match, "resign")
    await ana.ok("PNG")
    kept_until = now() + timer.KEEP_RESULT
    await asyncio.sleep(NAP)
    await club.stop()  # With no node running, the days pass at once.
    await asyncio.sleep(kept_until - 41 - now())
    await club.start()
    cy = await club.log_in("cy")
    for _ in range(4):
        await asyncio.sleep(9)
        assert await club.is_asleep(match)
        await cy.ok("OBS", match)
    await asyncio.sleep(10)
    assert (await club.store.read(match)).closed
    assert (await (await club.connect()).say("CON bob")).kind == "OK"


@in_club
async def test_an_outage_puts_a_sleepers_deadline_off(club):
    match = await club.sleeper(moves=[5])
    await asyncio.sleep(20 - NAP)
    await club.stop()
    await asyncio.sleep(1000)
    await club.start()
    await asyncio.sleep(37)
    assert (await stored(club, match)).phase == "playing"
    assert await club.is_asleep(match)
    assert club.store.calls.count("wake") == 1
    await asyncio.sleep(4)
    assert (await stored(club, match)).reason == "timeout"


@in_club
async def test_a_sleeping_challenge_expires_and_says_so(club):
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    match = (await ana.ok("NEW", SLOW, "private=yes match.for=bob match.expires=30")).match
    ana.leave()
    await asyncio.sleep(NAP)
    assert await club.is_asleep(match)
    await asyncio.sleep(30)
    assert [it.words[2] for it in bob.heard("expired")] == [match]


@in_club
async def test_many_that_are_due_together_are_woken_a_few_at_a_time(club, monkeypatch):
    monkeypatch.setattr(scheduler, "BATCH", 4)
    monkeypatch.setattr(idle, "MOST_IDLE", 10)
    pairs = [(f"x{number}", f"o{number}") for number in range(150)]
    matches = await asyncio.gather(*(club.match(names=pair) for pair in pairs))
    await asyncio.sleep(59)
    index, most = club.node.parts.matches.index, 0
    assert index.asleep == 150
    for _ in range(300):
        await asyncio.sleep(0.01)
        most = max(most, len(index.running))
    assert {(await stored(club, match)).reason for match in matches} == {"timeout"}
    assert 0 < most < 40


@in_club
async def test_a_sleeper_that_cannot_be_loaded_is_set_aside_once(club):
    class Other(TicTacToe):
        name = "other"

    match = await club.sleeper()
    await club.stop()
    await club.start(game=Other)
    await asyncio.sleep(90)
    assert club.store.calls.count("wake") == 1
    refused = await (await club.log_in("cy")).ask("OBS", match)
    assert "set aside: the game tictactoe is not installed" in refused.text
