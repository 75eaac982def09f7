"""The gateway over real sockets."""

import contextlib
import socket

import pytest

from tests.goldchase.boards import EXIT, FAR_FOOL, FOOL, POCKET, REAL, START, YARD, Arranged
from tests.goldchase.daemons import Daemon, changes, message
from tests.support.nodes import free_port, new_match_on
from tests.support.players import eventually

END = b"\x80"


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def dial(port):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Daemon(port)))


@pytest.fixture
def node(embed, port):
    return embed(Arranged(), gateways=[("goldchase", port)])


@pytest.fixture
def ana(node):
    player = node.player("ana")
    player.match = player.ok("NEW", "goldchase", "gateway=yes").match
    return player


@pytest.fixture
def daemon(ana, dial):
    """Its player has seat 1, and stands on offset 12."""
    daemon = dial().initialize()
    daemon.join(0x02, 12)
    daemon.name = ana.update("stateChanged")["players"].split(",")[1]
    return daemon


def places(state):
    return [int(entry.split(":")[1]) for entry in state["at"].split(",")]


def assert_silent(daemon, ana):
    """Nothing waits to be read: a message there and back is the very next frame."""
    daemon.send(message(0x01, b"Player 2 says: ping"))
    ana.update("message", text="ping")
    ana.ok("MSG", ".", "pong")
    assert daemon.frame() == message(0x02, b"Player 1 says: pong")


def messages_before_the_end(daemon):
    *frames, last = daemon.rest()
    assert last == END
    return [frame for frame in frames if frame[0] & 0xC0 == 0x40]


def carry_gold_to_exit(daemon):
    daemon.jump(0x02, REAL)
    daemon.jump(0x02, EXIT)


def test_initialize_is_the_map_and_then_the_players(ana, dial):
    cells = bytearray(0x20 * (kind == "*") for kind in YARD.cells)
    cells[START], cells[REAL], cells[FOOL], cells[FAR_FOOL] = 0x01, 0x40, 0x80, 0x80
    expected = bytes.fromhex("08000000 09000000") + cells + b"\x81"
    assert dial().socket.recv(len(expected), socket.MSG_WAITALL) == expected


def test_a_whole_visit_byte_for_byte(ana, dial):
    visitor, other = dial().initialize(), dial().initialize()
    visitor.send(bytes.fromhex("00 0100 0c00 02  83"))
    assert [other.frame(), other.frame()] == [bytes.fromhex("00 0100 0c00 02"), b"\x83"]
    visitor.send(bytes.fromhex("00 0200 0b00 02 0c00 00"))
    assert other.frame() == bytes.fromhex("00 0200 0b00 02 0c00 00")
    visitor.send(bytes.fromhex("41 1100") + b"Player 2 says: hi")
    heard = ana.update("message")
    assert (heard["text"], heard["from"][:8]) == ("hi", "player2-")
    visitor.send(b"\x81")
    assert [other.frame(), other.frame()] == [bytes.fromhex("00 0100 0b00 00"), b"\x81"]
    assert visitor.frame() == bytes.fromhex("00 0100 0b00 00")
    ana.ok("PLA", ".", "Q")
    assert visitor.rest() == other.rest() == [END]


def test_a_daemon_waits_for_a_match_that_opts_in(node, dial):
    ana = node.player("ana")
    ana.ok("NEW", "goldchase", "gateway=yes")
    ana.ok("PLA", ".", "Q")
    ana.ok("NEW", "goldchase")
    early, impatient = dial(), dial()
    impatient.send(END)
    assert impatient.rest() == [END]
    ana.ok("NEW", "goldchase", "gateway=yes", "private=yes")
    early.initialize().join(0x10, 12)
    assert ana.update("stateChanged").match == ana.ok("OBS", ".").match


def test_the_player_frame_may_come_first(ana, dial):
    daemon = dial().initialize()
    daemon.send(b"\x83" + changes((12, 0x02)))
    assert places(ana.update("stateChanged")) == [START, 12]
    assert_silent(daemon, ana)


def test_frames_may_arrive_a_byte_at_a_time(ana, daemon):
    for byte in changes((12, 0), (11, 0x02)):
        daemon.send(bytes([byte]))
    assert places(ana.update("stateChanged")) == [START, 11]
    assert_silent(daemon, ana)


def test_a_daemon_that_runs_ahead_is_not_pulled_back(ana, daemon):
    there, back = changes((12, 0), (11, 0x02)), changes((11, 0), (12, 0x02))
    daemon.send((there + back) * 50 + b"\x83" * 5000)
    assert_silent(daemon, ana)
    assert ana.ok("OBS", ".")["seq"] == "101"


