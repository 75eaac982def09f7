import asyncio

import pytest

from tests.support.nodes import free_port
from tests.support.players import eventually
from tictac.accounts import logins
from tictac.config.address import NodeAddress
from tictac.pbalance import PBalance
from tictac.protocol.commands import ListGames, ListMatches
from tictac.protocol.names import START_ID_LENGTH, match_id
from tictac.store.base import StoreError

UNKNOWN_ID = match_id("z" * START_ID_LENGTH, 0)


def fail_at_once(*_):
    raise RuntimeError("a secret")


async def fail_later(*_):
    await asyncio.sleep(0)
    fail_at_once()


def pair(embed):
    a = embed()
    b = embed(name="b", peers=[a.node.address])
    eventually(lambda: "b" in a.node.parts.router.links)
    return a, b


def commands(node):
    return node.node.parts.sessions.counters.pcomandos


@pytest.mark.parametrize("where", ["a", "b"])
@pytest.mark.parametrize(
    ("verb", "work", "bug"),
    [("GMS", ListGames, fail_at_once), ("LSG", ListMatches, fail_later)],
)
def test_a_crash_on_any_node_costs_one_error(embed, monkeypatch, caplog, where, verb, work, bug):
    nodes = dict(zip("ab", pair(embed), strict=True))
    ana, runner = nodes["a"].player("ana"), nodes[where]
    placement = nodes["a"].node.parts.placement
    monkeypatch.setattr(PBalance, "on_receive", lambda *_: None)  # It would choose again.
    nodes["a"].call(setattr, placement, "default", where)
    monkeypatch.setitem(runner.node.parts.pcomandos.handlers, work, bug)
    runtime = runner.node.parts.pcomandos.runtime
    ran, actors = commands(runner), runner.call(lambda: runtime.actors)

    ana.send(f"PNG 1\r\n{verb} 2\r\nPNG 3")

    assert [ana.reply().text for _ in range(3)] == [
        "OK 1",
        "ERROR 2 internal Something went wrong in the server.",
        "OK 3",
    ]
    assert caplog.text.count("PComando crashed") == 1
    assert commands(runner) == ran + 3
    assert eventually(lambda: runtime.actors == actors)


def test_a_crash_while_logging_in_holds_no_name(embed, monkeypatch):
    client = embed().connect()
    with monkeypatch.context() as patch:
        patch.setattr(logins, "player_id", fail_at_once)
        assert client.say("CON ana").code == "internal"
    assert client.ask("LSG").code == "not_connected"
    assert client.log_in("ana").ok("WHO")["total"] == "1"


def test_a_match_is_found_when_the_guess_is_wrong_and_then_remembered(embed):
    a, b = pair(embed)
    made = b.player("bob").ok("NEW")
    asker = b if made["node"] == "a" else a
    locator = asker.node.parts.locator
    asker.call(locator.remember, made.match, asker.node.address.name)

    assert asker.player("ana").ok("ACC", made.match)["players"] == "bob,ana"
    assert locator.guess(made.match) == made["node"]


def test_a_match_is_said_not_to_exist_only_when_no_absent_node_could_have_it(embed):
    a, _ = pair(embed)
    ana = a.player("ana")
    never_made = match_id(a.node.parts.router.links["b"].hello.start, 99)
    assert ana.ask("OBS", UNKNOWN_ID).code == "no_such_match"

    a.call(a.node.parts.mesh.add, NodeAddress("c", "127.0.0.1", free_port()))

    assert ana.ask("OBS", UNKNOWN_ID).code == "unavailable"
    assert ana.ask("OBS", never_made).code == ana.ask("OBS", "?").code == "no_such_match"


def test_a_store_that_cannot_be_read_is_unavailable(embed, monkeypatch):
    async def away(_):
        raise StoreError("The disk has gone.")

    node = embed()
    monkeypatch.setattr(node.node.parts.store, "read", away)
    assert node.player("ana").ask("OBS", UNKNOWN_ID).code == "unavailable"


def test_a_crashed_dispatcher_is_replaced_and_its_clients_stay(embed, caplog):
    node = embed()
    ana = node.player("ana")
    node.call(node.node.parts.dispatcher.cast, "not a socket")
    eventually(lambda: "Dispatcher crashed" in caplog.text)
    assert node.player("bob").ok("ACC", ana.ok("NEW").match)["players"] == "ana,bob"
