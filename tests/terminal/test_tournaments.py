import time
from datetime import datetime

import pytest

from tests.client.support import Clients, until
from tests.terminal.support import at_terminal, play_moves
from tests.widgets.support import shown
from tictac.client import Terms
from tictac.terminal import match
from tictac.terminal.match import PlayScreen
from tictac.terminal.tournaments import screen
from tictac.terminal.tournaments.new import read_start


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(screen, "POLL", 0.2)
    monkeypatch.setattr(match, "STANDINGS_AFTER", 0.1)


async def at_table(person, round):
    """Wait until the person has been taken to their match of that round."""

    def has_come():
        place = isinstance(person.app.screen, PlayScreen) and person.state.tournament
        return place and place.round == round

    await until(has_come)
    await person.sees(f"round {round}")
    return person.state.match


async def seat_of(client):
    return await until(lambda: next((it.match for it in client.states.values()), None))


async def test_make_one_play_it_correct_it_and_save_it(embed, tmp_path):
    async with at_terminal(embed()) as ana:
        await ana.on("Tournaments", "t")
        await ana.on("n makes one", "n")
        await ana.on("A tournament of", "enter")
        await ana.fill("Late entries", "[b]Cup", "2", "", "", "soon")
        await ana.submit("such as 19:30", "[b]Cup", "2", "", "", "", "600")
        await ana.sees("You have entered")
        (bob,) = await ana.invite("bob")
        (made,) = (await bob.tournaments.find()).items
        await bob.tournaments.join(made.id)
        await ana.on("2 entrants so far, 2 rounds", "S")
        await bob.resign(await at_table(ana, 1))
        await ana.on("The next starts in", "S")
        await at_table(ana, 2)
        await ana.on("[b]Cup", "escape")
        await ana.on("Your match is under way", "o")
        await ana.on("Set the result of", "enter")
        await ana.choose("A draw")
        await ana.on("ana wins", "x")
        await ana.on("Round by round", "left")
        await ana.on("Round 1", "tab", "enter")
        await ana.on("Step 0 of", "escape", "W")
        await ana.choose("The standings, as CSV")
        saved = tmp_path / f"tournament-{made.id}.csv"
        await until(saved.exists)
        assert "1,ana,1.5," in saved.read_text()


async def test_a_guest_keeps_their_place_and_finds_the_match_that_began_meanwhile(embed):
    node = embed()
    async with Clients() as connect:
        bob = await connect("bob", node)
        made = await bob.tournaments.new("tictactoe", "roundrobin", rounds=2, private=True)
        await bob.tournaments.join(made.id)
        async with at_terminal(node) as ana:
            await ana.on("Tournaments", "f")
            await ana.on("Paste its link", *f"{made.id} {made.code}", "enter")
            await ana.on("j enters you", "j")
            await ana.sees("You have entered")
        assert "You keep your place" in ana.app.farewell
        await bob.tournaments.start(made.id)
        first = await seat_of(bob)
        async with at_terminal(node) as ana:
            assert await at_table(ana, 1) == first
            await bob.resign(first)
            await at_table(ana, 2)


async def test_nobody_is_taken_from_a_live_match_or_to_a_slow_one(embed):
    async with at_terminal(embed(), toasts=True) as ana:
        await ana.sees("Tournaments")
        me, (bob, cy) = ana.app.client, await ana.invite("bob", "cy")

        async def hold(rival, **options):
            made = await rival.tournaments.new("tictactoe", "knockout", **options)
            for it in (me, rival):
                await it.tournaments.join(made.id)
            await rival.tournaments.start(made.id)

        await hold(cy, name="Post", **{"clock.move": 86400, "match.slow": "yes"})
        await ana.sees("Post, round 1: you have a match")
        assert not isinstance(ana.app.screen, PlayScreen)
        ana.app.clear_notifications()
        friendly = (await bob.new("tictactoe", Terms(bank=600))).match
        await ana.click("1/2  bob")
        await ana.sees("Waiting for bob")
        await hold(cy, name="Blitz")
        await ana.sees("Blitz, round 1: you have a match")
        assert ana.state.match == friendly
        await play_moves(friendly, [bob, me], "1 4 2 5 3")
        await at_table(ana, 1)
        await ana.sees("The match before: bob")
        assert ana.state.tournament.name == "Blitz"


async def test_withdraw_come_back_watch_remove_and_end(embed):
    async with at_terminal(embed(), toasts=True) as ana:
        await ana.sees("Tournaments")
        me, others = ana.app.client, await ana.invite("bob", "cy")
        made = await me.tournaments.new("tictactoe", "swiss", rounds=3, private=True)
        for it in others:
            await it.tournaments.join(made.id, code=made.code)
        await me.tournaments.start(made.id)
        running = await seat_of(others[0])
        await ana.pilot.press("t")
        await ana.on("round 1 of 3", "enter")
        await ana.on("j enters you", "j")
        await ana.on("The server will seat you", "Q")
        await ana.on("Stay in", "enter")
        await ana.on("You have withdrawn", "j")
        await ana.on("The server will seat you", "tab", "enter")
        await ana.sees("watching")
        assert ana.state.match == running
        await ana.pilot.press("escape")
        await ana.on("Organise", "o")
        await ana.choose("Remove an entrant")
        await ana.fill("can't come back", "nobody")
        await ana.submit("is not in that tournament", "ana")
        await ana.sees("has removed you from")
        await ana.pilot.press("o")
        await ana.choose("End the tournament")
        await ana.on("Let it go on", "down", "enter")
        await ana.sees("Ended early, in round 1")
        assert not any("Withdraw" in line for line in shown(ana.app))
    assert ana.app.farewell == ""


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("", ""),
        ("5", "300"),
        ("19:30", "2027-03-27T19:30:00+01:00"),
        ("1:00", "2027-03-28T01:00:00+01:00"),
        ("9:00", "2027-03-28T09:00:00+02:00"),
    ],
)
def test_a_start_is_minutes_or_the_next_such_time(typed, start, monkeypatch):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
            time.tzset()
            assert read_start(typed, datetime.fromisoformat("2027-03-27T18:00:07")) == start
    finally:
        time.tzset()
