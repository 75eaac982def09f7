"""The first release's client and node, with games that use what came later."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.upgrade.release import ROOT, output

GAMES = {"thorns": 4, "skerries": 4, "lanterns": 8, "fogbound": 2}
"""Each with its most seats."""
FLAGS = [word for game in GAMES for word in ("--game", ROOT / f"examples/{game}.py")]
WATCHER = """if True:
    import asyncio, sys
    from tictac.client import Client

    async def main(address, *matches):
        async with await Client.connect("cy", address) as client:
            print(*sorted(game.name for game in await client.games()))
            for match in matches:
                state = await client.observe(match)
                print(state.game, state.phase, (await client.history(match))["total"] > 1)
        async with await Client.connect("di", address) as client:
            made = await client.new("fogbound")
            print((await client.bot(made.match, "random")).actions[0].move.split()[0].isalpha())

    asyncio.run(main(*sys.argv[1:]))
"""


def test_an_old_node_relays_the_new_games_and_the_old_client_reads_them(cluster, release):
    new = cluster.add("new", *FLAGS).start()
    old = cluster.add_old("old", "--peers", new.address).start()
    cluster.await_mesh([old, new])
    ana, matches = old.player("ana"), []
    for game, seats in GAMES.items():
        role = ["match.role=Teal-keeper"] * (game == "lanterns")
        matches.append(ana.ok("NEW", game, *role).match)
        if role:  # Amber begins, and a team of bots could end the match by picking the wind.
            old.player("bob").ok("ACC", matches[-1], "match.role=Amber-keeper")
        for _ in range(seats - 1 - len(role)):
            ana.ok("BOT", matches[-1], "level=random")
    assert "Teal" in ana.ok("OBS", matches[2])["match.roles"]

    printed = output(*release.python, "-c", WATCHER, f"127.0.0.1:{old.port}", *matches)
    listed, *states, played = printed.splitlines()
    assert set(GAMES) <= set(listed.split())
    assert (states, played) == ([f"{game} playing True" for game in GAMES], "True")


def test_choosing_no_role_leaves_a_log_that_the_first_release_replays(cluster, release):
    node = cluster.add("a", store="sqlite").start()
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "tictactoe", "match.role=any").match
    assert ana.ask("ACC", match, "match.role=any").code == "already_seated"
    bob.ok("ACC", match, "match.role=any")
    assert node.stop() == 0
    node.program = release.tictac
    assert node.start().player("ana", ana.token).ok("PLA", match, 5)["board"] == ".../.X./..."


OPPONENT = """if True:
    import asyncio, sys
    from tictac.client import Client, MatchFinished

    async def main(address, match):
        async with await Client.connect("bob", address) as client:
            await client.accept(match)
            async for event in client:
                if isinstance(event, MatchFinished):
                    steps = (await client.history(event.match))["steps"]
                    print(event.state.game, event.state.reason, len(steps))
                    return
                if (state := client.states.get(event.match)) and state.actions:
                    await client.play(state.match, state.actions[0])

    asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.parametrize(("game", "move"), [("chess", "e4"), ("go size=9", "D4")])
def test_the_old_client_plays_one_who_has_banks_and_makes_offers(cluster, release, game, move):
    node = cluster.add("a").start()
    ana = node.player("ana")
    match = ana.ok("NEW", game, "clock.bank=60 clock.periods=2x10 match.for=bob").match
    with ThreadPoolExecutor() as threads:
        address = f"127.0.0.1:{node.port}"
        printed = threads.submit(output, *release.python, "-c", OPPONENT, address, match)
        ana.update("stateChanged", turn="ana")
        ana.ok("OFR", match, "draw")
        ana.ok("PLA", match, move)
        assert "match.offers" not in ana.update("stateChanged", turn="ana").fields
        ana.ok("OFR", match, "takeback")
        ana.ok("PLA", match, "resign")
    assert printed.result().split() == [game.split()[0], "resign", "5"]
