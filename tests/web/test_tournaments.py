"""The pages of tournaments, and how an entrant is led through one."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.club import QuickHashing, moderator
from tests.support.players import eventually
from tests.web.hosting import Hosted, column, expect_progress
from tests.web.members import dialog, link, log_in, submit
from tests.web.tabs import PHONE
from tictac.games import chess
from tictac.games.tictactoe import TicTacToe

HOSTILE = '<img src=x onerror=alert(1)> "a" b=c'
WIN, DRAW = "14253", "123546879"
MIA_FIRST = "lots=9"
"""With these lots, mia is the best seed."""


class ForThree(TicTacToe):
    """Only its seats matter: the organiser gives the results."""

    name, title, min_seats, max_seats = "three", "For three", 3, 3


def enter(browse, held, name, **settings):
    tab = browse(**settings).visit(held.node, held.route)
    tab.button("Join").click()
    tab.log_in(name)
    expect(tab.page.get_by_text("You are in.")).to_be_visible()
    return tab


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.button(label).click()
    return Path(download.value.path()).read_text("utf-8-sig")


def test_an_organiser_makes_and_runs_a_private_round_robin(embed, browse):
    node = embed(*chess.games())
    mia = browse(node, "mia")
    link(mia, "Tournaments").click()
    mia.button("New tournament").click()
    dialog(mia).get_by_label("Round robin").check()
    dialog(mia).get_by_label("Private").check()
    start = dialog(mia).get_by_label(re.compile("^Start"))
    start.fill("2001-01-01T10:00")
    submit(dialog(mia), "Create", Name=HOSTILE, Pause="600")
    expect(dialog(mia).get_by_role("alert")).to_contain_text("start is a time from now")
    assert mia.barriers() == []
    start.fill("")
    submit(dialog(mia), "Create")
    expect(mia.page.locator("h1")).to_have_text(HOSTILE)
    expect(mia.page.get_by_text("Chess · Round robin · 10+0 · Private · by mia")).to_be_visible()
    mia.button("Start now").click()
    expect(mia.toasts).to_contain_text("It takes 2 entrants")

    address = mia.page.locator(".invitation a").inner_text()
    tournament, code = re.search(r"/#/tournament/(\w+)\?code=(\w+)$", address).groups()
    players = {name: node.player(name) for name in ("draw", "ida", "leo", "noor")}
    for player in players.values():
        player.ok("TRN", "join", tournament, f"code={code}")
    expect(mia.region("Entrants").get_by_role("listitem")).to_have_count(4)  # It redraws the bar.
    mia.button("Start now").click()
    expect(mia.page.locator(".live-board .board")).to_have_count(2)
    matches = {name: player.update("paired").match for name, player in players.items()}
    players["ida"].ok("TRN", "fault", tournament, matches["ida"], f"text={json.dumps(HOSTILE)}")
    expect(mia.region("Matches")).to_contain_text(f"ida: {HOSTILE}")
    for match, name in {match: name for name, match in matches.items()}.items():
        players[name].ok("PLA", match, "resign")
    expect(mia.page.get_by_role("timer")).to_have_text(re.compile(r"Next round in (9:\d\d|10:00)"))

    mia.page.get_by_role("button", name=re.compile("^Correct .*draw")).click()
    dialog(mia).get_by_label("Result").select_option(label="draw won")
    submit(dialog(mia), "Set the result")
    expect(mia.region("Matches")).to_contain_text("draw won · Corrected")
    mia.button("Remove…").click()
    submit(dialog(mia), "Remove", Name="noor")
    expect(column(mia, 2).filter(has_text="noor")).to_have_text("noor removed")
    assert mia.barriers() == []
    mia.button("Next round now").click()
    expect_progress(mia, "Round 2 of 3")
    mia.button("End…").click()
    submit(dialog(mia), "End it")
    expect_progress(mia, "Ended in round 2")

    # The lots may have paired draw with the removed player in round 2, which is a second point.
    players["draw"].ok("MOD", "json")
    unplayed = players["draw"].ok("TRN", "show", tournament)["unplayed"]
    points = 1 + sum(it["round"] == 2 and {*it["players"]} == {"draw", "noor"} for it in unplayed)
    assert re.search(rf"^\d,draw,{points},", downloaded(mia, "CSV"), re.MULTILINE)
    assert json.loads(downloaded(mia, "JSON"))["name"] == HOSTILE
    assert downloaded(mia, "PGN").count("[Result ") >= 2
    link(mia, "Tournaments").click()
    expect(mia.region("Yours").get_by_role("link")).to_have_text(HOSTILE)
    assert mia.page.locator("main img").count() == 0
    stranger = browse().visit(node, f"#/tournament/{tournament}")
    expect(stranger.page.locator("h1")).to_have_text("There is no such tournament")


def test_a_guest_keeps_their_place_and_is_led_through_the_rounds(embed, browse):
    options = "format=swiss", "rounds=3", "pause=600", "start=3600", f"name={json.dumps(HOSTILE)}"
    held = Hosted(embed(), "tictactoe", *options, entrants=["leo"])
    first = enter(browse, held, "mia", device=PHONE)
    expect(first.page.get_by_role("timer")).to_have_text(re.compile(r"Starts in 59:\d\d"))
    first.button("Withdraw").click()
    first.button("Join").click()
    first.button("Withdraw").wait_for()
    first.button("mia: change your name").click()
    first.button("Continue as mia").click()
    first.button("Withdraw").wait_for()
    first.page.goto("about:blank")

    # The round begins while no tab is open, so the new one never gets `paired`.
    held.order("start")
    [pairing] = held.running(1)
    mia = browse(held.node, beside=first)
    assert mia.match == pairing["instanceID"]
    expect(mia.page.locator(".of-tournament")).to_have_text(f"Round 1 of {HOSTILE}")
    held.players["leo"].ok("PLA", mia.match, "resign")
    link(mia, "Back to the standings").click()
    expect(column(mia, 2)).to_have_text(["mia", "leo"])
    mia.button("Withdraw").click()
    submit(dialog(mia), "Withdraw")
    expect(mia.page.get_by_text("You have withdrawn.")).to_be_visible()
    mia.reload().button("I'm back").click()
    expect(mia.page.get_by_text("You are in.")).to_be_visible()
    assert not mia.page.evaluate("document.documentElement.scrollWidth > innerWidth")

    # A match of her own is under way, so the next round only calls her.
    other = held.node.player("ida")
    friendly = other.ok("NEW", "tictactoe").match
    mia.visit(held.node, f"#/join/{friendly}")
    expect(mia.headline).to_have_text("Waiting for ida")
    held.order("start")
    expect(mia.page.locator("#calls")).to_contain_text(f"round 2 of {HOSTILE} has begun")
    assert mia.match == friendly and mia.barriers() == []
    other.ok("PLA", friendly, "resign")
    expect(mia.page.locator(".of-tournament")).to_contain_text("Round 2")
    expect(mia.toasts).to_contain_text("Your last match: You won by resignation!")
    held.order("remove", "mia")
    expect(mia.toasts).to_contain_text("The organiser has removed you")
    expect(mia.toasts).to_contain_text("The tournament is over. You are in place 1, with 1 point.")


def test_a_slow_match_a_bye_and_a_missed_match_are_told(embed, browse):
    node = embed()
    slow = Hosted(node, "tictactoe", "format=swiss", "clock.move=86400", "match.slow=yes")
    slow.order("join")
    mia = enter(browse, slow, "mia")
    slow.order("start")
    link(mia, "Go to your match").wait_for()
    link(mia, "Go to the match").click()
    assert mia.match == slow.running(1)[0]["instanceID"]
    expect(mia.page.locator("#calls")).to_be_empty()

    # She has the first seat, and makes no move in time. Her page must see the match running first.
    options = "format=roundrobin", "rounds=2", "clock=3", "pause=600", MIA_FIRST
    quick = Hosted(node, "tictactoe", *options, organiser=slow.organiser)
    quick.order("join")
    mia.visit(node, quick.route).button("Join").click()
    mia.button("Withdraw").wait_for()
    quick.order("start")
    link(mia, "Back to the standings").wait_for()
    mia.page.locator("#calls").get_by_role("button", name="I'm back").click()
    expect(mia.page.locator("#calls")).to_be_empty()
    assert {it["status"] for it in quick.show()["standings"]} == {"active"}

    # In a knockout of three, the bye goes to the best seed.
    options = "format=knockout", MIA_FIRST
    cup = Hosted(node, "tictactoe", *options, organiser=slow.organiser, entrants=["ida", "leo"])
    mia.visit(node, cup.route).button("Join").click()
    mia.button("Withdraw").wait_for()
    cup.order("start")
    expect(mia.toasts).to_contain_text("You have a bye in round 1.")


def test_a_bracket_shows_replays_and_a_visitor_watches_without_a_name(embed, browse):
    names = ["ida", "leo", "noor"]
    held = Hosted(embed(), "tictactoe", "format=knockout", entrants=names)
    visitor = browse().visit(held.node, held.route)
    held.order("start")
    [first] = held.running(1)
    held.play(first, DRAW[:2])
    expect(visitor.page.locator(".live-board .piece")).to_have_count(2)
    held.play(first, DRAW[2:])
    eventually(lambda: len(held.show()["matches"]) == 2)
    [replay] = held.running(1)
    held.play(replay, WIN)
    eventually(lambda: held.show()["round"] == 2)
    [final] = held.running(1)
    loser, winner = first["players"]
    ties = visitor.region("Bracket").locator(".tie")
    expect(ties.nth(1).locator("p")).to_have_text([f"{loser}½0", f"{winner}½1"])
    assert visitor.barriers() == []
    held.play(final, WIN)
    expect_progress(visitor, f"{final['players'][0]} won")
    expect(ties.last.locator("strong")).to_have_text(final["players"][0])
    expect(visitor.page.get_by_role("button", name=re.compile("Correct|End"))).to_have_count(0)
    assert "token" not in visitor.page.evaluate("JSON.stringify({...localStorage})")
    ties.nth(1).get_by_role("link", name="won").first.click()
    expect(visitor.page).to_have_url(re.compile(f"#/replay/{replay['instanceID']}$"))

    empty = Hosted(held.node, "tictactoe", "format=swiss", "grace=0.1", organiser=held.organiser)
    for player in map(held.node.player, ["ada", "hal"]):
        player.ok("TRN", "join", empty.id)
        player.close()
    eventually(
        lambda: not {"ada", "hal"} & {it["name"] for it in held.organiser.ok("WHO")["players"]}
    )
    empty.order("start")
    [deserted] = eventually(lambda: empty.show()["matches"])
    visitor.visit(held.node, f"#/match/{deserted['instanceID']}")
    expect(visitor.headline).to_have_text("Nobody came to play")


def test_a_moderator_corrects_a_table_of_three(embed, browse):
    node = embed(ForThree(), hashing=QuickHashing())
    moderator(node, "mia")
    held = Hosted(node, "three", "format=swiss", "rounds=1", entrants=["ida", "leo", "noor"])
    mia = log_in(browse(node), "mia")
    mia.region("Tournaments").get_by_role("link", name="For three tournament").click()
    mia.button("Start now").click()
    held.running(1)
    expect(mia.page.locator(".live-board")).to_have_count(1)
    mia.page.get_by_role("button", name="Correct").click()
    submit(dialog(mia), "Set the result")
    expect(dialog(mia).get_by_role("alert")).to_have_text("Tick at least one winner.")
    for name in "ida", "noor":
        dialog(mia).get_by_label(name).check()
    submit(dialog(mia), "Set the result")
    expect_progress(mia, re.compile("^(ida and noor|noor and ida) share first place$"))
    last = mia.region("Crosstable").get_by_role("row").last
    expect(last).to_have_text(re.compile("^leo0(ida, noor|noor, ida)$"))


def test_a_large_tournament_is_drawn_a_page_at_a_time(embed, browse):
    """Its 1,035 pairings are more than one reply holds. Nearly all of them are walkovers."""
    names = [f"p{number}" for number in range(46)]
    held = Hosted(
        embed(), "tictactoe", "format=roundrobin", "pace=free", "tables=8", entrants=names
    )
    held.order("start")
    running = held.running(8)
    visitor = browse().visit(held.node, held.route)
    expect(visitor.page.locator(".live-board .board")).to_have_count(6)
    for player in held.players.values():
        player.ok("TRN", "leave", held.id)
    for pairing in running:
        held.play(pairing, WIN)
    eventually(lambda: held.show()["phase"] == "finished")

    ranked = [f"{it['name']} withdrawn" for it in held.show()["standings"]]
    expect(column(visitor.reload(), 2)).to_have_text(ranked[:16])
    expect(visitor.region("Crosstable").locator(".result")).to_have_count(16 * 15)
    for _ in range(2):
        visitor.button("Next places").click()
    expect(column(visitor, 2)).to_have_text(ranked[32:])
    visitor.button("Next opponents").click()
    expect(visitor.region("Crosstable").locator(".result")).to_have_count(14 * 16)
    visitor.page.get_by_label("Find a player").fill("p45")
    expect(visitor.region("Matches")).to_contain_text("matches 1\N{EN DASH}20 of 45")
    assert len(json.loads(downloaded(visitor, "JSON"))["pairings"]) == 1035
