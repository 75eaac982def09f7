"""Each example is played to its end in the terminal. Each kind of move is made on the screen."""

from dataclasses import replace

from tests.client.support import until
from tests.drawing.support import seeded
from tests.support.examples import FOGBOUND, LANTERNS, SKERRIES, THORNS
from tests.terminal.support import at_terminal
from tests.widgets.support import shown
from tictac.widgets.boards import MapView

OPEN = "Open a match in the lobby"


async def test_thorns(embed):
    async with at_terminal(embed(seeded(THORNS))) as ana:
        await ana.click("Thorns")
        await ana.click(OPEN)
        await ana.on("Deals (1 to 12)", "tab", "tab", "0", "enter")
        await ana.on("Deals: give a number from 1 to 12.", "ctrl+u", "1")
        await ana.click("Start")
        await ana.joined_by("bob", "cy", "dee")
        await ana.sees("Deal  1 of 1")
        hand = next(it.cards for it in ana.state.zones if it.seat == 0)
        await ana.click(hand[5].label)
        await ana.on(f"Cards  {hand[5].id}", "right", "enter")
        await ana.others_play()  # Their moves leave the picks as they are.
        await ana.click(hand[0].label)
        async with ana.moving():
            await ana.on(f"✓ Cards  {hand[5].id}, {hand[6].id}, {hand[0].id}", "enter")
        assert not {hand[0].id, hand[5].id, hand[6].id} & set(ana.state.status["hand"])

        await ana.others_play()
        async with ana.moving():
            await ana.on("Your move", "enter")
        await ana.others_play()
        card = ana.state.actions[-1].piece
        async with ana.moving():
            label = next(it.label for zone in ana.state.zones for it in zone.cards if it.id == card)
            await ana.click(label, last=True)
        assert len(ana.state.status["hand"]) == 11
        assert card not in ana.state.status["hand"]
        await ana.others_play(me_too=True)
        await ana.sees(" won")


async def test_skerries(embed):
    game = seeded(SKERRIES)
    goods = dict.fromkeys(("reed", "peat", "fish", "slate"), 9)
    game.start = lambda state, players: replace(SKERRIES.start(state, players), hands=(goods,) * 2)
    async with at_terminal(embed(game), (120, 40)) as ana:
        (bob,) = await ana.invite("bob")
        match = (await bob.new("skerries", points=4)).match
        await ana.click("1/4  bob")
        await ana.sees("Waiting for players")
        await bob.begin(match)
        await bob.play(match, "land 1 1-4")
        await ana.sees("Land here")
        islands = ana.app.screen.query_one(MapView)
        async with ana.moving():
            for thing in ("30", "30", "24", "24-30"):  # The second click puts the corner back.
                await ana.point(islands, thing)
            await ana.click("Land here ▸")
        async with ana.moving():
            await ana.on("24H", "left", "enter")
            await ana.on("Corner  54", "enter", "enter")
        assert ana.state.status["paths"] == {"1-4": 0, "24-30": 1, "50-54": 1}
        await bob.play(match, "land 3 3-6")

        await ana.sees("Waiting for bob")
        for answer in ("Decline", "Accept the trade"):
            await bob.play(match, "offer 1 reed for 1 fish")
            await ana.sees("bob offers 1 reed for 1 fish.")
            async with ana.moving():
                await ana.click(answer)
        await ana.sees("bob gives ana 1 reed for 1 fish.")
        await bob.play(match, "end")

        await ana.click("Trade…")
        await ana.on("You give", "2", "right", "enter", "down", "down")
        await ana.click("Next ▸")
        await ana.click("0 slate", last=False)
        await ana.click("Trade ▸")
        await ana.sees("ana offers 2 reed, 1 peat for 1 slate.")
        await bob.play(match, "decline")
        await ana.click("Market…")
        await ana.on("Give 3", "enter", "enter", "enter")
        await ana.sees("ana swaps 3 reed for 1 peat.")
        for kind, place in (("Path", "30-35"), ("Hut", "35")):
            await ana.click(f"{kind}…")
            await ana.point(islands, place)
            await ana.on(f"Place  {place}", "enter")
            await ana.sees(f"ana builds a {kind.lower()} at {place}.")
        await ana.on("End turn", "space")
        await ana.sees("Waiting for bob")
        await bob.play(match, "end")
        await ana.click("Lighthouse…")
        await ana.on("Pick 1 in green", "enter", "enter")
        await ana.sees("You won!")
        await ana.sees("24L")


