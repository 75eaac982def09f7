"""The top of the lobby: chess and go, their grids of clocks, and the form for a new match."""

import re

from playwright.sync_api import expect

from tests.support.players import eventually
from tests.web.tabs import PHONE


def tile(tab, game, clock):
    return tab.region(game).get_by_role("button", name=re.compile(f"^{re.escape(clock)}"))


def watcher(node):
    eve = node.player("eve")
    eve.ok("MOD", "json")
    return eve


def test_a_clock_seeks_until_it_is_pressed_again_or_somebody_asks_for_the_same(club, browse):
    mia, eve = browse(club, "mia"), watcher(club)
    expect(mia.page.locator(".game h2")).to_have_text(["Chess", "Go", "Tic-tac-toe"])

    def sought():
        return sorted(it["terms"].get("bank", 0) for it in eve.ok("LSG")["matches"])

    place = tile(mia, "Chess", "1+0").bounding_box()
    for clock, banks in (("1+0", [60]), ("3 days", [0, 60]), ("3+2", [0, 180])):
        tile(mia, "Chess", clock).click()
        expect(tile(mia, "Chess", clock)).to_have_attribute("aria-pressed", "true")
        assert sought() == banks
    assert tile(mia, "Chess", "1+0").bounding_box() == place
    assert mia.barriers() == []
    tile(mia.reload(), "Chess", "3 days").get_by_text("Cancel").click()
    eventually(lambda: sought() == [180])
    expect(mia.toasts).to_be_empty()

    assert eve.ok("QUE", "chess", "clock.bank=180")["phase"] == "waiting"
    state = eve.ok("QUE", "chess", "clock.bank=180", "clock.increment=2")
    assert mia.match == state.match
    assert state["terms"]["chat"] == "separate"


def test_a_match_that_starts_ends_the_search_for_another(club, browse):
    mia, leo = browse(club, "mia"), club.player("leo")
    tile(mia, "Chess", "1+0").click()
    leo.ok("NEW")
    mia.join("leo")
    eventually(lambda: leo.ok("LSG", "game=chess")["total"] == "0")


def test_a_cancel_that_comes_too_late_loses_no_match(club, browse):
    leo, mia = club.player("leo"), browse()

    def relay(page_end):
        def pass_on(line):
            if line.startswith(("DEC", "PLA")):
                leo.ok("QUE", "go", "clock.bank=300", "clock.periods=5x10")
            server.send(line)

        server = page_end.connect_to_server()
        page_end.on_message(pass_on)

    mia.page.route_web_socket("**/ws", relay)
    tile(mia.visit(club).log_in("mia"), "Go", "5 min").click()
    tile(mia, "Go", "5 min").get_by_text("Cancel").click()
    assert leo.ok("OBS", mia.match)["status"] == "playing"
    expect(mia.page.locator(".toast.bad")).to_have_count(0)


def test_a_bot_is_private_and_plays_the_chosen_level_and_side(club, browse):
    mia, eve = browse(club, "mia", device=PHONE), watcher(club)
    mia.button("Play a bot", within="Chess").tap()
    expect(mia.button("Play")).to_be_focused()
    mia.page.get_by_label("Level").select_option("Beginner")
    mia.page.get_by_role("radio", name="Black").check()
    assert mia.barriers() == []
    mia.button("Play").tap()
    first = mia.match
    assert eve.ok("LSG")["total"] == 0
    assert eve.ask("OBS", first).code == "no_such_match"

    def seating():
        return mia.page.evaluate(
            """async (id) => {
                const { state } = (await import("/static/net/client.js")).matches.record(id);
                return [state.seat, Object.values(state.botLevels)];
            }""",
            mia.match,
        )

    assert seating() == [1, ["beginner"]]
    mia.button("Resign").click()
    mia.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    mia.button("Rematch").click()
    expect(mia.page).not_to_have_url(re.compile(first))
    assert seating() == [0, ["beginner"]]


def test_the_form_sends_custom_clocks_and_others_see_them(club, browse):
    mia, leo, eve = browse(club, "mia"), browse(club, "leo"), watcher(club)
    mia.button("Custom", within="Go").click()
    mia.page.get_by_role("combobox", name="Clock").select_option("bank")
    mia.page.get_by_label("Minutes each").fill("")
    mia.button("Create").click()
    expect(mia.page.get_by_role("alert")).to_have_text("Give each player some minutes.")
    typed = {"Minutes each": "2.5", "Increment (s)": "1", "Overtime periods": "3", "Board": "9"}
    for label, value in typed.items():
        mia.page.get_by_role("spinbutton", name=label).fill(value)
    mia.page.get_by_role("radio", name="White").check()
    mia.button("Create").click()
    state = eve.ok("OBS", mia.match)
    clocks = {"bank": 150, "increment": 1, "periods": 3, "period": 30}
    assert state["terms"] == {**clocks, "chat": "separate", "seat": "1"}

    mia.page.go_back()
    terms = eve.ok("OBS", mia.create("Chess", clock="days", talk=True, Days=1.5))["terms"]
    assert (terms["move"], terms["slow"], terms.get("chat", "open")) == (129_600, True, "open")
    expect(leo.region("Open matches").get_by_role("listitem")).to_contain_text(
        [
            re.compile("Go 150 s \\+ 1 s \\+ 3.30 s.*You play Black"),
            re.compile("Chess 1.5 days a move.*Random sides"),
        ]
    )


def test_any_game_has_a_quick_match_by_clock(embed, browse):
    node = embed()
    leo = node.player("leo")
    leo.ok("QUE", "tictactoe")
    match = leo.ok("QUE", "tictactoe", "clock.move=20").match
    assert browse(node, "mia").create("Tic-tac-toe", "quick", Seconds=20) == match


def test_a_cluster_that_is_being_upgraded_is_sent_nothing_new(club, browse):
    mia, sent = browse(), []

    def relay(page_end):
        server = page_end.connect_to_server()
        page_end.on_message(lambda line: (sent.append(line), server.send(line)))
        server.on_message(
            lambda line: page_end.send(re.sub(r'("matchOptions":)\[.*?]', r"\1[]", line))
        )

    mia.page.route_web_socket("**/ws", relay)
    mia.visit(club).log_in("mia").start("Chess", "Quick match")
    mia.page.go_back()
    mia.button("Cancel Chess").click()
    expect(mia.my_matches).to_have_count(0)
    mia.create("Go", "bot", Seconds=30)
    assert not re.search(r"DEC|match\.|clock\.|level=(?!strong)", "\n".join(sent))
