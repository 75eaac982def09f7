"""LOB, on clusters in virtual time."""

import asyncio
import itertools
import random

from tests.lobby.support import SETTLE, in_virtual_cluster
from tests.support.stores import FickleStore
from tictac.lobby.follower import RECHECK, SPACING
from tictac.store.memory import MemoryStore


@in_virtual_cluster
async def test_the_reply_is_the_first_page_and_each_change_is_sent_once(cluster):
    await cluster.start("ab")
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("b", "bob")
    match = (await bob.ok("NEW", "clock=30")).match
    entry = {"instanceID": match, "gameID": "tictactoe", "phase": "waiting", "open": True}
    entry |= {"capacity": 2, "players": ["bob"], "terms": {"move": 30}}
    players = (await ana.ok("WHO"))["players"]
    page = {"matches": [entry], "total": 1, "players": players, "online": 2, "chat": []}
    assert (await ana.enter()).fields == page

    async def change():
        await asyncio.sleep(SETTLE)
        (event,), ana.updates = ana.events("lobbyChanged"), []
        return {key: value for key, value in event.fields.items() if value and key != "event"}

    cy = await cluster.visit("b", "cy")
    arrival = (await ana.ok("WHO"))["players"][2]
    assert await change() == {"total": 1, "players": [arrival], "online": 3}
    await cy.ok("ACC", match)
    entry |= {"phase": "playing", "open": False, "players": ["bob", "cy"]}
    assert await change() == {"matches": [entry], "total": 1, "online": 3}
    await cy.ok("PLA", match, "resign")
    assert await change() == {"gone": [match], "online": 3}
    cy.writer.close()
    assert await change() == {"left": ["cy"], "online": 2}


@in_virtual_cluster
async def test_copies_follow_a_busy_cluster_beyond_one_page_at_most_twice_a_second(cluster):
    await cluster.start("abc")
    chance, watchers, crowd, matches = random.Random(3), [], [], []
    for step in range(330):
        if step % 110 == 0:
            watchers.append(await cluster.visit("ab"[step % 220 > 0], f"watcher{step}"))
            await watchers[-1].enter()
        if step < 120 or chance.random() < 0.1:
            name = f"{chance.choice('aAzZ')}{chance.getrandbits(30)}"
            crowd.append(await cluster.visit(chance.choice("abc"), name))
        player, luck = chance.choice(crowd), chance.random()
        if luck < 0.6:
            matches.append((await player.ok("NEW")).match)
        elif luck < 0.9 and matches:
            await player.ask("ACC", chance.choice(matches))
        elif step > 120:
            crowd.remove(player)
            await player.ok("BYE")
    for watcher in watchers:
        assert await watcher.is_current()
        lobby = watcher.lobby
        assert len(lobby.matches) == len(lobby.players) == 100 < min(lobby.total, lobby.online)
        times = [at for at, _ in watcher.updates]
        # The network delays each line by up to 20 ms.
        assert min(b - a for a, b in itertools.pairwise(times)) >= SPACING - 0.02


@in_virtual_cluster
async def test_an_idle_lobby_sends_nothing_and_neither_do_moves_or_private_matches(cluster):
    await cluster.start("ab")
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("b", "bob")
    cy = await cluster.visit("b", "cy")
    match = (await ana.ok("NEW")).match
    await bob.ok("ACC", match)
    await ana.enter()
    await cy.enter()
    await asyncio.sleep(SETTLE)
    with cluster.link_messages() as sent:
        await asyncio.sleep(60)
    assert set(sent) == {"NodeReport"}

    with cluster.link_messages() as sent:
        await ana.ok("PLA", match, 5)
        await bob.ok("PLA", match, 1)
        await bob.ok("PLA", (await bob.ok("NEW", "private=yes")).match, "resign")
        await asyncio.sleep(SETTLE)
    assert not {"LobbyStale", "NotifyOnce", "QueryRequest"} & set(sent)
    assert cy.updates == []


@in_virtual_cluster
async def test_changes_cost_one_last_note_after_the_last_subscriber_has_gone(cluster):
    await cluster.start("ab")
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("a", "bob")
    await ana.enter()
    await bob.enter()
    await ana.ok("LOB", "OFF")
    await ana.ok("LOB", "off")
    bob.writer.close()
    await asyncio.sleep(SETTLE)
    with cluster.link_messages() as sent:
        for number in range(5):
            await cluster.visit("b", f"guest{number}")
            await asyncio.sleep(SETTLE)
    assert (sent.count("LobbyStale"), sent.count("NotifyOnce"), ana.updates) == (1, 0, [])
    assert (await ana.enter())["online"] == 6


