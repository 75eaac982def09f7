import contextlib
import re
from copy import copy

from tests.client.support import Clients, next_event, until
from tests.support.examples import CONNECT_FOUR, CRAZY_EIGHTS
from tests.support.nodes import free_port
from tests.widgets.support import sees, shown
from tictac.client import Message
from tictac.terminal.app import PlayApp
from tictac.terminal.tokens import SavedToken


@contextlib.asynccontextmanager
async def playing(port):
    app = PlayApp([f"127.0.0.1:{port}"], "ana")
    async with Clients() as connect, app.run_test() as pilot:

        async def on(text, *keys):
            await sees(app, text)
            await pilot.press(*keys)

        yield app, on, connect
        await app.part()


async def test_join_from_the_live_lobby_chat_win_and_play_again(embed):
    node = embed()
    async with playing(node.port) as (app, on, connect):
        await on("Nobody is playing", "right")
        bob = await connect("bob", node)
        match = (await bob.new()).match
        await on("1/2  bob", "enter")
        await on("Waiting for bob", "m", *"5[/]", "enter")
        message = await next_event(bob, Message)
        assert (message.text, message.to) == ("5[/]", "bob")

        for theirs, keys in [(1, ["4"]), (2, ["colon", "5", "enter"]), (9, ["right", "enter"])]:
            await bob.play(match, theirs)
            await on("Your move", *keys)
            await until(
                lambda: match not in bob.states or bob.states[match].turn != [app.client.id]
            )
        await on("You won!")
        await on("Underdog")
        await bob.rematch(match)
        await on("offers a rematch", "R")
        await on("Waiting for bob", "escape")
        await on("your seat")


async def test_a_family_takes_one_line_of_the_lobby_and_can_be_searched(embed):
    family = [copy(CONNECT_FOUR) for _ in range(50)]
    for number, game in enumerate(family):
        game.name, game.title = f"many.n{number}", f"Number {number}"
    async with playing(embed(*family).port) as (app, on, _):
        await on("many (50)…", "down", "enter")
        await on("Number 0", *"ber 4")
        await on("Number 49", "down", "enter")
        await on("Play a bot", "enter")
        await on("Level", "enter")
        await on("Your move", "question_mark")
        await on("Drop discs", "escape")
        await on("Your move")
        assert [state.game for state in app.client.states.values()] == ["many.n40"]
        assert any(re.search(" +".join("1234567"), line) for line in shown(app))


async def test_a_card_game_from_a_file_is_playable(embed):
    async with playing(embed(CRAZY_EIGHTS).port) as (app, on, _):
        await on("Crazy Eights", "enter")
        await on("Play a bot", "enter")
        await on("Level", "left", "enter")
        await on("Your hand")
        (dealt,) = app.client.states.values()
        await on("Your move", "enter")
        if dealt.actions[0].piece.startswith("8"):  # The player is asked for a suit.
            await on("Your move", "enter")
        await until(lambda: app.client.states[dealt.match].zones[2] != dealt.zones[2])


async def test_play_a_bot_and_resign(embed):
    async with playing(embed().port) as (_, on, _):
        await on("Tic-tac-toe", "enter")
        await on("Play a bot", "enter")
        await on("Level", "enter")
        await on("Your move", "Q")
        await on("Give up your seat", "enter")
        await on("bot1 won by resignation")


async def test_watch_a_private_match_and_stop(embed):
    node = embed()
    async with playing(node.port) as (app, on, connect):
        bob, cy = await connect("bob", node), await connect("cy", node)
        state = await bob.new(private=True)
        await cy.accept(state.match, code=state.code)
        await on("Tic-tac-toe", "f")
        app.screen.query_one("Input").value = f"{state.match} {state.code}"
        await on("Find a match", "enter")
        await on("watching")
        await bob.say(state.match, "hello")
        await on("bob: hello", "escape")
        await until(lambda: not app.client.states)


async def test_seats_from_a_closed_terminal_are_taken_over_only_on_request(embed):
    node = embed()
    async with Clients() as connect:
        earlier = await connect("ana", node)
        await earlier.new()
        saved = SavedToken(f":{node.port}", "Ana")
        saved.save(earlier.token)
        async with playing(node.port) as (_, on, _):
            await on("You are ana already")
            assert earlier.connected
            await on("You are ana already", "enter")
            await on("your seat")
        assert saved.load() is None


async def test_no_server_is_explained():
    async with playing(free_port()) as (_, on, _):
        await on("Can't reach")


async def test_an_observer_is_marked_and_no_wrapped_line_passes_for_a_message(embed):
    node = embed()
    async with playing(node.port) as (app, on, connect):
        bob, cy = await connect("bob", node), await connect("cy", node)
        match = (await bob.new()).match
        await on("1/2  bob", "right")
        await on("1/2  bob", "enter")
        await on("Waiting for bob")
        await cy.observe(match)
        await cy.say(match, "x" * 200 + " bob:" + "y" * 20)
        assert (await next_event(bob, Message)).observer
        await on("(watching) cy:")
        await on("bob:y")
        column = next(line.index("(watching)") for line in shown(app) if "(watching)" in line)
        assert next(line.index("bob:y") for line in shown(app) if "bob:y" in line) > column
