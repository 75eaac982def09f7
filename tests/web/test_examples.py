"""The example games, each played to its end with the page's own controls."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support.examples import FOGBOUND, LANTERNS, SKERRIES, THORNS
from tests.support.players import eventually
from tests.web.scenes import GAMES, NAMES, SCENES, cards, hand, land, place_ship
from tests.web.seats import Seat, play_on, seeded
from tests.web.tabs import DESKTOP, OUT_OF_SIGHT, PHONE


@pytest.mark.parametrize("game", SCENES)
def test_a_game_fits_the_screen_and_has_no_barriers(embed, browse, game):
    node = embed(*GAMES)
    tab = browse(node, "mia", reduced_motion="reduce")
    for moment in SCENES[game](node, tab):
        tab.await_layout()
        assert tab.page.evaluate(OUT_OF_SIGHT) == [], moment
        assert tab.barriers() == [], moment
        tab.page.set_viewport_size(PHONE["viewport"])
        tab.await_layout()
        width = tab.page.evaluate("document.documentElement.scrollWidth")
        assert width == PHONE["viewport"]["width"], moment
        tab.page.set_viewport_size(DESKTOP["viewport"])


def test_thorns_on_a_phone(embed, browse):
    node = embed(seeded(THORNS))
    tab = browse(node, "mia", device=PHONE, reduced_motion="reduce")
    match = tab.create("Thorns", Deals=1)
    others = [Seat(node, name, match) for name in NAMES]
    for _ in range(2):
        cards(tab, "pick").first.tap()
    play_on(others)
    expect(tab.players.get_by_role("timer")).to_have_count(1)
    cards(tab, "pick").first.tap()
    passed = (
        hand(tab)
        .get_by_role("button", pressed=True)
        .evaluate_all("all => all.map((it) => it.dataset.key)")
    )
    tab.button("Pass to leo").tap()
    expect(tab.form).to_have_count(0)
    assert len(passed) == 3 and set(passed) < set(others[0].state.status["hand"])

    for left in reversed(range(13)):
        play_on(others)
        cards(tab, "play").first.tap()
        expect(hand(tab).locator(".slot")).to_have_count(left)
    play_on(others)
    expect(tab.headline).to_contain_text("won")
    end = others[0].state
    assert end.finished
    expect(tab.players.locator(".score")).to_have_text(
        [f"Thorns {it}" for it in end.status["thorns"]]
    )
    expect(tab.reload().events.locator("p")).to_have_text(end.log)


def test_lanterns_with_roles_chosen_in_three_ways(embed, browse):
    node = embed(seeded(LANTERNS))
    keeper, seeker = browse(node, "mia"), browse(node, "leo")
    match = keeper.create("Lanterns", role="Teal keeper")
    keeper.page.get_by_role("button", name="Amber keeper").click()
    expect(keeper.page.get_by_role("button", pressed=True)).to_have_text("Amber keeper mia")
    seeker.join("mia")
    expect(seeker.page.get_by_role("button", name="Amber keeper")).to_be_disabled()
    seeker.page.get_by_role("button", name="Amber seeker").click()
    expect(keeper.players).to_contain_text("Amber seeker")
    rivals = [Seat(node, name, match) for name in ("ida", "sam")]
    keeper.button("Start now").click()
    expect(keeper.headline).to_have_text("Your move")
    rivals.sort(key=lambda seat: -len(seat.state.status["key"]))
    key = rivals[0].state.status["key"]
    words = {kind: [it for it in key if key[it] == kind] for kind in key.values()}
    first, *rest = words["Amber"]

    clue = keeper.page.get_by_label("Clue", exact=True)
    clue.fill(first)
    keeper.button("More: Words").click()
    keeper.button("Give the clue").click()
    expect(keeper.page.locator("#toasts")).to_contain_text(f"{first} is on the table")
    expect(clue).to_have_value(first)
    clue.fill("shine")
    clue.press("Enter")
    expect(seeker.caption).to_have_text("Amber's clue is shine, 2.")
    seeker.button(f"Play {first}").click()
    seeker.button("Stop here").click()
    expect(seeker.events).to_contain_text("leo stops.")
    rivals[0].play("clue gloom 1")
    rivals[1].play(f"light {words['dark'][0]}")

    expect(clue).to_have_value("")
    clue.fill("all")
    keeper.page.get_by_role("spinbutton", name="Words").fill(str(len(rest)))
    clue.press("Enter")
    for word in rest:
        seeker.button(f"Play {word}").click()
        expect(seeker.page.get_by_role("img", name=f"{word}, Amber")).to_be_visible()
    for tab in (keeper, seeker):
        expect(tab.headline).to_have_text("Amber won: your team!")
    expect(keeper.players.get_by_text("winner")).to_have_count(2)
    assert seeker.barriers() == []


def test_fogbound_and_its_replay(embed, browse):
    node = embed(seeded(FOGBOUND))
    tab = browse(node, "mia")
    other = Seat(node, "leo", tab.create("Fogbound"))
    expect(tab.form).to_contain_text("Choose the ship first")
    place_ship(tab, "barque", "down", 2, "B")
    other.play("scatter")
    expect(tab.players.get_by_role("timer")).to_have_count(1)
    tab.button("Place the ship").click()
    expect(tab.cell("B5")).to_have_accessible_name(re.compile(r"barque \(mia\)"))
    tab.button("Scatter the rest").click()

    expect(tab.page.get_by_role("grid")).to_have_count(2)
    [fleet] = (grid.pieces for grid in other.state.boards if grid.pieces)
    cells = [f"{'ABCDEFGH'[it.x]}{it.y + 1}" for ship in fleet for it in (ship.pos, *ship.span)]
    waters = tab.page.get_by_role("grid", name="leo's waters")
    for cell in cells:
        tab.move(cell)
        expect(waters.get_by_role("gridcell", name=f"{cell}, hit")).to_be_visible()
        other.play_any()
    expect(tab.headline).to_have_text("You won!")

    tab.page.get_by_role("link", name="Replay").click()
    hits = waters.get_by_role("gridcell", name=", hit")
    expect(tab.page.get_by_label("Step", exact=True)).to_have_attribute("max", str(other.state.seq))
    tab.button("Last").click()
    expect(hits).to_have_count(len(cells))
    tab.button("Previous").click()
    expect(hits).to_have_count(len(cells) - 1)
    expect(tab.events.locator("p").last).to_contain_text("leo fires")


class Settler:
    """Plays Skerries in a tab, and counts the kinds of move that it has made there."""

    def __init__(self, tab, partner):
        self.tab, self.partner, self.made = tab, partner, Counter()

    def press(self, label):
        """Press the button that plays a move, and wait until the tab shows the state after it."""
        seq = self.partner.state.seq
        self.tab.button(label).click()
        eventually(lambda: self.partner.state.seq > seq)
        self.made[label] += 1
        self.catch_up()

    def catch_up(self):
        state = self.partner.state
        expect(self.tab.events.locator("p")).to_have_text(state.log)
        expect(self.tab.caption).to_have_text(state.caption)
        expect(self.tab.form).to_have_count(0)

    def begin(self, label):
        """Open a move's form, if the move is offered."""
        if offered := self.tab.button(f"{label}…").count():
            self.tab.button(f"{label}…").click()
        return offered

    def build(self, kind):
        if offered := self.begin(kind):
            self.tab.page.locator(".map").get_by_role("button").last.click()
            self.press(kind)
        return offered

    def swap(self):
        if self.begin("Market"):
            give = self.tab.form.get_by_role("group", name="Give 3")
            if not give.get_by_role("button", pressed=True).count():
                give.get_by_role("button").first.click()
            self.tab.form.get_by_role("group", name="Get 1").get_by_role("button").last.click()
            self.press("Market")

    def trade(self):
        self.begin("Trade")
        self.tab.page.get_by_role("button", name="More: You give").first.click()
        self.tab.page.get_by_role("spinbutton", name="You get: fish").fill("2")
        self.press("Trade")
        assert re.fullmatch(r"mia offers 1 \w+ for 2 fish\.", self.partner.state.caption)
        self.partner.play("decline")
        self.catch_up()

    def hear_offer(self):
        """The partner offers all that it has for one good, and is declined the first time."""
        held = self.partner.state.status["hand"]
        goods = [good for good, amount in held.items() for _ in range(amount)][:6]
        own = hand_of(self.tab)
        if goods and own:
            self.partner.play(f"offer {' '.join(goods)} for {own.most_common(1)[0][0]}")
            self.press("Accept the trade" if self.made["Decline"] else "Decline")


