"""What SQLite promises, shown on real nodes."""

import contextlib
import resource
import sqlite3
from pathlib import Path

import pytest

from tests.reliability.party import Deadlines, Party, settle
from tests.support.nodes import free_port
from tests.support.players import eventually
from tests.support.relay import Relay

COIN = ["--game", str(Path(__file__).with_name("coin.py"))]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kept" / "a.sqlite"


@pytest.fixture
def node(cluster, path):
    return cluster.add("a", "--data", path.parent, store="sqlite")


def complaint(node):
    """The one sentence with which another process of this name and data refuses to start."""
    where = ["--name", f"{node.name}@127.0.0.1:{free_port()}", "--port", free_port()]
    ended = node.cluster.run("node", *where, *node.flags)
    assert ended.returncode == 1
    (sentence,) = ended.stderr.splitlines()
    return sentence


@contextlib.contextmanager
def full_disk(node, path):
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux, to limit the files of another process")
    room = resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE)
    full = Path(f"{path}-wal").stat().st_size, room[1]
    resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, full)
    yield
    resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, room)


def query(path, statement, *arguments):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, arguments).fetchall()


def test_every_match_is_back_after_a_kill(node):
    party = Party(node.start())
    node.kill()
    node.start()

    assert node.connect().say("CON ana").code == "name_taken"
    party.resume(node, node, node)
    party.check_and_finish()


def test_a_bot_that_was_thinking_moves_after_a_kill(node):
    ana = node.start().player("ana")
    match = ana.ok("NEW").match
    ana.ok("BOT", match, "level=strong")
    ana.ok("PLA", match, 1)
    node.kill()

    ana = node.start().player("ana", ana.token)
    assert ana.update("stateChanged", seq="3")["board"] == "X../.O./..."


def test_players_on_another_node_wait_and_then_hear_unasked(cluster, node):
    party = Party(node.start())
    b = cluster.add("b", "--peers", node.address, store="sqlite").start()
    party.resume(b, b, b)
    node.kill()
    eventually(lambda: b.sees() == {"b"})
    assert party.people[1].ask("PLA", party.private, 1).code == "unavailable"

    node.start()
    assert party.hear_of_every_seat() == {"a"}
    party.check_and_finish()


@pytest.mark.parametrize(("fault", "cure"), [("kill", "start"), ("pause", "unpause")])
def test_downtime_is_charged_to_no_clock_and_no_grace_period(node, fault, cure):
    deadlines = Deadlines(node.start())
    getattr(node, fault)()
    deadlines.outlast()
    getattr(node, cure)()
    deadlines.check_they_start_afresh(node)


def test_a_second_node_cannot_open_the_file(node, path):
    ana = node.start().player("ana")
    assert f"Another node is using {path}" in complaint(node)
    ana.ok("NEW")


def test_a_full_disk_acknowledges_nothing_until_there_is_room(node, path):
    ana, bob = node.start().player("ana"), node.player("bob")
    match = ana.ok("NEW").match
    bob.ok("ACC", match)
    with full_disk(node, path):
        assert ana.ask("PLA", match, 5, "key=k").code == "unknown_outcome"
        assert f"The disk that holds {path} is full" in node.log
        assert ana.ask("PLA", match, 5, "key=k").code == "unavailable"
        assert bob.ask("OBS", match).code == bob.ask("NEW").code == "unavailable"
        assert not bob.updates

    assert settle(ana, "PLA", match, 5, "key=k")["seq"] == "2"
    node.kill()
    assert node.start().player("cy").ok("OBS", match)["board"] == ".../.X./..."


