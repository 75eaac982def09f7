"""MSG to the lobby, on clusters in virtual time."""

import asyncio

from tests.lobby.support import SETTLE, in_virtual_cluster
from tictac.lobby import chat
from tictac.lobby.feed import KEPT_MESSAGES


def heard(visitor):
    return [(event["from"], event["text"]) for event in visitor.events("lobbyMessage")]


async def subscriber(cluster, node, name, mode="json"):
    visitor = await cluster.visit(node, name, mode)
    await visitor.ok("LOB")
    return visitor


@in_virtual_cluster
async def test_the_other_subscribers_of_every_node_hear_it_as_text(cluster):
    await cluster.start("ab")
    ana, bob = await subscriber(cluster, "a", "ana"), await subscriber(cluster, "a", "bob")
    cy, dee = await subscriber(cluster, "b", "cy", "text"), await cluster.visit("b", "dee")
    text = 'a "game"? \x1b[2J from=bob'
    await ana.ok("MSG", "Lobby", text)
    await asyncio.sleep(SETTLE)
    assert [heard(it) for it in (ana, bob, cy, dee)] == [[], [("ana", text)], [("ana", text)], []]
    assert not any("\x1b" in line.text for line in bob.lines + cy.lines)


@in_virtual_cluster
async def test_a_node_with_no_subscriber_keeps_the_last_messages_for_newcomers(cluster):
    await cluster.start("ab")
    ana = await subscriber(cluster, "a", "ana")
    for number in range(KEPT_MESSAGES + 2):
        await ana.ok("MSG", "lobby", number)
        await asyncio.sleep(1 / chat.TALKER_RATE)
    kept = [{"from": "ana", "text": str(number + 2)} for number in range(KEPT_MESSAGES)]
    assert (await (await cluster.visit("b", "bob")).enter())["chat"] == kept
    assert (await ana.enter())["chat"] == kept


@in_virtual_cluster
async def test_refusals(cluster):
    await cluster.start("a")
    ana, bob = await cluster.visit("a", "ana"), await subscriber(cluster, "a", "bob")
    assert (await ana.ask("MSG", "lobby", "hi")).code == "not_watching"
    await ana.enter()
    for words in ("", "to=bob a secret", "x" * (chat.MAX_LENGTH + 1)):
        assert (await ana.ask("MSG", "lobby", words)).code == "bad_argument"
    unseen = await subscriber(cluster, "a", "\u3164")
    assert (await unseen.ask("MSG", "lobby", "hi")).code == "bad_name"
    await ana.ok("MSG", "lobby", longest := "é" * chat.MAX_LENGTH)
    await asyncio.sleep(SETTLE)
    assert heard(bob) == [("ana", longest)]


@in_virtual_cluster
async def test_one_talker_is_slowed_even_after_entering_again_and_the_others_are_not(cluster):
    await cluster.start("a")
    ana, bob = await subscriber(cluster, "a", "ana"), await subscriber(cluster, "a", "bob")
    codes = []
    for _ in range(chat.TALKER_BURST + 2):
        codes.append((await ana.ask("MSG", "lobby", "hi")).code)
        await ana.ok("LOB", "off")
        await ana.enter()
    assert codes == ["OK"] * chat.TALKER_BURST + ["limit"] * 2
    await bob.ok("MSG", "lobby", "hush")


@in_virtual_cluster
async def test_a_crowd_on_several_nodes_shares_one_limit_and_no_message_is_lost(cluster):
    await cluster.start("abc")
    crowd = [await subscriber(cluster, "abc"[n % 3], f"talker{n}") for n in range(30)]
    reader, now = await subscriber(cluster, "a", "reader"), cluster.environment.time.now
    began, accepted = now(), 0
    for _ in range(20):
        for talker in crowd:
            accepted += (await talker.ask("MSG", "lobby", "hi")).code == "OK"
    allowed = chat.LOBBY_BURST + chat.LOBBY_RATE * (now() - began)
    await asyncio.sleep(SETTLE)
    assert len(heard(reader)) == accepted
    assert allowed - 3 <= accepted <= allowed + 3
