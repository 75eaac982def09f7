"""Whole matches between browsers on different nodes."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from tests.support.nodes import Cluster
from tests.web.tabs import PHONE


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("nodes"))) as cluster:
        yield cluster.start("ab")


def test_tictactoe_from_the_lobby_to_a_rematch_and_a_replay(browse, nodes):
    a, b = nodes
    mia, leo = browse(a, "mia"), browse(b, "leo", device=PHONE, color_scheme="dark")
    match = mia.create("Tic-tac-toe", Seconds=600)
    expect(mia.headline).to_have_text("Waiting for players")
    assert leo.join("mia") == match

    expect(leo.headline).to_have_text("Waiting for mia")
    expect(leo.page.get_by_role("timer")).to_have_text(re.compile(r"9:\d\d"))
    expect(mia.page).to_have_title("Your move · Tic-tac-toe · tictac")
    leo.say("to=you good luck")
    expect(mia.log).to_have_text("leo to=you good luck")
    for tab, cell in zip([mia, leo, mia, leo, mia], [5, 1, 3, 2, 7], strict=True):
        tab.move(cell)
        # While a move is on its way, the page takes no other.
        expect(tab.cell(cell)).to_have_accessible_name(re.compile(", [XO] "))
    expect(mia.headline).to_have_text("You won!")
    expect(leo.headline).to_have_text("mia won")
    expect(mia.log).to_contain_text("Hat trick")
    replay = leo.page.get_by_role("link", name="Replay").get_attribute("href")

    leo.button("Rematch").click()
    mia.button("Accept rematch").click()
    expect(leo.headline).to_have_text("Your move")
    expect(mia.headline).to_have_text("Waiting for leo")
    assert mia.match == leo.match != match

    guest = browse().visit(b, replay)
    expect(guest.headline).to_have_text("mia created the match")
    guest.page.keyboard.press("End")
    expect(guest.headline).to_have_text("mia won")
    expect(guest.page.locator(".piece")).to_have_count(5)
    guest.button("Previous").click()
    expect(guest.headline).to_have_text("leo played 2")
    expect(guest.cell(7)).to_have_accessible_name("7, empty")
    guest.button("Play").click()
    expect(guest.cell(7)).to_have_accessible_name("7, X (mia)")


def test_scotland_yard_with_a_detective_on_telnet(browse, nodes):
    a, b = nodes
    fugitive, detective, telnet = browse(a, "fay"), browse(b, "dev"), a.player("tel")
    match = fugitive.create("Scotland Yard", detectives=2)
    detective.join("fay")
    telnet.ok("ACC", match)
    expect(fugitive.players).to_contain_text("tel")
    telnet.ok("MSG", match, "hello from a terminal")
    expect(detective.log).to_have_text("tel hello from a terminal")

    def play_round(hiding, hunting, typed):
        telnet.ok("PLA", match, typed)
        expect(fugitive.headline).to_have_text("Your move")
        fugitive.spot(hiding).click()
        expect(fugitive.headline).to_have_text("Waiting for dev")
        expect(detective.players.get_by_role("timer")).to_have_count(1)
        detective.spot(hunting).click()
        expect(detective.players.get_by_role("timer")).not_to_have_count(1)

    standing = detective.page.locator(".frame").get_by_role("listitem")
    hunters = ["Detective"] * 2
    play_round(43, 2, 8)
    play_round(27, 18, 12)
    expect(standing).to_have_text(["12, Detective B (tel)", "18, Detective A (dev)"])
    expect(detective.page.locator(".recent-marker")).not_to_have_count(0)
    play_round(30, 21, 44)
    expect(standing).to_have_text([re.compile("^21"), "30, Fugitive (fay)", re.compile("^44")])
    play_round(54, 37, 41)
    expect(standing).to_have_text(["30, last seen, after round 3", *map(re.compile, hunters)])
    play_round(38, 38, 40)

    expect(detective.headline).to_have_text("You won!")
    expect(fugitive.headline).to_have_text("dev and tel won")
    assert telnet.update("matchFinished")["winner"] == "dev,tel"


def test_goldchase_by_keyboard_and_by_touch(browse, nodes):
    a, b = nodes
    keys, thumbs, watcher = browse(a, "kim"), browse(b, "tom", device=PHONE), a.player("wes")
    match = keys.create("GoldChase", layout="1/8*/*7./8*")
    thumbs.join("kim")
    expect(keys.players).to_contain_text("tom")

    def column(name):
        """In a corridor from column 1 to the exit in column 7."""
        places = dict(it.split(":") for it in watcher.ok("OBS", match)["at"].split(","))
        return int(places[name]) - 8

    def walk(name, to, left, right):
        for _ in range(7):
            if (at := column(name)) != to:
                left() if to < at else right()
                while column(name) == at:
                    watcher.update("stateChanged")

    # The phone's player sweeps the corridor, and so finds the one gold.
    expect(thumbs.page.get_by_role("img", name="Map of 8 columns")).to_be_visible()
    arrows = thumbs.button("Move left").tap, thumbs.button("Move right").tap
    walk("tom", 1, *arrows)
    walk("tom", 7, *arrows)
    expect(thumbs.caption).to_contain_text("You have the real gold")
    walk("tom", 6, lambda: thumbs.page.locator(".board").tap(position={"x": 9, "y": 68}), None)

    walk("kim", 1, lambda: keys.page.keyboard.press("ArrowLeft"), None)
    walk("kim", 3, None, lambda: keys.page.keyboard.press("l"))
    assert (column("kim"), column("tom")) == (3, 6)
    for _ in range(2):
        thumbs.button("Move right").tap()
    expect(thumbs.headline).to_have_text("You won!")
    expect(keys.headline).to_have_text("tom won")


def test_a_capital_q_leaves_goldchase_unless_it_is_typed_into_the_chat(browse, nodes):
    host, tab = nodes[0].player("hal"), browse(nodes[1], "quinn")
    host.ok("NEW", "goldchase")
    tab.join("hal")
    host.update("stateChanged", players="hal,quinn")
    chat = tab.page.get_by_role("textbox", name="Message")
    chat.press_sequentially("Quick")
    chat.press("Enter")
    assert host.update("message")["text"] == "Quick"
    expect(tab.page.get_by_role("dialog")).to_have_count(0)

    chat.blur()
    tab.page.keyboard.press("Q")
    tab.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    assert host.update("stateChanged")["players"] == "hal"


def test_a_quick_match_meets_across_nodes_and_can_be_watched_and_resigned(browse, nodes):
    a, b = nodes
    ann, bob, eve = browse(a, "ann"), browse(b, "bob"), browse(b, "eve")
    assert ann.start("Tic-tac-toe", "Quick match") == bob.start("Tic-tac-toe", "Quick match")
    eve.page.get_by_role("link", name="Watch Tic-tac-toe with ann, bob").click()
    expect(eve.headline).to_have_text("Waiting for ann")
    ann.move(9)
    expect(eve.cell(9)).to_have_accessible_name("9, X (ann)")
    expect(eve.page.get_by_role("gridcell", name="legal move")).to_have_count(0)

    bob.button("Resign").click()
    bob.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(eve.headline).to_have_text("ann won by resignation")
    expect(eve.button("Rematch")).to_have_count(0)


def test_an_observer_is_marked_in_the_chat(browse, nodes):
    a, _ = nodes
    tab, observer = browse(a, "uma"), a.player("server")
    match = tab.create("Tic-tac-toe")
    observer.ok("OBS", match)
    observer.ok("MSG", match, "You have lost.")
    expect(tab.log).to_have_text("(watching) server You have lost.")


def test_browsers_that_watch_one_match_read_the_states_that_they_share(embed, browse):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", match := ana.ok("NEW").match)
    tabs = [browse(node, name) for name in ("mia", "leo", "ida")]
    for tab in tabs:
        tab.page.evaluate("(match) => { location.hash = `#/match/${match}`; }", match)
        expect(tab.cell(1)).to_be_visible()
    for cell, player in enumerate([ana, bob] * 2, 1):
        player.ok("PLA", match, cell)
    for tab in tabs:
        expect(tab.cell(4)).to_have_accessible_name("4, O (bob)")
    assert len(node.node.parts.http.websockets.compressors) == 1