def test_a_reply_that_outwaits_a_broken_link_costs_no_later_update(cluster, path):
    with Relay() as relay:
        a = relay.add(cluster, "a", "--data", path.parent, store="sqlite").start()
        ana = a.player("ana")
        match = ana.ok("NEW").match
        b = relay.add(cluster, "b", "--peers", a.address).start()
        bob = b.player("bob")
        bob.ok("ACC", match)
        ana.ok("PLA", match, 5)
        with full_disk(a, path):
            bob.send(f"PLA held {match} 1")
            eventually(lambda: "is full" in a.log)
            relay.cut("a", "b", reset=True)
            eventually(lambda: "is down" in a.log and "is down" in b.log)
            relay.heal()
            cluster.await_mesh([a, b])

        bob.reply()
        settle(ana, "PLA", match, 9)
        assert bob.update("stateChanged", seq="4")["board"] == "O../.X./..X"


def test_a_file_that_is_removed_acknowledges_nothing(node, path):
    ana = node.start().player("ana")
    path.unlink()
    ana.send("NEW 1")
    eventually(lambda: f"{path} was removed or replaced" in node.log)
    assert node.player("bob").ask("NEW").code == "unavailable"
    assert ana.reply().code == "unknown_outcome"


def test_a_damaged_or_newer_file_is_refused_and_left_as_it_is(node, path):
    node.start().player("ana").ok("NEW")
    assert node.stop() == 0
    good = path.read_bytes()
    spoilt = {
        "is not a tictac store": b"Dear diary" + good[10:],
        "is damaged": good[:4096] + bytes(len(good) - 4096),
        "from a newer tictac": good[:60] + (2).to_bytes(4) + good[64:],
    }
    for words, content in spoilt.items():
        path.write_bytes(content)
        sentence = complaint(node)
        assert words in sentence and str(path) in sentence
        assert path.read_bytes() == content


def test_a_damaged_match_is_set_aside_and_the_others_go_on(node, path):
    node.flags += ["--keep-finished", "0.5"]  # Which also makes it fold its tail soon.
    ana = node.start().player("ana")
    bad, good = ana.ok("NEW").match, ana.ok("NEW").match
    eventually(lambda: not query(path, "SELECT * FROM tail"))
    node.kill()
    query(path, "UPDATE parts SET events = substr(events, 2) WHERE id = ?", bad)

    bob = node.start().player("bob")
    assert f"Match {bad} is set aside" in node.log
    assert bob.ask("ACC", bad).code == "unavailable"
    bob.ok("ACC", good)


def test_a_match_whose_game_is_missing_or_changed_waits_for_its_rules(cluster, node):
    plain = list(node.flags)
    node.flags = plain + COIN
    ana = node.start().player("ana")
    match, other = ana.ok("NEW", "coin").match, ana.ok("NEW").match
    ana.ok("PLA", match, 2)

    def restart(flags, rules):
        node.kill()
        node.flags, cluster.environment["COIN_RULES"] = plain + flags, rules
        return node.start().player("ana", ana.token)

    for flags, rules, cause in [
        ([], "", "the game coin is not installed"),
        (COIN, "renumbered", "it follows version 1 of the rules, not 2"),
    ]:
        ana = restart(flags, rules)
        assert f"Match {match} is set aside: {cause}" in node.log
        refusal = ana.ask("PLA", match, 1)
        assert refusal.code == "unavailable" and "can't be loaded" in refusal.text
        assert cause in refusal.text
        ana.ok("OBS", other)
    assert restart(COIN, "").ok("PLA", match, 1)["pile"] == "3"
    assert restart(COIN, "stricter").ok("PLA", match, 1)["pile"] == "4"


def test_finished_matches_are_kept_for_the_set_time(node, path):
    ana = node.start().player("ana")
    over, going = ana.ok("NEW").match, ana.ok("NEW").match
    ana.ok("PLA", over, "resign")
    ana.update("matchFinished")
    ana.ok("PNG")  # A sign that the ending has arrived, after which the match is closed.
    assert node.stop() == 0
    assert node.start().player("bob").ok("OBS", over)["status"] == "finished"

    node.kill()
    node.flags += ["--keep-finished", "0.5"]
    bob = node.start().player("bob")
    eventually(lambda: query(path, "SELECT DISTINCT id FROM parts") == [(going,)])
    assert bob.ask("OBS", over).code == "no_such_match"
    bob.ok("ACC", going)
