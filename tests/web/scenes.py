"""Brings a browser to a telling moment of each example game, for pictures and for checks.

A scene yields the name of each moment when the tab has reached it.
"""

import re

from playwright.sync_api import expect

from scotland.rules import ScotlandYard
from tests.support.examples import FOGBOUND, LANTERNS, SKERRIES, THORNS
from tests.web.seats import Seat, play_on, seeded

GAMES = [*map(seeded, (THORNS, SKERRIES, LANTERNS, FOGBOUND)), ScotlandYard()]
NAMES = ("leo", "ida", "sam")


def hand(tab):
    return tab.page.get_by_role("group", name="You · hand")


def cards(tab, offer):
    """The cards of the player's hand that are buttons: `offer` is "play" or "pick"."""
    if offer == "pick":
        return hand(tab).locator("[aria-pressed=false]")
    return hand(tab).get_by_role("button", name=re.compile("^Play "))


def land(tab, corner, path):
    tab.spot(corner).click()
    tab.spot(path).click()
    tab.button("Land here").click()


def place_ship(tab, ship, way, row, column):
    tab.form.get_by_role("button", name=re.compile(f"^{ship}")).click()
    tab.button(way).click()
    tab.cell(f"{column}{row}").click()


def thorns(node, tab):
    match = tab.create("Thorns")
    others = [Seat(node, name, match) for name in NAMES]
    for _ in range(2):
        cards(tab, "pick").last.click()
    yield "passing"
    cards(tab, "pick").first.click()
    tab.form.get_by_role("button", name="Pass to").click()
    expect(tab.form).to_have_count(0)
    for left in (12, 11):
        play_on(others)
        cards(tab, "play").first.click()
        expect(hand(tab).locator(".card")).to_have_count(left)
    play_on(others)
    expect(tab.headline).to_have_text("Your move")
    yield "playing"


def skerries(node, tab):
    match = tab.create("Skerries")
    others = [Seat(node, name, match) for name in NAMES]
    tab.spot(19).click()
    yield "landing"
    tab.spot("19-25").click()
    tab.button("Land here").click()
    expect(tab.headline).to_have_text("Waiting for leo")
    for seat, corner in zip([*others, *others[::-1]], (9, 41, 35, 15, 32, 43), strict=True):
        [action] = seat.state.actions
        seat.play(f"land {corner} {action.blanks['path'].cases[str(corner)].choices[0]}")
    land(tab, 23, "23-29")
    expect(tab.button("End turn")).to_be_visible()
    yield "playing"
    tab.button("Trade…").click()
    tab.page.get_by_role("button", name="More: You give").first.click()
    tab.page.get_by_role("button", name="More: You get").last.click()
    yield "trading"


def lanterns(node, tab):
    match = tab.create("Lanterns", role="Amber keeper")
    roles = ("amber-seeker", "teal-keeper", "teal-seeker")
    seeker, keeper, rival = (
        Seat(node, name, match, f"match.role={it}") for name, it in zip(NAMES, roles, strict=True)
    )
    expect(tab.button("Start now")).to_be_visible()
    yield "waiting"
    tab.button("Start now").click()
    tab.page.get_by_label("Clue", exact=True).fill("journey")
    tab.page.keyboard.press("Enter")
    expect(tab.caption).to_contain_text("journey")
    key = keeper.state.status["key"]
    words = {kind: [it for it in key if key[it] == kind] for kind in key.values()}
    for word in words["Amber"][:2]:
        seeker.play(f"light {word}")
    keeper.play("clue outdoors 2")
    for word in (words["Teal"][0], words["dark"][0]):
        rival.play(f"light {word}")
    tab.page.get_by_label("Clue", exact=True).fill("evening")
    yield "playing"


def fogbound(node, tab):
    other = Seat(node, "leo", tab.create("Fogbound"))
    place_ship(tab, "barque", "across", 2, "B")
    tab.button("Place the ship").click()
    expect(tab.button("barque (4)")).to_have_count(0)
    place_ship(tab, "ketch", "down", 4, "G")
    yield "placing"
    tab.button("Scatter the rest").click()
    other.play("scatter")
    [own] = (it for it in other.state.boards if it.pieces)
    ship = own.pieces[-1]
    shots = [(it.y + 1, "ABCDEFGH"[it.x]) for it in (ship.pos, *ship.span, own.pieces[0].pos)]
    for (row, column), answer in zip([(8, "A"), *shots], ("E5", "C2", "D2", "A7"), strict=True):
        tab.move(f"{column}{row}")
        expect(tab.headline).to_have_text("Waiting for leo")
        other.play(answer)
    expect(tab.headline).to_have_text("Your move")
    expect(tab.page.locator(".recent")).to_have_count(1)
    yield "playing"


def scotland(node, tab):
    match = tab.create("Scotland Yard")
    others = [Seat(node, name, match) for name in NAMES]
    for number, square in enumerate((43, 29, 30, 38), 1):
        expect(tab.caption).to_contain_text(f"Round {number} ")
        tab.spot(square).click()
        for at, seat in enumerate(others, 1):
            seat.play((at, 9 * at, 9 * at + 1, 17 * at + 1)[number - 1])
    expect(tab.caption).to_contain_text("Round 5 ")
    yield "playing"


SCENES = {scene.__name__: scene for scene in (thorns, skerries, lanterns, fogbound, scotland)}
