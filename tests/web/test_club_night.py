"""Chess and go as a club plays them: between browsers on two nodes."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.players import eventually
from tests.support.postgres import database, postgres
from tests.web.gestures import drag, listed_moves, play, seat_of, swipe
from tests.web.seats import go_to, host
from tests.web.tabs import PHONE
from tests.web.test_client import await_neighbour

__all__ = ["database", "postgres"]

SHOWN = """() => Object.fromEntries([...document.querySelectorAll(".players li")].map(
    (row) => [row.querySelector(".name").textContent, row.querySelector(".clock").textContent],
))"""
# The page itself notes its clocks, so that the time which this test takes plays no part.
NOTE_CLOCKS = f"""async ([match, owner]) => {{
    const {{ matches, session }} = await import("./static/net/client.js");
    window.noted = {{}};
    session.on("status", () => (noted.atKill ??= ({SHOWN})()));
    matches.addEventListener("change", async () => {{
        if (matches.record(match).state.node === owner) return;
        await null;
        noted.afterwards ??= ({SHOWN})();
    }});
}}"""
OWNER = """async (match) =>
    (await import("./static/net/client.js")).matches.record(match).state.node"""


def seconds(clock):
    minutes, rest = clock.split(":")
    return 60 * int(minutes) + float(rest)


def take_turn(tab, *cells):
    """Play, and wait for the reply. Until then the page says "Your move", and takes no other."""
    play(tab, *cells)
    expect(tab.headline).not_to_have_text("Your move")


def test_blitz_chess_with_a_takeback_a_declined_draw_and_a_killed_owner(cluster, database, browse):
    chess = pytest.importorskip("chess")
    pgn = pytest.importorskip("chess.pgn")
    nodes = [cluster.add(name, store=database) for name in "ab"]
    origins = [f"http://127.0.0.1:{node.port}" for node in nodes]
    cluster.environment["TICTAC_ALLOW_ORIGIN"] = ",".join(origins)
    for node, origin in zip(cluster.launch(nodes), origins, strict=True):
        await_neighbour(node, origin)
    mia, leo = browse(nodes[0], "mia"), browse(nodes[1], "leo", device=PHONE)
    match = host(mia, "chess", clock_bank=300, clock_increment=1)
    expect(mia.page.locator(".terms")).to_have_text("5+1")
    go_to(leo, "join", match)

    expect(mia.headline).to_have_text("Your move")
    drag(mia, "e2", "e4")
    expect(mia.headline).to_have_text("Waiting for leo")
    expect(leo.headline).to_have_text("Your move")
    swipe(leo, "e7", "e5")
    take_turn(mia, "f1", "a6")
    expect(listed_moves(mia)).to_have_text(["e4", "e5", "Ba6"])
    mia.button("Take back").click()
    expect(leo.page.get_by_text("mia asks to take back a move.")).to_be_in_viewport()
    leo.button("Accept").tap()
    for tab in (mia, leo):
        expect(listed_moves(tab)).to_have_text(["e4", "e5"])
    take_turn(mia, "f1", "c4")

    expect(leo.headline).to_have_text("Your move")
    leo.button("Offer draw").tap()
    mia.button("Decline").click()
    expect(leo.log).to_contain_text("mia declined the draw.")
    expect(leo.button("Withdraw")).to_have_count(0)

    # Each node has one of the players, so one page sees the kill as the end of its connection.
    owner = mia.page.evaluate(OWNER, match)
    cut_off = mia if owner == "a" else leo
    for tab in (mia, leo):
        tab.expects_outage = True
        tab.page.evaluate(NOTE_CLOCKS, [match, owner])
    nodes["ab".index(owner)].kill()
    at_kill = eventually(lambda: cut_off.page.evaluate("noted.atKill"))
    for tab in (mia, leo):
        afterwards = eventually(lambda tab=tab: tab.page.evaluate("noted.afterwards"))
        assert afterwards["mia"] == at_kill["mia"]
        assert abs(seconds(afterwards["leo"]) - seconds(at_kill["leo"])) <= 1
        expect(seat_of(tab, "leo")).to_have_class(re.compile("running"))

    for tab, move in [(leo, "b8 c6"), (mia, "d1 h5"), (leo, "g8 f6"), (mia, "h5 f7")]:
        take_turn(tab, *move.split())
    expect(mia.headline).to_have_text("You won!")
    expect(leo.cell("e8")).to_have_accessible_name(re.compile("king.*check"))
    moves = ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
    expect(listed_moves(leo)).to_have_text(moves)
    leo.say("well played")
    expect(mia.log).to_contain_text("leo well played")

    with cut_off.page.expect_download() as download:
        cut_off.page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename.endswith(".pgn")
    with Path(download.value.path()).open() as file:
        game = pgn.read_game(file)
    assert [node.san() for node in game.mainline()] == moves
    assert game.end().board().outcome().winner == chess.WHITE


def test_go_on_nine_lines_through_the_count(cluster, browse):
    a, b = cluster.start("ab")
    mia, leo = browse(a, "mia"), browse(b, "leo", device=PHONE)
    match = host(mia, "go", size=9, komi=6.5, rules="area", clock_bank=600, clock_periods="5x30")
    go_to(leo, "join", match)
    expect(seat_of(mia, "leo")).to_contain_text("+ 5 \N{MULTIPLICATION SIGN} 30 s")

    # Black walls off five columns, and White four. Then White throws a stone into Black's side.
    for row in range(1, 10):
        take_turn(mia, f"E{row}")
        take_turn(leo, f"F{row}")
    take_turn(mia, "C3")
    take_turn(leo, "B7")
    for tab in (mia, leo):
        expect(tab.headline).to_have_text("Your move")
        tab.button("Pass").click()

    expect(leo.button("Accept the count")).to_be_visible()
    expect(mia.cell("H5")).to_have_accessible_name("H5, empty, White's territory")
    leo.button("Accept the count").tap()
    expect(leo.headline).to_have_text("Waiting for mia")
    play(mia, "B7")
    dead = re.compile("dead white stone.*Black's territory")
    for tab in (mia, leo):
        expect(tab.cell("B7")).to_have_accessible_name(dead)
    expect(seat_of(leo, "mia")).to_contain_text("Points 45")
    expect(seat_of(leo, "leo")).to_contain_text("Points 42.5")
    expect(leo.page.locator(".owned")).to_have_count(35 + 27)
    assert leo.barriers() == []
    leo.button("Accept the count").tap()
    mia.button("Accept the count").click()
    expect(mia.headline).to_have_text("You won!")
    expect(leo.headline).to_have_text("mia won")
    expect(mia.page.locator(".ordinal").last).to_have_text("22")
    expect(listed_moves(mia).last).to_have_text(re.compile("^(mia|leo): accept$"))

    with mia.page.expect_download() as download:
        mia.page.get_by_role("link", name="Download").click()
    assert "RE[B+2.5]" in Path(download.value.path()).read_text()
