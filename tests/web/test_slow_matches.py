"""Coming back to slow matches: the list of them, and the player whom the browser keeps."""

import re

from playwright.sync_api import expect

from tests.support.players import eventually

DAY = 24 * 3600
COUNT_TONES = """
    window.tones = 0;
    OscillatorNode.prototype.start = () => window.tones++;
    OscillatorNode.prototype.stop = () => {};
"""


def slow_match(host, tab, days=3, seat=0):
    """A slow match that the tab's player has accepted. The tab is back in the lobby."""
    clock = [f"clock.move={days * DAY}", "match.slow=yes", f"match.seat={seat}"]
    match = host.ok("NEW", *clock).match
    tab.join(host.name)
    tab.page.go_back()
    return match


def test_a_closed_browser_comes_back_to_its_matches_with_those_at_its_turn_first(embed, browse):
    node = embed(grace=0)
    ana, bob, cem, dan = map(node.player, ("ana", "bob", "cem", "dan"))
    mia = browse(node, "mia")
    slow_match(ana, mia, days=1)
    moved = slow_match(bob, mia, days=7)
    slow_match(cem, mia, days=3, seat=1)
    resigned = slow_match(dan, mia)
    kept = mia.page.context.storage_state()
    mia.page.context.close()
    ana.update("presence", here="no")
    bob.ok("PLA", moved, 5)
    dan.ok("PLA", resigned, "resign")

    mia = browse(node, storage_state=kept)
    rows = ["cem.*Your move · 2 days 23 h", "bob.*Your move · 6 days 23 h", "You won", "ana.*23 h"]
    expect(mia.my_matches).to_have_text([re.compile(it) for it in rows])
    expect(mia.page).to_have_title("(2) Your move · tictac")
    expect(mia.toasts).to_be_empty()
    assert mia.barriers() == []
    mia.my_matches.get_by_role("link", name="Open").click()
    assert mia.match == resigned
    mia.page.go_back()
    expect(mia.my_matches).to_have_count(3)


def test_a_turn_sounds_on_any_page_unless_that_is_muted(embed, browse):
    node, mia = embed(), browse()
    ana = node.player("ana")
    mia.page.add_init_script(COUNT_TONES)
    first, second = slow_match(ana, mia.visit(node).log_in("mia")), slow_match(ana, mia)
    mia.page.get_by_role("link", name="Cluster").click()
    assert mia.page.evaluate("tones") == 0
    ana.ok("PLA", first, 5)
    expect(mia.page).to_have_title("(1) Your move · Cluster · tictac")
    assert mia.page.evaluate("tones") > 0
    ana.ok("OFR", second, "draw")
    expect(mia.toasts).to_contain_text("ana asks for a draw in Tic-tac-toe")

    mia.page.get_by_role("switch", name="Sound").click()
    expect(mia.reload().page.get_by_role("switch", name="Sound")).not_to_be_checked()
    mia.page.get_by_role("link", name="Play").click()
    expect(mia.my_matches).to_have_count(2)
    ana.ok("PLA", second, 5)
    expect(mia.page).to_have_title("(2) Your move · tictac")
    assert mia.page.evaluate("tones") == 0


def test_a_second_tab_can_be_either_player_and_costs_the_first_nothing(embed, browse):
    node = embed()
    mia = browse(node, "mia")
    slow_match(node.player("ana"), mia)
    leo = browse(node, "leo", beside=mia)
    third = browse(node, beside=mia)
    third.button("Continue as mia").click()
    expect(third.my_matches).to_have_count(1)
    expect(mia.sign).to_contain_text("another window")
    leo.reload()
    expect(leo.page.locator("#who")).to_have_text("leo")
    for tab in (mia, third, leo):
        tab.page.close()
    expect(browse(node, beside=mia).my_matches).to_have_count(1)


def test_a_new_name_can_keep_the_old_ones_seats(embed, browse):
    node = embed()
    ana, tab = node.player("ana"), browse(node, "mia")
    match = slow_match(ana, tab)
    tab.button("mia: change your name").click()
    tab.button("Keep the seats").click()
    tab.log_in("ida").button("ida: change your name").click()
    expect(tab.page.get_by_role("button", name="Continue as")).to_have_text(["Continue as mia"])
    assert tab.barriers() == []
    ana.ok("PLA", match, 5)
    tab.page.get_by_label("Your name", exact=True).fill(" MIA ")
    tab.page.keyboard.press("Enter")
    expect(tab.my_matches).to_contain_text(["Your move"])

    ana.ok("PLA", match, "resign")
    expect(tab.my_matches).to_contain_text(["You won"])
    tab.button("mia: change your name").click()
    expect(tab.page.get_by_label("Your name", exact=True)).to_be_visible()
    expect(tab.page.get_by_role("button", name="Continue as")).to_have_count(0)


def test_a_player_whose_name_is_in_use_is_kept_until_it_is_free(embed, browse):
    node = embed()
    ana, tab = node.player("ana"), browse(node, "mia")
    tab.open("about:blank")
    eventually(lambda: ana.ok("WHO")["total"] == "1")
    other = node.player("mia")
    expect(tab.visit(node).page.get_by_role("alert")).to_contain_text("mia")
    other.ok("BYE")
    tab.button("Continue as mia").click()
    expect(tab.page.locator("#who")).to_have_text("mia")


def test_the_player_that_the_first_release_kept_is_resumed(embed, browse):
    node = embed()
    mia, tab = node.player("mia"), browse(node)
    mia.ok("NEW")
    tab.page.evaluate(
        "(it) => localStorage['tictac.player'] = JSON.stringify(it)",
        {"name": "mia", "token": mia.token},
    )
    expect(tab.reload().my_matches).to_have_count(1)