def hand_of(tab):
    faces = tab.page.get_by_role("group", name="You · goods").get_by_role("img")
    labels = faces.evaluate_all("all => all.map((it) => it.ariaLabel.split(', '))")
    return +Counter({good: int(amount) for amount, good in labels})


def test_skerries_with_every_kind_of_move(embed, browse):
    node = embed(seeded(SKERRIES))
    tab = browse(node, "mia", reduced_motion="reduce")
    partner = Seat(node, "leo", tab.create("Skerries", Points=4))
    tab.button("Start now").click()
    land(tab, 19, "19-25")
    expect(tab.headline).to_have_text("Waiting for leo")
    partner.play("land 9 9-13")
    partner.play("land 41 41-45")
    land(tab, 23, "23-29")
    expect(tab.button("End turn")).to_be_visible()

    mia = Settler(tab, partner)
    made = mia.made
    mia.trade()
    while not partner.state.finished:
        if not made["Market"]:
            mia.swap()
        while made["Path"] < 2 and mia.build("Path"):
            pass
        for kind in ("Hut", "Lighthouse"):
            if made["Market"] and not made[kind]:
                mia.build(kind)
        if not partner.state.finished:
            mia.press("End turn")
            mia.hear_offer()
            partner.play("end")
            mia.catch_up()
    expect(tab.headline).to_have_text("You won!")
    kinds = {"Path", "Hut", "Lighthouse", "Market", "Trade", "Accept the trade", "Decline"}
    assert set(made) == {*kinds, "End turn"}
    expect(tab.page.locator(".frame li", has_text="lighthouse (mia)")).to_have_count(1)