def test_players_pass_through_each_other(ana, daemon):
    ana.ok("PLA", ".", "l")
    assert daemon.frame() == changes((START, 0), (11, 0x01))
    ana.ok("PLA", ".", "l")
    assert daemon.frame() == changes((11, 0), (12, 0x03))


def test_a_jump_is_walked_step_by_step_and_not_echoed(ana, daemon):
    daemon.jump(0x02, 39)
    walked = [places(ana.update("stateChanged"))[1] for _ in range(7)]
    assert walked[2:] == [19, 28, 37, 38, 39]
    assert_silent(daemon, ana)


def test_fools_gold_that_is_left_lying_is_removed(ana, daemon):
    daemon.change((12, 0), (FOOL, 0x82))
    assert daemon.frame() == changes((FOOL, 0x02))


@pytest.mark.parametrize(
    ("cheat", "undo"),
    [
        ([(3, 0x22), (12, 0)], [(3, 0x20), (12, 0x02)]),
        ([(12, 0), (POCKET, 0x02)], [(12, 0x02), (POCKET, 0)]),
        ([(START, 0), (19, 0x01)], [(START, 0x01), (19, 0)]),
        ([(REAL, 0)], [(REAL, 0x40)]),
        ([(0, 0), (13, 0x40)], [(0, 0x20), (13, 0)]),
        ([(11, 0x02), (12, 0), (13, 0x02)], [(11, 0), (12, 0x02), (13, 0)]),
        ([(12, 0), (13, 0x02), (-1, 0), (72, 0)], [(12, 0x02), (13, 0)]),
        ([(0, 0x04)], [(0, 0x20)]),
        ([(12, 0)], [(12, 0x02)]),
    ],
    ids=["wall", "pocket", "other", "theft", "digging", "twins", "outside", "join", "hiding"],
)
def test_a_cheat_is_undone_and_changes_nothing(ana, daemon, cheat, undo):
    before = ana.ok("OBS", ".").fields
    daemon.send(changes(*cheat))
    assert daemon.frame() == changes(*undo)
    assert ana.ok("OBS", ".").fields == before


def test_a_daemon_can_not_remove_other_players(ana, daemon):
    daemon.send(b"\x82")
    assert daemon.frame() == b"\x83"


@pytest.mark.parametrize("cell", [REAL, POCKET])
def test_a_joiner_on_gold_or_in_a_pocket_is_put_elsewhere(ana, dial, cell):
    daemon = dial().initialize()
    daemon.change((cell, 0x02))
    state = ana.update("stateChanged")
    daemon.frame()
    assert daemon.where(0x02) == places(state)[1] != cell
    assert (daemon.where(0x40), state["gold"]) == (REAL, f"{REAL},{FOOL},{FAR_FOOL}")


def test_of_two_daemons_that_pick_one_seat_one_gets_it(ana, dial):
    first, second = dial().initialize(), dial().initialize()
    first.join(0x02, 12)
    second.join(0x02, 19)
    cell = places(ana.update("stateChanged"))[1]
    loser = second if cell == 12 else first
    loser.until(lambda: loser.cells[cell] == 0x02 and loser.cells[31 - cell] == 0)
    loser.send(END)
    assert loser.rest()[-1] == END
    assert places(ana.ok("OBS", ".")) == [START, cell]


def test_messages_cross_in_every_direction(node, ana, daemon, dial):
    other = dial().initialize()
    other.join(0x04, 19)
    daemon.until(lambda: daemon.mask == 0x87)
    other.send(message(0x02, b"Player 3 says: psst"))
    assert daemon.frame() == message(0x02, b"Player 3 says: psst")
    watcher = node.player("olga")
    watcher.ok("OBS", ana.match)
    watcher.ok("MSG", ".", "\x1b[2J" + "é" * 200)
    text = ("olga says:  [2J" + "é" * 117).encode()
    assert (daemon.frame(), other.frame()) == (message(0x02, text), message(0x04, text))


def test_messages_that_are_forged_or_too_long_are_dropped(ana, daemon):
    daemon.send(message(0x01, b"Player 1 says: forged") + message(0x01, b"x" * 250))
    daemon.send(message(0x10, b"Player 2 says: nobody") + message(0x01, b""))
    daemon.send(message(0x01, b"Player 2 says: a\r\nBYE \xff"))
    heard = ana.update("message")
    assert (heard["from"], heard["text"]) == (daemon.name, "a BYE \ufffd")
    assert_silent(daemon, ana)


EXITS = {
    "goodbye": END,
    "unknown tag": b"\x21",
    "negative length": b"\x00\xff\xff",
    "nested frames": bytes.fromhex("00 81 01 00 0a 00 00"),
    "closed socket": None,
}


def depart(daemon, last):
    if last is None:
        daemon.socket.shutdown(socket.SHUT_WR)
    else:
        daemon.send(last)


