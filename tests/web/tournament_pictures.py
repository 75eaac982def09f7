"""Makes docs/images/tournament.png anew: python -m tests.web.tournament_pictures

With a folder as its argument, it puts each format's page there instead, on two projectors and a
phone, and prints what axe finds. It needs `chromium` on the PATH.
"""

import contextlib
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.embedded import EmbeddedNode
from tests.web.club_pictures import CLUB, MATE
from tests.web.hosting import Hosted
from tests.web.screenshots import IMAGES
from tests.web.tabs import Tab
from tictac.games import chess

SIZES = {"1080": (1920, 1080, "dark"), "720": (1280, 720, "light"), "phone": (390, 844, "light")}
NAMES = ["mia", "leo", "ida", "kenji", "amara", "tomasz", "noor"]
OPENINGS = ["e4 c5 Nf3 d6 d4 cxd4 Nxd4", "d4 Nf6 c4 e6 Nc3 Bb4", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4"]
REPETITION = ["Nf3", "Nf6", "Ng1", "Ng8"] * 2


def screens(tab, node):
    """Goes to each screen in turn, and yields its name."""
    for format, options in ("swiss", ["rounds=4"]), ("roundrobin", []), ("knockout", []):
        options += [f"format={format}", 'name="Thursday blitz"', "clock.bank=300", "lots=1"]
        held = Hosted(node, "chess", *options, entrants=NAMES)
        tab.visit(node, held.route)
        if format == "swiss":
            yield "waiting"
        held.order("start")
        for _ in range(1 if format == "knockout" else 2):
            for pairing, moves in zip(held.running(3), [MATE, MATE, REPETITION], strict=True):
                held.play(pairing, moves)
            if format == "knockout":
                held.play(held.running(1)[0], MATE)
        running = held.running(2 if format == "knockout" else 3)
        for pairing, opening in zip(running, OPENINGS, strict=False):
            held.play(pairing, opening.split())
        expect(tab.page.locator(".live-board .board")).to_have_count(len(running))
        yield format
        held.order("end")
        for player in held.organiser, *held.players.values():
            player.ok("BYE")
    tab.visit(node, "#/tournaments")
    yield "list"
    tab.button("New tournament").click()
    yield "form"


def main(folder=None):
    node = EmbeddedNode(*chess.games(), public_url="https://games.example.org", **CLUB)
    with contextlib.closing(node), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = Tab(browser.new_context(reduced_motion="reduce"))
        for name in screens(tab, node):
            expect(tab.page.locator("main h1")).to_be_attached()
            tab.page.wait_for_timeout(1500)
            if not folder and name == "swiss":
                tab.page.screenshot(path=IMAGES / "tournament.png")
                break
            for size, (width, height, scheme) in SIZES.items() if folder else ():
                tab.page.set_viewport_size({"width": width, "height": height})
                tab.page.emulate_media(color_scheme=scheme)
                expect(tab.page.locator("html")).to_have_attribute("data-theme", scheme)
                path = Path(folder) / f"{name}-{size}.png"
                tab.page.screenshot(path=path, full_page=size == "phone")
            if folder:
                print(name, tab.barriers())
        assert tab.faults() == []


if __name__ == "__main__":
    main(*sys.argv[1:])
