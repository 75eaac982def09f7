"""A Swiss between browsers and programs, on node processes of which one is killed."""

import contextlib
import functools
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.nodes import TICTAC
from tests.support.players import eventually
from tests.support.postgres import database, postgres
from tests.web.hosting import column, expect_progress
from tests.web.members import dialog, link, submit
from tests.web.tabs import DESKTOP, PHONE
from tests.web.test_client import await_neighbour

__all__ = ["database", "postgres"]

BOT = Path(__file__).parents[2] / "examples" / "bots" / "first_bot.py"
ROUNDS = 2


@contextlib.contextmanager
def bot(cluster, node, name, tournament):
    address = f"127.0.0.1:{node.port}"
    command = [*TICTAC, "bot", BOT, address, "--tournament", tournament, "--name", name]
    with subprocess.Popen(command, env=cluster.environment) as process:
        try:
            yield
        finally:
            process.kill()


def play(tabs, matches, cells):
    """The people take the lowest free cell, as the bots do. So the first seat wins with cell 7."""
    for cell in cells:
        for it in matches:
            if tab := tabs.get(it["players"][(cell - 1) % 2]):
                expect(tab.page).to_have_url(re.compile(f"#/match/{it['instanceID']}$"))
                if cell > 1:  # While a move is on its way, the page takes no other.
                    expect(tab.cell(cell - 1)).to_have_accessible_name(re.compile(", [XO] "))
                tab.move(cell)


@pytest.mark.timeout(300)
def test_five_people_and_two_bots_play_a_swiss_through_the_directors_death(
    cluster, database, browse
):
    nodes = [cluster.add(name, store=database) for name in "ab"]
    origins = [f"http://127.0.0.1:{node.port}" for node in nodes]
    cluster.environment["TICTAC_ALLOW_ORIGIN"] = ",".join(origins)
    director, survivor = cluster.launch(nodes)
    for node, origin in zip(nodes, origins, strict=True):
        await_neighbour(node, origin)

    browse = functools.partial(browse, reduced_motion="reduce")
    mia = browse(director, "mia")
    link(mia, "See all, or hold one").click()
    mia.button("New tournament").click()
    dialog(mia).get_by_label("Game").select_option("tictactoe")
    dialog(mia).get_by_label(re.compile("^Rounds")).fill(str(ROUNDS))
    submit(dialog(mia), "Create", Name="Club night", Pause="0")
    mia.button("Join").click()
    route = mia.page.evaluate("location.hash")
    tournament, tabs = route.rpartition("/")[2], {"mia": mia}
    watcher = survivor.player("watcher")
    watcher.ok("MOD", "json")

    def show():
        return eventually(lambda: watcher.ask("TRN", "show", tournament).fields)

    def matches_of(round):
        def found():
            matches = [it for it in show()["matches"] if it["round"] == round]
            return len(matches) == 3 and matches

        try:
            return eventually(found)
        except AssertionError as error:
            error.add_note(json.dumps(show()))
            raise

    with bot(cluster, survivor, "ada", tournament), bot(cluster, survivor, "hal", tournament):
        for name, node in zip(["leo", "ida", "kenji", "noor"], nodes * 2, strict=True):
            tab = tabs[name] = browse(device=PHONE if name == "leo" else DESKTOP).visit(node, route)
            tab.button("Join").click()
            tab.log_in(name)
        projector = browse().visit(director, route)
        for tab in projector, *tabs.values():
            tab.expects_outage = True
        expect(projector.region("Entrants").get_by_role("listitem")).to_have_count(7)
        mia.button("Start now").click()

        first = matches_of(1)
        play(tabs, first, range(1, 4))
        expect_progress(projector, "Round 1 of 2")
        director.kill()
        play(tabs, first, range(4, 8))
        second = matches_of(2)
        play(tabs, second, range(1, 7))
        expect_progress(projector, "Round 2 of 2")
        for it in second:
            board = projector.page.locator(f".live-board:has([href$='{it['instanceID']}'])")
            expect(board.locator(".piece").nth(5)).to_be_visible()
        play(tabs, second, [7])
        eventually(lambda: show()["phase"] == "finished")

    final = show()
    assert [(it["reason"], it["winners"]) for it in final["matches"]] == [
        ("win", it["players"][:1]) for it in final["matches"]
    ]
    assert len({frozenset(it["players"]) for it in final["matches"]}) == len(final["matches"]) == 6
    points = Counter(it["players"][0] for it in final["matches"] + final["unplayed"])
    names = [it["name"] for it in final["standings"]]
    assert sorted(names) == sorted([*tabs, "ada", "hal"]) and points.total() == 4 * ROUNDS
    for tab in tabs.values():
        link(tab, "Back to the standings").click()
    for tab in projector, *tabs.values():
        expect(column(tab, 2)).to_have_text(names)
        expect(column(tab, 3)).to_have_text([str(points[it]) for it in names])
    projector.region("Crosstable").get_by_role("link", name="Round 1").first.click()
    expect(projector.page.locator(".of-tournament")).to_have_text("Round 1 of Club night")
    expect(projector.page.get_by_label("Replay link")).to_be_visible()