@pytest.mark.parametrize("last", EXITS.values(), ids=EXITS)
def test_a_daemon_that_goes_takes_only_its_own_players(node, ana, daemon, dial, last):
    daemon.join(0x04, 19)
    daemon.jump(0x02, REAL)
    daemon.jump(0x02, 13)
    other = dial().initialize()
    depart(daemon, last)
    assert daemon.rest() == [END]
    state = ana.update("stateChanged", players="ana")
    assert (state["status"], state["real"]) == ("playing", "13")
    other.until(lambda: other.mask == 0x81 and other.cells[13] == 0x40)
    other.close()
    eventually(lambda: ana.ok("WHO")["total"] == "1")


@pytest.mark.parametrize("last", [b"\x85", changes((EXIT, 0)) + b"\x85", *EXITS.values()])
def test_a_holder_who_leaves_from_the_border_has_won(ana, daemon, dial, last):
    other = dial().initialize()
    other.join(0x04, 19)
    daemon.until(lambda: daemon.mask == 0x87)
    carry_gold_to_exit(daemon)
    depart(daemon, last)
    ending = ana.update("matchFinished")
    assert (ending["winner"], ending["reason"]) == (daemon.name, "win")
    assert other.rest()[-2:] == [message(0x04, b"Player 2 won!"), END]
    assert messages_before_the_end(daemon) == []


def test_the_winners_daemon_is_told_only_for_its_other_player(ana, daemon):
    daemon.join(0x04, 19)
    carry_gold_to_exit(daemon)
    daemon.send(changes((EXIT, 0)) + b"\x85")
    assert messages_before_the_end(daemon) == [message(0x04, b"Player 2 won!")]


@pytest.mark.parametrize(
    "last",
    [b"\x81", b"\x85\x81", b"\x85" + END, changes((19, 0)) + b"\x85"],
    ids=["together", "next", "goodbye", "off the map"],
)
def test_a_player_who_goes_with_the_winner_is_not_told(ana, daemon, last):
    daemon.join(0x04, 19)
    carry_gold_to_exit(daemon)
    daemon.send(last)
    assert ana.update("matchFinished")["winner"] == daemon.name
    assert messages_before_the_end(daemon) == []


def test_chat_is_not_sent_to_a_seat_whose_leaving_is_still_queued(ana, daemon):
    daemon.join(0x04, 19)
    ana.update("stateChanged")
    there, back = changes((12, 0), (11, 0x02)), changes((11, 0), (12, 0x02))
    daemon.send(message(0x04, b"Player 2 says: late") + (there + back) * 5 + b"\x83")
    ana.update("stateChanged", players=f"ana,{daemon.name}")
    daemon.send(END)
    assert messages_before_the_end(daemon) == []


def test_a_seat_that_is_taken_again_gets_messages_again(ana, daemon):
    daemon.send(changes((12, 0)) + b"\x81" + changes((19, 0x02)) + b"\x83")
    ana.update("stateChanged", players="ana")
    ana.update("stateChanged")
    assert_silent(daemon, ana)


def test_leaving_from_the_border_without_the_gold_wins_nothing(ana, daemon):
    daemon.jump(0x02, EXIT)
    daemon.send(changes((EXIT, 0)) + b"\x81")
    assert ana.update("stateChanged", players="ana")["status"] == "playing"
    ana.ok("PLA", ".", "j")
    assert daemon.frame() == changes((START, 0), (19, 0x01))


def test_each_player_of_a_daemon_hears_that_a_cmd_player_won(ana, daemon):
    daemon.join(0x10, 19)
    ana.update("stateChanged")
    for step in "llllhhhkk":
        ana.ok("PLA", ".", step)
    text = b"Player 1 won!"
    assert daemon.rest()[-3:] == [message(0x02, text), message(0x10, text), END]


def test_a_stopping_node_says_goodbye(node, daemon):
    node.close()
    assert daemon.rest()[-1] == END


def test_the_match_may_live_on_another_node(cluster, port, dial):
    a = cluster.add("a", "--gateway", f"goldchase={port}").start()
    b = cluster.add("b", "--peers", a.address).start()
    cluster.await_mesh([a, b])
    ana = a.player("ana")
    new_match_on(b, ana, "goldchase", "gateway=yes", "map=burrow")
    daemon = dial().initialize()
    daemon.join(0x02, daemon.cells.index(0, 19))
    name = ana.update("stateChanged")["players"].split(",")[1]
    daemon.jump(0x02, daemon.where(0x40))
    daemon.jump(0x02, 9 if daemon.where(0x02) != 9 else 161)
    daemon.announce(0x81)
    assert messages_before_the_end(daemon) == []
    assert ana.update("matchFinished")["winner"] == name
    assert "Traceback" not in a.log + b.log
