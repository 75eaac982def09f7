"""Whatever befalls a connection, a command takes effect once and its caller sees no fault."""

import asyncio
import ssl
import subprocess

import pytest

from goldchase.rules import GoldChase
from tests.client.support import events_until, next_event, until
from tests.support.nodes import free_port, new_match_on
from tests.support.trouble import TROUBLE
from tictac.client import (
    Client,
    Disconnected,
    MatchFinished,
    MatchLost,
    Reconnected,
    Reconnecting,
    Refused,
    StateChanged,
)
from tictac.sessions.registry import CloseConnection

DOUBTS = ["cut before", "cut after", "unknown_outcome before", "unknown_outcome after"]
FAULTS = [*DOUBTS, "unavailable"]


@pytest.mark.parametrize("fault", FAULTS)
async def test_each_command_takes_effect_exactly_once(embed, connect, faulty, fault):
    node = embed(GoldChase())
    line = faulty(node)
    ana, bob = await connect("ana", opener=line), await connect("bob", node)
    theirs = (await bob.new()).match
    line.faults = dict.fromkeys(["NEW", "ACC", "PLA", "QUE", "BOT", "LSG"], fault)

    own = await ana.new("goldchase")
    assert (await ana.accept(theirs)).seat == 1
    await bob.play(theirs, 5)
    assert (await ana.play(theirs, 1)).status["board"] == "O../.X./..."
    queued = await ana.queue("tictactoe")
    assert len((await ana.bot(own.match)).seats) == 2
    listed = {it.match: it.players for it in (await ana.matches()).matches}

    assert listed == {own.match: ["ana", "bot1"], theirs: ["bob", "ana"], queued.match: ["ana"]}
    assert not line.faults


async def test_a_seat_that_was_taken_on_a_node_that_then_died_is_found(cluster, connect, faulty):
    a = cluster.add("a", store="sqlite").start()
    match = a.player("bob").ok("NEW").match
    line = faulty(cluster.add("b", "--peers", a.address).start())
    ana = await connect("ana", opener=line)
    line.faults["ACC"], line.down = "cut after", True

    accepting = asyncio.create_task(ana.accept(match))
    await next_event(ana, Reconnecting)
    a.kill()
    line.down = False
    await until(lambda: line.sent.count("ACC") > 1)
    await asyncio.to_thread(a.start)

    assert (await accepting).seat == 1


async def test_a_node_behind_a_proxy_names_no_address(cluster, connect):
    a, b = cluster.add("a"), cluster.add("b", "--proxy", "127.0.0.9")
    cluster.launch([a, b])
    nodes = await (await connect("ana", a)).nodes()
    assert [node.address for node in nodes] == [f"127.0.0.1:{a.port}", ""]


@pytest.mark.parametrize("fault", FAULTS)
async def test_the_last_move_ends_the_match_once(embed, connect, faulty, fault):
    node = embed()
    line = faulty(node)
    ana, bob = await connect("ana", opener=line), await connect("bob", node)
    match = (await ana.new()).match
    await bob.accept(match)
    line.faults["PLA"] = fault
    assert (await ana.resign(match)).winners == [bob.id]
    heard = await events_until(ana, MatchFinished)
    assert [it.state.seq for it in heard if isinstance(it, StateChanged)] == [0, 1, 2]
    line.cut()
    heard = await events_until(ana, Reconnected)
    await ana.ping()
    await ana.close()
    assert not [it for it in heard + [it async for it in ana] if it.match]


async def test_moves_keep_their_order_through_a_fault(embed, connect, faulty):
    line = faulty(embed(GoldChase()))
    ana = await connect("ana", opener=line)
    match = (await ana.new("goldchase")).match
    line.faults["PLA"] = "unavailable"
    step, left = await asyncio.gather(ana.play(match, "h"), ana.resign(match))
    assert (step.phase, left.phase) == ("playing", "finished")


async def test_chat_in_doubt_is_not_said_again(embed, connect, faulty):
    line = faulty(embed())
    ana = await connect("ana", opener=line)
    match = (await ana.new()).match
    line.faults["MSG"] = "cut after"
    with pytest.raises(Refused) as caught:
        await ana.say(match, "hello")
    assert (caught.value.code, line.sent.count("MSG")) == ("unknown_outcome", 1)