@in_virtual_cluster
async def test_entering_again_and_again_asks_the_cluster_at_most_twice_a_second(cluster):
    await cluster.start("ab")
    ana, now = await cluster.visit("a", "ana"), cluster.environment.time.now
    began = now()
    with cluster.link_messages() as sent:
        for _ in range(10):
            await ana.enter()
            await ana.ok("LOB", "off")
    rounds = sent.count("QueryRequest") / 2
    assert rounds <= 1 + (now() - began) / SPACING


@in_virtual_cluster
async def test_nodes_that_go_and_return_take_their_share_with_them(cluster):
    await cluster.start("b", store := MemoryStore())
    bob = await cluster.visit("b", "bob")
    match = (await bob.ok("NEW")).match
    await cluster.start("a")
    ana = await cluster.visit("a", "ana")
    await ana.enter()
    assert (set(ana.lobby.matches), set(ana.lobby.players)) == ({match}, {"ana", "bob"})

    await cluster.stop("b")
    assert await ana.is_current()
    assert (ana.lobby.matches, set(ana.lobby.players)) == ({}, {"ana"})
    await cluster.start("b", store)
    assert await ana.is_current()
    assert set(ana.lobby.matches) == {match}
    await cluster.visit("b", "bob", token=bob.token)
    assert await ana.is_current()
    assert set(ana.lobby.players) == {"ana", "bob"}


@in_virtual_cluster
async def test_a_note_that_is_lost_with_its_link_is_made_up_for(cluster):
    await cluster.start("ab")
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("b", "bob")
    await ana.enter()
    link = cluster.nodes["b"].parts.router.links["a"]
    link.stream.write = lambda _: None
    await bob.ok("BYE")
    await asyncio.sleep(0.1)
    assert "bob" in ana.lobby.players
    link.stream.abort()
    await asyncio.sleep(SETTLE)
    await cluster.visit("b", "cy")
    assert await ana.is_current()
    assert set(ana.lobby.players) == {"ana", "cy"}


@in_virtual_cluster
async def test_a_player_who_resumes_on_another_node_is_listed_once(cluster):
    await cluster.start("ab")
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("a", "bob")
    await ana.enter()
    await cluster.visit("b", "BOB", token=bob.token)
    assert await ana.is_current()
    assert {name: it["node"] for name, it in ana.lobby.players.items()} == {"ana": "a", "BOB": "b"}


@in_virtual_cluster
async def test_a_match_is_shown_only_once_it_is_committed(cluster):
    await cluster.start("a", store := FickleStore())
    ana, bob = await cluster.visit("a", "ana"), await cluster.visit("a", "bob")
    await ana.enter()
    for trouble in (store.hold, store.fail):
        shown = set(ana.lobby.matches)
        trouble()
        await bob.ask("NEW")
        await asyncio.sleep(2 * RECHECK)
        assert set(ana.lobby.matches) <= shown
        store.mend()
        await asyncio.sleep(RECHECK)
        assert await ana.is_current()
        assert len(ana.lobby.matches) == len(shown) + 1


@in_virtual_cluster
async def test_text_and_board_modes_and_a_change_of_mode(cluster):
    await cluster.start("a")
    ana, bob = await cluster.visit("a", "ana", "text"), await cluster.visit("a", "bob", "board")
    assert (await ana.ok("LOB")).text == "OK 3 total=0 players=ana,bob online=2"
    await ana.ok("MSG", "lobby", "who plays?")
    match = (await ana.ok("NEW")).match
    await asyncio.sleep(SETTLE)
    word = f"{match}:tictactoe:waiting:1/2:ana"
    assert ana.lines[-1].text == f"UPD u1 - event=lobbyChanged matches={word} total=1 online=2"
    page = f"{word} total=1 players=ana,bob online=2"
    assert (await ana.ok("LOB")).text == f'OK 6 {page} chat.1="ana:who plays?"'

    await bob.ok("LOB")
    reply, head, row, talk = [" ".join(line.text.split()) for line in bob.lines[-4:]]
    assert (reply, talk) == (f"OK 3 {page}", "# ana: who plays?")
    assert head.startswith("# instanceID gameID")
    assert row.startswith(f"# {match} tictactoe waiting")
    await bob.ok("MOD", "json")
    await ana.ok("BYE")
    await asyncio.sleep(SETTLE)
    assert [name for event in bob.events("lobbyChanged") for name in event["left"]] == ["ana"]
    assert (await bob.ask("LOB", "maybe")).code == "bad_argument"
