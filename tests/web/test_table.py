"""The generic table, with games of which it knows nothing."""

from playwright.sync_api import expect

from tests.web import games
from tests.web.games import HOSTILE


def test_text_and_a_long_list_of_moves(sit):
    tab = sit(games.Bids())
    assert tab.page.locator("pre").inner_text() == "pot  7\n  <you>"
    tab.page.get_by_label("Find or type a move").fill("bid 39")
    expect(tab.page.get_by_role("group", name="Moves").get_by_role("button")).to_have_count(11)
    tab.button("Bid 399").click()
    expect(tab.caption).to_have_text("Played b399")


def test_fields_alone_and_a_typed_move(sit):
    tab = sit(games.Riddle())
    expect(tab.page.get_by_role("definition")).to_have_text(["4", "oak, elm"])
    tab.page.get_by_label("Find or type a move").fill("pine")
    tab.page.keyboard.press("Enter")
    expect(tab.caption).to_have_text("Played pine")


def test_a_card_with_several_moves_asks_which(sit):
    tab = sit(games.Hand())
    moves = tab.page.get_by_role("group", name="Moves").get_by_role("button")
    expect(tab.page.get_by_role("img", name="30 cards, face down")).to_be_visible()
    expect(tab.button("Play 2♥")).to_have_count(0)
    expect(moves).to_have_text(["Draw"])
    tab.button("Play 8♣").click()
    expect(moves).to_have_text(["Call hearts", "Call spades"])
    tab.page.keyboard.press("Escape")
    expect(moves).to_have_text(["Draw"])
    tab.button("Play 8♣").click()
    tab.button("Call spades").click()
    expect(tab.caption).to_have_text("Played 8 spades")


def test_a_piece_is_chosen_before_its_target(sit):
    tab = sit(games.Pawns())
    expect(tab.cell("b2")).to_have_accessible_name("b2, empty")
    tab.cell("c1").click()
    tab.move("b2")
    expect(tab.caption).to_have_text("Played c1b2")


def test_a_click_high_in_a_column_drops_a_piece(sit):
    tab = sit(games.Wells())
    tab.cell("row 3, column 2").click()
    tab.cell("row 1, column 1").click()
    expect(tab.caption).to_have_text("Played left")


def test_markup_from_games_and_players_stays_text(embed, browse):
    node = embed(games.Hostile())
    tab, requests = browse(node, "mia"), []
    tab.page.on("request", lambda request: requests.append(request.url))
    match = tab.create(HOSTILE, talk=True, flavour=HOSTILE)
    troll = node.player("troll")
    troll.ok("OBS", match)
    troll.ok("MSG", match, HOSTILE)
    expect(tab.log).to_have_text(f"(watching) troll {HOSTILE}")
    expect(tab.caption).to_have_text(HOSTILE)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    tab.say(HOSTILE)
    assert troll.update("message")["text"] == HOSTILE

    tab.button(HOSTILE).click()
    expect(tab.log.locator("p")).to_have_text(
        [f"(watching) troll {HOSTILE}", f"mia {HOSTILE}", HOSTILE, f"★ {HOSTILE} {HOSTILE}"]
    )
    expect(tab.page.locator("body script, main img, #toasts img")).to_have_count(0)
    assert [url for url in requests if not url.endswith("/icon.svg")] == []


def test_the_policy_stops_markup_that_did_get_in(embed, browse):
    tab = browse(embed(), "mia")
    tab.page.evaluate(
        "markup => document.body.insertAdjacentHTML('beforeend', markup)",
        """<button onclick="document.title = 'run'">Trap</button>""",
    )
    tab.button("Trap").click()
    assert tab.page.title() == "tictac"
    [fault] = tab.until(tab.faults)
    assert "Content Security Policy" in fault
    tab.forget_faults()
