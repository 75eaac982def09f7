"""Makes the pictures of docs/terminal.md anew: python -m tests.terminal.screenshots [FOLDER]

It needs `chromium` on the PATH, and the font DejaVu Sans Mono.
"""

import asyncio
import contextlib
import html
import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.client.support import until
from tests.support.club import PASSWORD, operate
from tests.support.embedded import EmbeddedNode
from tests.terminal.support import GO_GAME, at_terminal, play_moves
from tictac.client import Terms
from tictac.games.chess.rules import Chess
from tictac.games.go import Go

IMAGES = Path(__file__).parents[2] / "docs" / "images"
CLUB = {"club_name": "Rook & Pawn", "welcome": "Club night is on Thursdays, at eight."}
STYLE = """<style>
body { margin: 0 } div { display: flex } main { display: inline-block; background: #121212 }
span { width: 10px; height: 19px; font: 16.7px/19px "DejaVu Sans Mono"; white-space: pre }
</style>"""


def page_of(app):
    """The screen as HTML, with a box for each character, as a terminal has."""

    def cells(segment):
        style = segment.style
        color, ground = (
            it.get_truecolor().hex if it else "" for it in (style.color, style.bgcolor)
        )
        color, ground = (ground, color) if style.reverse else (color, ground)
        css = f"color: {color}; background: {ground}; font-weight: {700 if style.bold else 400};"
        css += f"box-shadow: inset 0 -1px {color}" * bool(style.underline)
        return "".join(f'<span style="{css}">{html.escape(it)}</span>' for it in segment.text)

    rows = ["".join(map(cells, strip)) for strip in app.screen._compositor.render_strips()]
    return f"{STYLE}<main>{''.join(f'<div>{row}</div>' for row in rows)}</main>"


def photograph(pages, folder):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1700, "height": 1000}
        )
        for name, content in pages.items():
            page.set_content(content)
            page.locator("main").screenshot(path=folder / f"terminal-{name}.png")


async def scenes(node):
    pages = {}
    async with at_terminal(node) as ana:

        async def keep(name, text):
            await ana.sees(text)
            await ana.pilot.pause(0.6)
            pages[name] = page_of(ana.app)

        await ana.sees("Nobody is playing")
        bob, cy, dee = await ana.invite("bob", "cy", "dee")
        me, days = ana.app.client, Terms(move=3 * 86400, slow=True)
        await cy.accept((await me.new("chess", days)).match)
        await me.accept((await dee.new("go", days)).match)
        await cy.new("go", Terms(bank=1200, periods=5, period=30))
        await dee.accept((await cy.new("chess", Terms(bank=180, increment=2))).match)
        await dee.watch_lobby()
        await dee.say_in_lobby("Club night starts at eight.")
        match = (await bob.new("chess", Terms(bank=300, increment=3, invited=("ana",)))).match
        await keep("lobby", "cy, dee")

        await ana.on("challenges you", "C")
        await ana.on("Accept", "enter")
        await ana.sees("Waiting for bob")
        await play_moves(match, [bob, me], "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Bb5+")
        await bob.say(match, "Good luck!")
        await bob.offer(match, "draw")
        await keep("chess", "offers a draw")

        await ana.pilot.press("escape")
        terms = Terms(bank=300, periods=5, period=10)
        match = (await bob.new("go", terms, size=9)).match
        await ana.click("1/2  bob")
        await ana.sees("Waiting for bob")
        await play_moves(match, [bob, me], GO_GAME)
        await bob.play(match, "dead B5")
        await keep("go", "Accept the count")
    return pages


