"""Filling the blanks of a move, by pointer and by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.web import games
from tests.web.gallery import GALLERY, HAND, RAILS, exhibit
from tests.web.games import HOSTILE
from tests.web.seats import Seat
from tictac import Action, Board, Number, Pick, Piece, Pos


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)


def test_cards_are_picked_by_keyboard_and_one_too_many_replaces_the_first(sit):
    tab = sit(GALLERY["blank-cards"])
    tab.tab_to(tab.button("Pass"))
    press(tab, "Enter")
    expect(tab.page.get_by_role("alert")).to_have_text("cards: choose 3.")
    press(tab, "Enter", *["Space", "Tab"] * 4)
    expect(tab.page.get_by_role("button", pressed=True)).to_have_count(3)
    tab.tab_to(tab.button("Pass"))
    press(tab, "Enter")
    expect(tab.caption).to_have_text("Played pass 7C 10D KS")


def test_a_link_is_picked_by_keyboard(sit):
    tab = sit(GALLERY["blank-places"])
    press(tab, "ArrowRight", "ArrowDown")
    expect(tab.spot("cob-dun")).to_be_focused()
    press(tab, "ArrowLeft")
    expect(tab.spot("bay-dun")).to_be_focused()
    expect(tab.spot("bay-dun")).to_have_accessible_name("bay-dun, from Bayford to Dunmore, 2")
    press(tab, "Space", "Tab", "Tab", "Enter")
    expect(tab.caption).to_have_text("Played build bay-dun")


def test_a_piece_and_then_a_cell_are_picked(sit):
    tab = sit(GALLERY["blank-cells"])
    offered = tab.page.get_by_role("gridcell", name="can be picked")
    expect(offered).to_have_count(4)
    tab.cell("C2").click()
    expect(offered.first).to_have_accessible_name("A1, empty, can be picked")
    tab.button("Pick one on the table").click()
    press(tab, "ArrowRight", "Enter")
    tab.button("Sail").click()
    expect(tab.caption).to_have_text("Played move ketch B1")


def test_amounts_keep_to_their_limits_and_may_be_nothing(sit):
    tab = sit(GALLERY["blank-amounts"])
    tab.button("More: You give: salt").click()
    expect(tab.button("More: You give: salt")).to_be_disabled()
    wool = tab.page.get_by_role("spinbutton", name="You give: wool")
    wool.fill("9")
    expect(wool).to_have_value("2")
    wool.press("ArrowDown")
    wool.press("Enter")
    expect(tab.caption).to_have_text("Played offer wool:1,salt:1 for nothing")


def test_a_later_blank_follows_an_earlier_one(sit):
    tab = sit(GALLERY["blank-depending"])
    amount = tab.page.get_by_role("spinbutton")
    expect(amount).to_have_count(0)
    tab.button("wool").click()
    amount.fill("4")
    tab.button("salt").click()
    amount.press("Enter")
    expect(tab.page.get_by_role("alert")).to_have_text("amount: give a number from 1 to 2.")
    tab.button("wool").click()
    tab.button("Sell").click()
    expect(tab.caption).to_have_text("Played sell wool 4")


def test_a_draft_outlives_a_refusal_and_another_players_move(embed, browse):
    node = embed(games.Auction())
    tab = browse(node, "mia")
    other = Seat(node, "leo", tab.create("auction"))
    coins, remark = (
        tab.page.get_by_role("spinbutton"),
        tab.page.get_by_role("textbox", name="remark"),
    )
    tab.button("lamp").click()
    coins.fill("7")
    remark.press_sequentially("drat")
    press(tab, "Enter")
    expect(tab.page.locator("#toasts")).to_have_text("Mind your language.")

    press(tab, "Home")
    other.play("bid vase 1 mine")
    expect(tab.button("Bid 2+")).to_be_visible()
    tab.page.keyboard.type("key=1 ")
    press(tab, *["Delete"] * 4, *"ok", "Enter")
    expect(tab.events.locator("p")).to_have_text(["bid vase 1 mine", "bid lamp 7 key=1 ok"])
    expect(remark).to_have_value("")
    expect(coins).to_have_value("3")


def test_the_main_move_comes_first_and_a_form_can_be_left(sit):
    bet = Action("bet {chips}", "Bet", blanks={"chips": Number(1, 5)}, keys=["b"])
    tab = sit(exhibit("poker", Action("fold"), bet, Action("check", keys=["space"], main=True)))
    moves = tab.page.get_by_role("group", name="Moves").get_by_role("button")
    expect(moves).to_have_text([re.compile(it) for it in ("^check", "^fold", "^Bet…")])
    press(tab, "b", "ArrowUp", "Escape")
    expect(tab.button("Bet…")).to_be_focused()
    press(tab, "Enter", "Enter")
    expect(tab.caption).to_have_text("Played bet 2")


@pytest.mark.parametrize(
    ("shown", "action", "name"),
    [
        ({"zones": [HAND]}, {"piece": "QH"}, "Play Q♥"),
        ({"boards": [RAILS]}, {"place": "cob"}, "cob, Cobham, 3, legal move"),
        ({"boards": [RAILS]}, {"piece": "train"}, "train (mia) on Bayford, legal move"),
    ],
)
def test_a_move_on_the_table_may_have_blanks(sit, shown, action, name):
    blanks = {"way": Pick(["up", "down"])}
    tab = sit(exhibit("turn", Action("turn {way}", blanks=blanks, **action), **shown))
    tab.button(name).click()
    tab.button("down").click()
    tab.button("Play").click()
    expect(tab.caption).to_have_text("Played turn down")


def test_choices_that_a_click_cannot_tell_apart_and_long_lists_are_chips(sit):
    pieces = [Piece(it, Pos(0, 0), it) for it in "ab"]
    blanks = {"piece": Pick(["a", "b"]), "word": Pick([f"w{it}" for it in range(500)])}
    tab = sit(
        exhibit(
            "many", Action("name {piece} {word}", blanks=blanks), board=Board(1, 1), pieces=pieces
        )
    )
    tab.button("b").click()
    tab.page.get_by_role("searchbox").fill("w499")
    tab.button("w499").click()
    tab.button("Play").click()
    expect(tab.caption).to_have_text("Played name b w499")


def test_markup_in_maps_panels_and_blanks_stays_text(embed, browse):
    tab, requests = browse(embed(games.HostilePanels()), "mia"), []
    tab.page.on("request", lambda request: requests.append(request.url))
    tab.create("panels", role=HOSTILE)
    expect(tab.events).to_have_text(HOSTILE)
    expect(tab.page.get_by_role("cell")).to_have_text(HOSTILE)
    tab.button("constructor").click()
    tab.button(f"More: {HOSTILE}: toString").click()
    tab.button(HOSTILE).last.click()
    expect(tab.caption).to_have_text("Played go constructor toString:1")
    expect(tab.headline).to_have_text(f"{HOSTILE} won: your team!")
    expect(tab.page.locator("body script, main img, main image")).to_have_count(0)
    assert [url for url in requests if not url.endswith("/icon.svg")] == []
