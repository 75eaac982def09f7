"""Makes the pictures of the club in docs/browser.md anew: python -m tests.web.club_pictures

With a folder as its argument, it puts every screen of the club there instead, on a desktop and a
phone, in light and dark, and prints what axe finds. It needs `chromium` on the PATH.
"""

import contextlib
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.club import QuickHashing, member, moderator, operate, start_match
from tests.support.embedded import EmbeddedNode
from tests.web.members import dialog, log_in, submit
from tests.web.screenshots import IMAGES
from tests.web.tabs import Tab
from tictac.games import chess, go

CLUB = {"club_name": "Rook & Pawn", "welcome": "Club night is on Thursdays, from seven."}
SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 844}}
IN_DOCS = ("profile", "moderation-reports")
MATE = ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
PAIRS = ["ml", "km", "mi", "mk", "lm", "mi", "ml", "im", "mk", "ml", "ki", "lk", "mk"]
"""The initials of each rated match's winner and loser."""


def populate(node):
    people = {it[0]: member(node, it) for it in ("leo", "ida", "kenji")}
    people["m"] = moderator(node, "mia")
    for winner, loser in ([people[it] for it in pair] for pair in PAIRS):
        match = start_match(winner, loser, "chess", "match.rated=yes")
        for player, move in zip([winner, loser] * 4, MATE, strict=False):
            player.ok("PLA", match, move)
        winner.update("ratingChanged")
    for name in "spammer", "rude_guest":
        node.player(name)
    people["l"].ok("RPT", "rude_guest", f"match={match}", "Insults in the chat, all evening.")
    people["i"].ok("RPT", "spammer", "Posts the same link in the lobby every minute.")
    operate(node, "mute", "spammer", "Links in the lobby")
    operate(node, "invite", text="Class 5b")
    people["m"].ok("BLK", "spammer")
    people["k"].ok("NEW", "go", "match.rated=yes")
    return people


def screens(tab, node, people):
    """Goes to each screen in turn, and yields its name."""
    page = tab.visit(node).page
    yield "welcome"
    tab.visit(node, "#/join/bcdf-ghjk-mnpq-rstv")
    yield "register"
    tab.visit(node, "#/reset/leo/secret")
    yield "reset"
    tab.visit(node, "#/").log_in("visitor").page.locator("#log-in").dispatch_event("click")
    submit(dialog(tab), "Log in", Name="mia", Password="a wrong one")
    expect(page.get_by_text("The name or the password is wrong.")).to_be_visible()
    yield "log-in"
    tab.button("Cancel").click()
    tab.button("visitor: change your name").click()
    log_in(tab, "mia")
    yield "lobby"
    routes = {"profile": "player/mia", "other-profile": "player/leo", "account": "account"}
    routes |= {"leaders": "leaders", "archive": "archive"}
    for section in "reports", "members", "sanctions", "invitations", "log":
        routes[f"moderation-{section}"] = f"moderation/{section}"
    for name, route in routes.items():
        tab.visit(node, f"#/{route}")
        yield name
    match = start_match(people["l"], people["m"], "chess", "match.rated=yes", "clock.bank=300")
    tab.visit(node, f"#/match/{match}").button("Moderate").click()
    yield "players"
    tab.button("Close").click()
    people["l"].ok("PLA", match, "resign")
    expect(tab.players.locator(".change")).to_have_count(2)
    yield "rated-match"


def save_everywhere(tab, folder, name):
    for device, size in SIZES.items():
        tab.page.set_viewport_size(size)
        for scheme in "light", "dark":
            tab.page.emulate_media(color_scheme=scheme)
            expect(tab.page.locator("html")).to_have_attribute("data-theme", scheme)
            tab.page.screenshot(path=folder / f"{name}-{device}-{scheme}.png")
        if tab.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            print(name, "is too wide for a", device)
    print(name, tab.barriers())


def main(folder=None):
    games = (*chess.games(), *go.games())
    node = EmbeddedNode(
        *games,
        hashing=QuickHashing(),
        notify=["mailto://127.0.0.1?from=club@example.org&to={email}"],
        **CLUB,
    )
    with contextlib.closing(node), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 1200, "height": 720}
        tab = Tab(browser.new_context(viewport=size, reduced_motion="reduce"))
        for name in screens(tab, node, populate(node)):
            expect(tab.page.locator("main h1")).to_be_attached()
            tab.page.wait_for_timeout(400)
            tab.page.mouse.move(0, 0)
            if folder:
                save_everywhere(tab, Path(folder), name)
            elif name in IN_DOCS:
                tab.page.screenshot(path=IMAGES / f"{name}.png")
        assert tab.faults() == []


if __name__ == "__main__":
    main(*sys.argv[1:])