async def test_it_watches_again_and_learns_what_ended_meanwhile(embed, connect, faulty):
    node = embed()
    line = faulty(node)
    ana, bob = await connect("ana", node), await connect("bob", node)
    cy = await connect("cy", opener=line)
    private, ending, left = await ana.new(private=True), await ana.new(), await ana.new()
    for state in (private, ending, left):
        await cy.observe(state.match, code=state.code or None)
    await cy.leave(left.match)

    line.down = True
    line.cut()
    await next_event(cy, Reconnecting)
    await ana.resign(ending.match)
    line.down, line.faults["OBS"] = False, "unavailable"

    assert (await next_event(cy, MatchFinished)).state.reason == "abandoned"
    await bob.accept(private.match, code=private.code)
    await until(lambda: cy.states[private.match].phase == "playing")
    assert list(cy.states) == [private.match]


async def test_it_learns_what_the_grace_period_cost(embed, connect, faulty):
    node = embed(GoldChase(), grace=0.05)
    line = faulty(node)
    ana, bob = await connect("ana", node), await connect("bob", opener=line)
    duel, chase = (await ana.new()).match, (await ana.new("goldchase")).match
    await bob.accept(duel)
    await bob.accept(chase)

    line.down = True
    line.cut()
    await next_event(ana, MatchFinished)
    await until(lambda: len(ana.states[chase].seats) == 1)
    line.down = False

    await until(lambda: not bob.states)
    await until(lambda: "LEA" in line.sent)
    await bob.close()
    heard = [event async for event in bob]
    assert [it.state.winners for it in heard if isinstance(it, MatchFinished)] == [[ana.id]]
    assert MatchLost(chase, "not_a_player") in heard


async def test_a_replaced_client_stays_away(embed, connect):
    node = embed()
    first = await connect("ana", node)
    second = await connect("ana", node, token=first.token)
    with pytest.raises(Disconnected) as caught:
        await anext(first)
    assert caught.value.code == "replaced"
    await second.ping()


@pytest.mark.parametrize("fault", ["cut before", "unavailable"])
async def test_a_login_that_it_gave_up_on_and_that_lands_late_does_not_end_it(
    embed, connect, faulty, fault
):
    node = embed()
    line = faulty(node)
    ana = await connect("ana", opener=line)
    match = (await ana.new()).match
    line.faults["CON"] = fault
    line.cut()
    await next_event(ana, Reconnected)

    late = await connect("ana", node, token=ana.token)  # As when a paused node wakes.
    await late.close()
    await next_event(ana, Reconnected)
    assert (await ana.resign(match)).phase == "finished"

    await connect("ana", node, token=ana.token)
    with pytest.raises(Disconnected) as caught:
        await next_event(ana, Reconnected)
    assert caught.value.code == "replaced"


async def test_a_doubtful_replacement_ends_it_only_if_it_has_lost_no_login(embed, connect, faulty):
    node = embed()
    line = faulty(node)
    ana = await connect("ana", opener=line)
    doubtful = node.node.parts.sessions.tell_all, CloseConnection("replaced", doubtful=True)
    line.cut()
    await next_event(ana, Reconnected)
    node.call(*doubtful)
    await next_event(ana, Reconnected)
    node.call(*doubtful)
    with pytest.raises(Disconnected) as caught:
        await next_event(ana, Reconnected)
    assert caught.value.code == "replaced"


async def test_it_gives_up_when_its_name_has_gone(embed, connect, faulty):
    node = embed()
    line = faulty(node)
    ana, bob = await connect("ana", opener=line), await connect("bob", node)
    line.down = True
    line.cut()
    while (await bob.players()).total > 1:
        await asyncio.sleep(0.01)
    await connect("ana", node)
    line.down = False
    with pytest.raises(Disconnected) as caught:
        await ana.ping()
    assert caught.value.code == "name_taken"