async def club_scenes(node, size=(80, 24)):
    pages = {}
    async with at_terminal(node, size) as ana:

        async def keep(name, text, *keys):
            await ana.sees(text)
            await ana.pilot.pause(0.4)
            pages[name] = page_of(ana.app)
            await ana.pilot.press(*keys)

        await ana.on("Account", "a")
        await keep("register", "Once more")
        await ana.fill("Once more", PASSWORD, PASSWORD)
        me, rivals = ana.app.client, [await ana.member(it) for it in ("bob", "cy", "dee")]
        await until(lambda: me.account.exists)
        operate(node, "grant", "ana")
        rated = Terms(bank=300, increment=3, rated=True)
        for at, wins in enumerate("1011011101101"):
            first, second = (rivals[at % 3], me) if wins == "1" else (me, rivals[at % 3])
            match = (await first.new("chess", rated)).match
            await second.accept(match)
            await play_moves(match, [first, second], "f3 e5 g4 Qh4#")
        await rivals[0].club.report("cy", "Lets the clock run out in lost positions.", match=match)
        match = (await rivals[0].new("chess", rated)).match
        await keep("club-lobby", "1/2  rated")
        await ana.click("1/2  rated")
        await ana.sees("Waiting for bob")
        await play_moves(match, [rivals[0], me], "f3 e5 g4 Qh4#")
        await keep("rated", "Your rating", "escape", "c")
        await ana.choose("Leaderboards")
        await ana.choose("Chess")
        await keep("leaderboard", "(you)", "enter")
        await keep("profile", "Achievements", "h")
        await keep("archive", "won +", "s")
        await keep("search", "Until", "escape", "enter")
        await ana.on("Step 0 of 4", "right", "right")
        await keep("replay", "Step 2", *["escape"] * 4, "c")
        await ana.choose("Moderate")
        await keep("moderate", "In match", "enter")
        await keep("act", "Close report", "escape", "i")
        await ana.fill("Days")
        await keep("invitation", "only now", "escape", "left")
        await keep("log", "grant", "escape", "a")
        await keep("account", "Devices", "enter")
        await keep("devices", "this one", "escape", "a")
        await ana.choose("Notifications")
        await keep("notices", "Goes to")
    return pages


async def tournament_scenes(node, size=(80, 24)):
    pages = {}
    async with at_terminal(node, size) as ana:

        async def keep(name, text, *keys):
            await ana.sees(text)
            await ana.pilot.pause(1.2)
            pages[name] = page_of(ana.app)
            await ana.pilot.press(*keys)

        async def play_round(spared):
            """The first name in the alphabet wins, but so many of the others' matches go on."""
            running = [it for it in (await bob.tournaments.show(made.id)).matches if not it.points]
            for it in sorted(running, key=lambda it: "ana" in it.players)[spared:]:
                await everybody[max(it.players)].resign(it.match)

        await keep("tournament-lobby", "Tournaments", "t")
        await ana.on("n makes one", "n")
        await ana.on("A tournament of", "enter")
        await keep("tournament-form", "Late entries")
        await ana.submit("Late entries", "Club night", "4", "", "", "", "90")
        others = await ana.invite("bob", "cy", "dee", "eve", "fay", "gil")
        bob, everybody = others[0], {it.name: it for it in [ana.app.client, *others]}
        (made,) = (await bob.tournaments.find()).items
        for it in others:
            await it.tournaments.join(made.id)
        await keep("tournament-waiting", "7 entrants")
        for round in 1, 2, 3:
            await ana.app.client.tournaments.start(made.id)
            await ana.pilot.pause(2)
            await play_round(spared=round // 3)
            await ana.pilot.pause(1)
        await keep("tournament", "Round 3 of 4", "x")
        await keep("tournament-crosstable", "Round by round", "x", "o")
        await keep("tournament-organise", "Remove an", "escape", "escape", "t")
        await keep("tournament-list", "Club night")
    return pages


async def all_scenes():
    with contextlib.closing(EmbeddedNode(Chess(), Go())) as node:
        pages = await scenes(node)
    with contextlib.closing(EmbeddedNode(Chess(), Go(), **CLUB)) as node:
        pages["profile"] = (await club_scenes(node))["profile"]
    with contextlib.closing(EmbeddedNode(Chess(), Go())) as node:
        return pages | {"tournament": (await tournament_scenes(node))["tournament"]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        photograph(asyncio.run(all_scenes()), Path(sys.argv[1]) if sys.argv[1:] else IMAGES)
