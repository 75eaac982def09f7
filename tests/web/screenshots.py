"""Makes the pictures in docs/images anew: python -m tests.web.screenshots

Name games or elements to make only theirs. It needs `chromium` on the PATH.
"""

import contextlib
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.conftest import EmbeddedNode
from tests.web.gallery import GALLERY
from tests.web.scenes import GAMES, SCENES
from tests.web.seats import Seat, host
from tests.web.tabs import DESKTOP, PHONE, Tab
from tictac.games import chess, go

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FILLED = {
    "blank-text": lambda tab: tab.page.get_by_label("Clue", exact=True).fill("ocean"),
    "blank-number": lambda tab: tab.button("More: coins").click(),
    "blank-words": lambda tab: tab.button("hearts").click(),
    "blank-cards": lambda tab: [tab.button(it).click() for it in ("K♠", "A♥")],
    "blank-places": lambda tab: tab.spot("bay-dun").click(),
    "blank-cells": lambda tab: tab.cell("A2").click(),
    "blank-amounts": lambda tab: [
        tab.button(f"More: You {it}").click() for it in ("give: wool", "give: wool", "get: clay")
    ],
    "blank-depending": lambda tab: tab.button("wool").click(),
}
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4 cxd4 Bb4+"
NINE_LINES = (
    "E5 C5 E7 G3 E3 C3 G5 G7 F7 C7 D6 C6 D3 F3 E4 C4 H4 E2 D2 C2 F2 D7 G8 E8 F8 C8 D5 D4 G2 B4"
    " H3 D9 H6 F9 H8 G9 H9 E9 C1 B2 D1 B1 F5 C9 pass pass"
)
BLITZ = {"clock_bank": 300, "clock_increment": 3}
NINE = {"size": 9, "rules": "territory", "clock_bank": 600, "clock_periods": "5x30"}
DUELS = {
    "chess": ("chess", DESKTOP, BLITZ, ITALIAN.split()),
    "chess-phone": ("chess", PHONE, {**BLITZ, "match_seat": 1}, [*ITALIAN.split(), "Bd2"]),
    "go": ("go", DESKTOP, NINE, [*NINE_LINES.split(), "dead G7", "dead F3", "dead E2"]),
}
"""For each picture: the game, the device, the options, and the moves that lead to it."""
PLAY = """async ([match, move]) =>
    void await (await import("./static/net/client.js")).play(match, move)"""
PARTS = {"scores": ".seats", "table": ".notes", "log": ".notes"}
"""What to show of an element that does not lie on the table."""
PLAIN = """() => {
    document.querySelector(".table").style.width = "25rem";
    document.querySelector(".caption").hidden = true;
    for (const it of document.querySelectorAll(".boards")) it.style.gridAutoFlow = "column";
    for (const it of document.querySelectorAll(".boards")) it.style.gridTemplateColumns = "none";
    for (const it of document.querySelectorAll(".zones")) {
        it.style.cssText = "--card: 3.6rem; background: var(--felt)";
    }
    const scores = document.querySelector(".scores");
    scores.style.marginBottom = "0.5rem";
    if (!scores.hidden) document.querySelector(".about").replaceWith(scores);
    document.activeElement.blur();
}"""
BOX = """(selector) => {
    const boxes = [...document.querySelectorAll(selector)]
        .filter((it) => it.checkVisibility() && it.childElementCount + it.textContent.length)
        .map((it) => it.getBoundingClientRect());
    const [x, y] = ["left", "top"].map((side) => Math.min(...boxes.map((it) => it[side])) - 4);
    const end = (side) => Math.max(...boxes.map((it) => it[side])) + 4;
    return { x, y, width: end("right") - x, height: end("bottom") - y };
}"""


@contextlib.contextmanager
def seated(browser, *games, device=DESKTOP):
    with contextlib.closing(EmbeddedNode(*games)) as node:
        context = browser.new_context(**device, reduced_motion="reduce")
        tab = Tab(context).visit(node).log_in("mia")
        yield node, tab
        assert tab.faults() == []
        context.close()


def picture_game(browser, name):
    with seated(browser, *GAMES) as (node, tab):
        for moment in SCENES[name](node, tab):
            if moment == "playing":
                tab.page.mouse.move(0, 0)
                # A gradient would make the file several times as large.
                felt = tab.page.locator(".zones").first
                felt.evaluate("it => (it.style.background = 'var(--felt)')")
                tab.page.screenshot(path=IMAGES / f"{name}.png")


def picture_duel(browser, name):
    game, device, options, moves = DUELS[name]
    with seated(browser, *chess.games(), *go.games(), device=device) as (node, tab):
        leo = Seat(node, "leo", host(tab, game, **options))
        leo.player.ok("MSG", leo.match, "Have a good game!")
        for move in moves:
            if leo.state.my_turn:
                leo.play(move)
            else:
                tab.page.evaluate(PLAY, [leo.match, move])
        if name == "chess":
            leo.player.ok("OFR", leo.match, "draw")
            expect(tab.button("Accept")).to_be_visible()
            tab.cell("b1").click()
        expect(tab.headline).to_have_text("Your move")
        expect(tab.page.locator(":not(.loaded) > image, .toast")).to_have_count(0)
        tab.page.mouse.move(0, 0)
        # The wood's grain would make the file a sixth larger.
        tab.page.locator(".grain").evaluate_all("all => all.forEach((it) => it.remove())")
        clip = {"x": 0, "y": 0, **DESKTOP["viewport"], "height": 728}
        tab.page.screenshot(path=IMAGES / f"{name}.png", clip=clip if device is DESKTOP else None)


def picture_element(browser, name):
    with seated(browser, GALLERY[name]) as (_, tab):
        tab.start(name, "Play")
        expect(tab.headline).to_have_text("Your move")
        expect(tab.page.locator(":not(.loaded) > image")).to_have_count(0)
        if name in FILLED:
            FILLED[name](tab)
        tab.page.mouse.move(0, 0)
        tab.page.evaluate(PLAIN)
        parts = PARTS.get(name, ".board-name, .frame, .zones, .picture, .filling")
        tab.page.screenshot(
            path=IMAGES / "elements" / f"{name}.png", clip=tab.page.evaluate(BOX, parts)
        )


def main(names):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        kinds = [(SCENES, picture_game), (DUELS, picture_duel), (GALLERY, picture_element)]
        makers = {name: make for known, make in kinds for name in known}
        for name in names or makers:
            makers[name](browser, name)


if __name__ == "__main__":
    main(sys.argv[1:])