@pytest.mark.parametrize(
    ("options", "code"), [({"patience": 0.2}, "unreachable"), ({"reconnect": False}, "lost")]
)
async def test_patience_is_bounded(embed, connect, faulty, options, code):
    line = faulty(embed())
    ana = await connect("ana", opener=line, **options)
    line.down, line.faults["NEW"] = True, "cut before"
    with pytest.raises(Disconnected) as caught:
        await ana.new()
    assert caught.value.code == code


async def test_a_closed_port_and_a_stranger_are_passed_over_or_explained(embed):
    async def web_server(_, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    async with await asyncio.start_server(web_server, "127.0.0.1", 0) as stranger:
        wrong = [f":{free_port()}", f":{stranger.sockets[0].getsockname()[1]}"]
        with pytest.raises(Disconnected, match=r"refused.*no tictac server answered"):
            await Client.connect("ana", wrong)
        async with await Client.connect("ana", [*wrong, f":{embed().port}"]) as ana:
            await ana.ping()
        stranger.close()


@pytest.mark.parametrize(("fault", "reason"), [("stop", "draining"), ("pause", "silent")])
async def test_it_moves_to_a_node_that_it_was_never_given(cluster, connect, fault, reason):
    a, b = cluster.start("ab")
    ana = b.player("ana")
    match = new_match_on(b, ana).match
    bob = await connect("bob", a, silence=2)
    await bob.accept(match)
    ana.ok("PLA", match, "5")

    await asyncio.to_thread(getattr(a, fault))
    assert (await next_event(bob, Reconnecting)).reason == reason
    assert (await bob.play(match, 1)).status["board"] == "O../.X./..."
    if fault == "pause":
        a.unpause()
        await asyncio.to_thread(cluster.await_mesh, [a, b])
        assert (await bob.observe(match)).seat == 1


async def test_a_move_waits_for_a_killed_node_to_come_back(cluster, connect):
    (node,) = cluster.start("a", store="sqlite")
    ana, bob = await connect("ana", node), await connect("bob", node)
    match = (await ana.new()).match
    await bob.accept(match)
    node.kill()
    move = asyncio.create_task(ana.play(match, 5))
    await asyncio.to_thread(node.start)
    assert (await move).seq == 2
    await until(lambda: bob.states[match].my_turn)


async def test_tls_checks_the_certificate(cluster, connect, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    )
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    node = cluster.add("a", "--tls-cert", certificate, "--tls-key", key).start()
    with pytest.raises(Disconnected, match="TLS: self"):
        await connect("ana", node, ssl=True)
    ana = await connect("ana", node, ssl=ssl.create_default_context(cafile=certificate))
    assert (await ana.new()).phase == "waiting"


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
async def test_a_new_whose_answer_died_with_its_node_leaves_no_stray(
    request, cluster, connect, faulty, store
):
    store = request.getfixturevalue("database") if store == "postgresql" else store
    a = cluster.add("a", *TROUBLE, store=store).start()
    line = faulty(a)
    ana = await connect("ana", opener=line)
    line.faults["NEW"], line.down = "cut after", True
    creating = asyncio.create_task(ana.new("trouble"))
    await next_event(ana, Reconnecting)
    b = cluster.add("b", *TROUBLE, "--peers", a.address, store=store)
    bob = (await asyncio.to_thread(b.start)).player("bob")

    def listed():
        return [word.split(":")[0] for word in bob.ok("LSG").words if ":" in word]

    [first] = listed()
    a.kill()
    line._port, line.down = b.port, False

    match = (await creating).match
    assert (match == first) == (store != "sqlite")
    if store == "sqlite":
        await asyncio.to_thread(a.start)
        await asyncio.to_thread(cluster.await_mesh, cluster.nodes)

    await until(lambda: listed() == [match])
    await ana.ping()
    assert list(ana.states) == [match]


async def test_it_waits_for_a_silent_node_as_long_as_the_nodes_do(cluster, connect):
    for names, flags, silence in [("a", [], 6), ("bc", [], 2), ("de", ["--takeover-after", 9], 9)]:
        node, *_ = await asyncio.to_thread(cluster.start, names, *flags)
        ana = await connect("ana", node)
        await ana.ping()
        await ana.ping()
        assert (await ana._login.connection()).silence == silence