async def test_lanterns(embed):
    async with at_terminal(embed(seeded(LANTERNS))) as ana:
        await ana.click("Lanterns")
        await ana.click(OPEN)
        await ana.on("Your role", "tab", "space", "tab", "space", "down", "down", "enter")
        await ana.click("Start")
        await ana.sees("Teal keeper   ana")
        await ana.on("Role", "T")
        await ana.click("Amber keeper  1 free", last=True)
        await ana.sees("Amber keeper  ana")
        await ana.joined_by("bob", "cy", "dee")
        await ana.on("4 of 8 seats", "S")

        await ana.sees("Give the clue")
        match, key = ana.state.match, ana.state.status["key"]
        words = [word for word in key if key[word] == "Amber"]
        await ana.on("one word", *words[0], "enter", "up", "enter")
        await ana.sees("is on the table")
        await ana.on(words[0], "ctrl+u", *"bam", "enter")
        await ana.sees("Amber's clue is bam, 1.")
        cy = ana.others[1]
        await cy.play(match, f"light {words[0]}")
        await ana.sees("Waiting for bob")  # The match was opened without the extra guess.
        await ana.others[0].play(match, "clue gale 1")
        await ana.others[2].play(match, f"light {next(it for it in key if key[it] == 'wind')}")
        await ana.sees("Your team, Amber, won!")


async def test_lanterns_as_a_seeker_who_joins(embed):
    async with at_terminal(embed(seeded(LANTERNS))) as ana:
        bob, cy, dee = await ana.invite("bob", "cy", "dee")
        match = (await bob.new("lanterns", **{"match.role": "Amber keeper"})).match
        await ana.click("1/8  bob")
        await ana.on("Choose a role", "escape")
        await until(lambda: not ana.app.client.states)
        await ana.on("1/8  bob", "enter")
        await ana.on("Amber keeper  bob", "down", "down", "enter")  # That role is passed over.
        await ana.sees("Amber seeker  ana, 2 free")
        for other in (cy, dee):
            await other.accept(match)
        key = (await bob.begin(match)).status["key"]
        await bob.play(match, "clue this 2")
        await ana.click(next(it for it in key if key[it] == "Amber"))
        await ana.sees("Amber ✓")
        await ana.click("Stop here")
        await ana.sees("ana stops.")
        await cy.play(match, "clue all 6")
        for word in (it for it in key if key[it] == "Teal"):
            await dee.play(match, f"light {word}")
        await ana.sees("Teal won: cy and dee.")


async def test_fogbound(embed):
    async with at_terminal(embed(seeded(FOGBOUND))) as ana:
        await ana.click("Fogbound")
        await ana.click(OPEN)
        await ana.click("Start")
        await ana.joined_by("bob")
        await ana.click("ketch (3)")
        await ana.click("down")
        await ana.point(ana.app.screen.query_one("BoardsView BoardView"), (2, 3))
        async with ana.moving():
            await ana.on("First cell  C4", "enter")
        await ana.on("barque", "colon", *"place sloop down C5", "enter")
        await ana.sees("C5 is not a choice")
        async with ana.moving():
            await ana.on("Move: place sloop down C5", "backspace", "backspace", *"A1", "enter")
        await ana.others_play(lambda actions: actions[-1])
        ships = {it.label: (it.pos.x, it.pos.y) for it in ana.state.boards[0].pieces}
        assert ships == {"ketch": (2, 3), "sloop": (0, 0)}
        await ana.click("Scatter the rest")

        await ana.on("bob's waters", "enter", "up", "enter")
        await ana.sees("ana fires at E4")
        await ana.others_play()
        await ana.point(ana.app.screen.query("BoardsView BoardView").first(), (0, 7))
        await ana.sees("ana fires at A8")
        assert any("bob's waters" in line and "ana's waters" in line for line in shown(ana.app))
        # Bob knows where the ships are, which keeps the match short.
        own = ana.state.boards[1]
        cells = {it for ship in own.pieces for it in (ship.pos, *ship.span)}
        await ana.others_play(lambda moves: max(moves, key=lambda it: it.to in cells), me_too=True)
        await ana.sees("bob won.")
