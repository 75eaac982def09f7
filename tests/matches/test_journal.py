"""Nobody hears of anything before it is committed."""

import select

import pytest

from tests.support.players import eventually
from tests.support.stores import FickleStore
from tests.support.transcripts import at_tictactoe
from tictac.engine.events import Played, TimedOut
from tictac.matches import journal


@pytest.fixture
def store(embed):
    made = FickleStore()
    yield made
    made.mend()


def send_and_settle(node, player, line):
    """Send a command, and wait until the node has done with it all that it can."""
    counters = node.node.parts.sessions.counters
    before = counters.pcomandos
    player.send(line)
    eventually(lambda: counters.pcomandos > before)
    bystander = node.connect()
    for _ in range(3):
        bystander.ok("PNG")


def moves_in(store):
    return [(it.seat, it.move, it.key) for _, it in store.log if type(it) is Played]


def is_silent(*players):
    return not select.select([player.socket for player in players], [], [], 0)[0]


@pytest.mark.parametrize(
    ("who", "command", "reply"),
    [
        ("bob", "PLA 1 $m 5", "ERROR 1 illegal_move Cell 5 is taken."),
        ("bob", "PLA 1 $m 1", "OK 1 $m … board=O../.X./..."),
        ("bob", "MSG 1 $m hello", "OK 1 $m"),
        ("cy", "OBS 1 $m", "OK 1 $m … board=.../.X./..."),
        ("cy", "ACC 1 $m", "ERROR 1 full …"),
        ("cy", "LSG 1", "OK 1 $m:tictactoe:playing:2/2:ana,bob total=1"),
        ("cy", "NEW 1", "OK 1 $other …"),
    ],
)
def test_everything_waits_behind_a_pending_move(embed, store, who, command, reply):
    node = embed(store=store)
    talk = at_tictactoe(node, "cy", "di")
    talk["di"].ok("OBS", talk.words["m"])
    store.hold()
    talk["ana"].send("PLA 1 . 5")
    store.await_commit()
    send_and_settle(node, talk[who], command.replace("$m", talk.words["m"]))
    assert is_silent(*(talk[name] for name in ("ana", "bob", "cy", "di")))

    store.mend()
    assert talk["ana"].reply()["seq"] == talk["di"].update("stateChanged")["seq"] == "2"
    assert talk.fits(reply, talk[who].reply().text)


def test_a_new_match_is_not_listed_before_it_is_stored(embed, store):
    node = embed(store=store)
    ana, bob = node.player("ana"), node.player("bob")
    store.hold()
    ana.send("NEW 1")
    store.await_commit()
    send_and_settle(node, bob, "LSG 1")
    assert is_silent(ana, bob)
    store.mend()
    assert bob.reply().words[2].startswith(ana.reply().match)


def test_resuming_shows_no_pending_move(embed, store):
    node = embed(store=store)
    talk = at_tictactoe(node)
    store.hold()
    talk["ana"].send("PLA 1 . 5")
    store.await_commit()
    back = node.connect()
    send_and_settle(node, back, f"CON bob token={talk['bob'].token}")
    assert back.socket.recv(4096).count(b"\n") == 1
    store.mend()
    assert back.update("stateChanged")["seq"] == "2"


def test_an_unknown_outcome_is_settled_by_the_key_once_the_move_is_stored(embed, store):
    node = embed(store=store)
    talk = at_tictactoe(node)
    ana, bob = talk["ana"], talk["bob"]
    store.hold()
    assert ana.ask("PLA", ".", "5 key=k").code == "unknown_outcome"
    store.await_commit()
    send_and_settle(node, ana, "PLA 2 . 5 key=k")
    assert is_silent(ana, bob)

    store.mend()
    assert ana.reply()["seq"] == bob.update("stateChanged")["seq"] == "2"
    assert moves_in(store) == [(0, "5", "k")]


@pytest.mark.parametrize("keeping", [False, True])
def test_a_failed_commit_is_retried_and_meanwhile_nothing_happens(embed, store, keeping):
    node = embed(store=store)
    talk = at_tictactoe(node, "cy")
    store.fail(keeping)
    talk["ana"].send("PLA 1 . 5")
    eventually(lambda: store.failures >= 2)
    assert is_silent(talk["ana"], talk["bob"])
    assert talk["bob"].ask("PLA", ".", 1).code == "unavailable"
    assert talk["cy"].ask("OBS", talk.words["m"]).code == "unavailable"
    assert talk["cy"].ask("NEW").code == "unavailable"
    assert talk["cy"].ok("LSG").words[2:] == ["total=0", "missing=a"]

    store.mend()
    talk.expect("""
        ana< OK 1 $m … seq=2 … board=.../.X./...
        bob< UPD u1 $m event=stateChanged … seq=2 …
    """)
    assert moves_in(store) == [(0, "5", "")]


def test_the_end_of_a_grace_period_is_not_announced_before_it_is_stored(embed, store):
    node = embed(store=store)
    talk = at_tictactoe(node, "cy", options="grace=0")
    store.hold()
    talk.drop("ana")
    store.await_commit()
    send_and_settle(node, talk["cy"], "LSG 1")
    assert is_silent(talk["bob"], talk["cy"])
    store.mend()
    assert talk["bob"].update("matchFinished")["reason"] == "abandoned"
    assert talk["cy"].reply()["total"] == "0"


def test_a_commit_that_hangs_is_charged_to_no_clock(embed, store):
    node = embed(store=store)
    talk = at_tictactoe(node, "cy", options=f"clock={journal.OUTAGE + 1}")
    store.hold()
    talk["ana"].send("PLA 1 . 5")
    store.await_commit()
    assert talk["cy"].ask("OBS", talk.words["m"]).code == "unknown_outcome"  # After 4.5 s.

    store.mend()
    assert talk["bob"].ok("PLA", ".", 1)["status"] == "playing"
    assert TimedOut() not in [event for _, event in store.log]
