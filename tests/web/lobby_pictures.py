"""Makes the pictures of docs/browser.md anew: python -m tests.web.lobby_pictures

It needs `chromium` on the PATH, and the extra `chess`.
"""

import contextlib
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support.embedded import EmbeddedNode
from tests.web.screenshots import IMAGES
from tests.web.tabs import Tab
from tictac.games import chess, go

BLITZ = ["clock.bank=300", "clock.increment=3"]
OVERTIME = ["clock.bank=1200", "clock.periods=5x30"]
OPENING = [("e2", "e4", "e5"), ("g1", "f3", "Nc6"), ("f1", "b5", "a6"), ("b5", "a4", "Nf6")]
"""The squares of each of our moves, and the answer to it."""


def days(count):
    return [f"clock.move={count * 24 * 3600}", "match.slow=yes"]


def save(tab, name, part=None):
    tab.page.mouse.move(0, 0)
    tab.page.evaluate("document.activeElement.blur()")
    (part or tab.page).screenshot(path=IMAGES / f"{name}.png")


def picture_lobby(tab, people):
    people["ana"].ok("NEW", "chess", *BLITZ, "match.seat=random")
    people["kenji"].ok("NEW", "go", *OVERTIME)
    for name, text in (("kenji", "Anybody for go before the pizza comes?"), ("ida", "In a bit!")):
        people[name].ok("LOB")
        people[name].ok("MSG", "lobby", text)
    expect(tab.region("Open matches").get_by_role("listitem")).to_have_count(2)
    save(tab, "lobby")

    tab.page.set_viewport_size({"width": 1200, "height": 1000})
    tab.button("Custom", within="Go").click()
    save(tab, "new-match", tab.page.get_by_role("dialog"))
    tab.button("Cancel").click()


def accept(tab, host, game, *options):
    match = host.ok("NEW", game, *options, "match.for=mia").match
    tab.challenges.get_by_role("button", name="Accept").click()
    assert tab.match == match
    return match


def picture_my_matches(tab, people):
    for name, game, count, seat in (("leo", "chess", 3, 1), ("ida", "go", 1, 0)):
        accept(tab, people[name], game, *days(count), f"match.seat={seat}")
        tab.page.go_back()
    people["kenji"].ok("NEW", "go", *days(7), "match.for=mia")
    expect(tab.my_matches).to_have_count(3)
    save(tab, "challenge", tab.challenges)
    tab.button("Answer later").click()
    save(tab, "your-matches", tab.region("Your matches"))


def picture_match(tab, leo):
    tab.page.set_viewport_size({"width": 1200, "height": 650})
    match = accept(tab, leo, "chess", *BLITZ, "match.seat=1")
    for origin, target, answer in OPENING:
        expect(tab.headline).to_have_text("Your move")
        tab.cell(origin).click()
        tab.move(target)
        expect(tab.headline).to_have_text("Waiting for leo")
        leo.ok("PLA", match, answer)
    leo.ok("OFR", match, "draw")
    expect(tab.page.get_by_text("leo offers a draw").first).to_be_visible()
    save(tab, "match")


def main():
    node = EmbeddedNode(*chess.games(), *go.games())
    with contextlib.closing(node), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 1200, "height": 672}
        tab = Tab(browser.new_context(viewport=size, reduced_motion="reduce"))
        people = {name: node.player(name) for name in ("ana", "ida", "kenji", "leo")}
        picture_lobby(tab.visit(node).log_in("mia"), people)
        picture_my_matches(tab, people)
        picture_match(tab, people["leo"])
        assert tab.faults() == []


if __name__ == "__main__":
    main()
