"""Which matches fall asleep, and that none loses a call as it does."""

import asyncio

import pytest

from tests.sleep.club import NAP, SLOW, in_club
from tictac.sleep import idle
from tictac.store.base import FencedError


@in_club
async def test_a_slow_match_leaves_memory_once_nobody_is_connected(club):
    actors, parts = club.node.parts.reporter.report().actors, club.node.parts
    match = await club.match(moves=[5])
    cy = await club.log_in("cy")
    await cy.ok("OBS", match)
    await asyncio.sleep(2 * NAP)
    assert not await club.is_asleep(match)

    cy.leave()
    await asyncio.sleep(NAP)
    assert await club.is_asleep(match)
    report = parts.reporter.report()
    assert (report.matches, report.asleep, report.actors) == (0, 1, actors)
    assert not list(parts.matches.index.seats.holders())


@pytest.mark.parametrize("options", ["clock=60", "clock.bank=60", f"{SLOW} grace=50"])
@in_club
async def test_a_match_with_a_grace_period_stays_awake(club, options):
    match = await club.match(options)
    await asyncio.sleep(2 * NAP)
    assert not await club.is_asleep(match)


@in_club
async def test_a_public_match_stays_listed_while_it_waits_for_an_opponent(club):
    ana, cy = await club.log_in("ana"), await club.log_in("cy")
    public, private = [(await ana.ok("NEW", SLOW, it)).match for it in ("", "private=yes")]
    ana.leave()
    await asyncio.sleep(2 * NAP)
    assert [await club.is_asleep(it) for it in (public, private)] == [False, True]
    assert public in (await cy.ok("LSG")).text


@in_club
async def test_a_bot_moves_before_its_match_sleeps(club, monkeypatch):
    async def think(request):
        await asyncio.sleep(3 * NAP)

    monkeypatch.setattr(club.node.parts.bots, "find_move", think)
    ana = await club.log_in("ana")
    match = (await ana.ok("NEW", SLOW)).match
    await ana.ok("BOT", match)
    await ana.ok("PLA", match, 5)
    ana.leave()
    await asyncio.sleep(2 * NAP)
    assert not await club.is_asleep(match)
    await asyncio.sleep(3 * NAP)
    assert await club.is_asleep(match)
    assert (await (await club.log_in("cy")).ok("OBS", match))["turn"] == "ana"


@pytest.mark.parametrize("fault", ["slow", "failing"])
@in_club
async def test_calls_that_come_while_a_match_falls_asleep_are_served(club, fault):
    match, cy = await club.match(moves=[5]), await club.log_in("cy")
    club.store.delays["sleep"] = 1
    club.store.failing = {"sleep"} if fault == "failing" else set()
    while "sleep" not in club.store.calls:
        await asyncio.sleep(0.1)
    asyncio.get_running_loop().call_later(1.1, club.store.failing.clear)
    seen, bob = await asyncio.gather(cy.ok("OBS", match), club.log_in("bob"))
    assert seen["board"] == bob.heard("stateChanged")[0]["board"] == ".../.X./..."
    assert club.store.calls.count("wake") == 1
    assert (await bob.ok("PLA", match, 1))["board"] == "O../.X./..."


@in_club
async def test_no_move_is_lost_at_any_moment_of_falling_asleep_or_waking(club):
    club.store.delays = {"sleep": 0.03, "wake": 0.03, "find": 0.03}

    async def play(number):
        names = f"x{number}", f"o{number}"
        match = await club.match(names=names)
        for turn, cell in enumerate([1, 4, 2, 5, 3]):
            await asyncio.sleep(idle.IDLE + (number + turn * 7) % 40 / 35)
            person = await club.log_in(names[turn % 2])
            reply = await person.ok("PLA", match, cell)
            person.leave()
        return reply

    replies = await asyncio.gather(*map(play, range(40)))
    assert {(it["board"], it["seq"]) for it in replies} == {("XXX/OO./...", "6")}
    assert club.store.calls.count("wake") > 20


@in_club
async def test_a_stopping_node_puts_matches_to_sleep_and_starts_without_loading_them(club):
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    match = (await ana.ok("NEW", SLOW)).match
    await bob.ok("ACC", match)
    await club.stop()
    await club.start()
    assert await club.is_asleep(match)
    assert "wake" not in club.store.calls


@in_club
async def test_matches_sleep_again_after_the_node_was_fenced_in_the_middle_of_a_sweep(club):
    store, journal = club.store, club.node.parts.matches.context.journal
    await club.match()
    await asyncio.sleep(idle.IDLE - 0.5)

    async def fenced():
        await asyncio.sleep(2)
        raise FencedError("The test store has fenced this node.")

    with pytest.raises(FencedError):
        await journal.between_commits(fenced)
    assert "sleep" not in store.calls
    await asyncio.sleep(1)
    await club.sleeper(names=("cy", "di"))
