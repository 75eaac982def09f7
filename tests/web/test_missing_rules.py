"""The page, for matches whose rules are gone."""

from playwright.sync_api import expect

from tests.reliability.test_versions import play, start
from tictac.engine.versions import NOT_SHOWN


def test_a_replay_gives_moves_and_result_and_a_running_match_says_why_it_stops(browse, cluster):
    node = start(cluster.add("a", store="sqlite"), "First")
    ana, bob = node.player("ana"), node.player("bob")
    match, running = play(ana, bob, 3, 1, 3), play(ana, bob, 2)
    node.kill()

    guest = browse().visit(start(node, ""), f"#/replay/{match}")
    expect(guest.headline).to_have_text("ana created the match")
    guest.page.keyboard.press("End")
    expect(guest.headline).to_have_text("ana won")
    guest.page.keyboard.press("ArrowLeft")
    expect(guest.headline).to_have_text("bob played 1")
    expect(guest.page.get_by_text(NOT_SHOWN).first).to_be_visible()
    guest.visit(node, f"#/match/{running}")
    expect(guest.page.get_by_text("set aside: the game ladder is not installed")).to_be_visible()
