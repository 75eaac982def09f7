"""A connection: order, modes, resuming, and clients that misbehave."""

import asyncio
import contextlib
import random
import socket

import pytest

from tests.matches.games import Tally
from tests.protocol.test_lines import PUTTY
from tests.support.players import eventually
from tests.support.stores import FickleStore
from tests.support.transcripts import Conversation, at_tictactoe
from tictac import View
from tictac.config.settings import Limits


def until_closed(player):
    return list(iter(player.read, None))


def hang_up(player):
    """Close without a BYE, and wait until the server has noticed."""
    player.socket.shutdown(socket.SHUT_WR)
    until_closed(player)


def test_pipelined_commands_are_all_answered_in_order_after_a_half_close(cluster):
    (node,) = cluster.start("a")
    script = ["PNG {}", "LSG {}", "NEW {}", "PLA {} . 5", "FLY {}", "PLA {} . resign", "WHO {}"]
    codes = ["OK", "OK", "OK", "not_started", "bad_command", "OK", "OK"]
    lines = [line.format(number) for number, line in enumerate(script * 150)]
    ana = node.connect()
    ana.send("\nOK u1\n".join(["CON ana", *lines, "PNG unfinished"]).encode())
    ana.socket.shutdown(socket.SHUT_WR)

    _, *replies = [line for line in until_closed(ana) if line.kind != "UPD"]
    assert [(int(line.words[1]), line.code) for line in replies] == list(enumerate(codes * 150))


def test_nothing_runs_after_bye(embed):
    ana = embed().connect()
    ana.send("CON ana\nBYE 1\nNEW 2")
    assert [line.words[:2] for line in until_closed(ana)] == [["OK", "ana"], ["OK", "1"]]


def test_moves_in_one_match_take_effect_in_the_order_sent(embed):
    ana = embed(Tally()).player("ana")
    ana.send("\n".join(["NEW x tally", *["PLA x . add"] * 300]))
    assert [int(ana.reply()["count"]) for _ in range(301)] == list(range(301))


def test_moves_in_different_matches_overlap_and_stay_in_order(embed):
    class Near(Tally):
        name = "near"

    store = FickleStore()
    a = embed(Near())
    b = embed(Tally(), name="b", store=store, peers=[a.node.address])
    ana, bob, cy = a.player("ana"), a.player("bob"), a.player("cy")
    eventually(lambda: ana.ask("NEW", "tally").kind == "OK")
    far, near = ana.ok("OBS", ".").match, ana.ok("NEW", "near").match
    bob.ok("ACC", far)
    cy.ok("OBS", near)
    ana.update("stateChanged", seq="1")
    store.hold()
    bob.send("PLA 1 . add")
    store.await_commit()

    ana.send(f"PLA 1 {far} add\nPLA 2 {near} add\nPLA 3 {far} add\nPNG 4")
    cy.update("stateChanged", count="1")
    assert b.call(lambda: len(store.log)) == 2
    store.mend()
    heard = [ana.read() for _ in range(5)]
    assert [line.words[1] for line in heard if line.kind == "OK"] == list("1234")
    assert [line["seq"] for line in heard if far in line.words] == list("234")


def test_the_mode_changes_exactly_at_the_reply_while_updates_flow(embed):
    node = embed(Tally())
    movers, cy = [node.player("ana"), node.player("bob")], node.player("cy")
    played, watched = [mover.ok("NEW", "tally").match for mover in movers]
    cy.ok("ACC", played)
    cy.ok("OBS", watched)
    cy.heard.clear()
    for _ in range(10):
        for mover in movers:
            mover.send("\n".join(["PLA 1 . add"] * 30))
        for mode in ("json", "text", "board", "json", "text"):
            assert cy.say(f"MOD {mode} {mode}").kind == "OK"
        for mover in movers * 30:
            mover.reply()
    cy.ok("MOD", "text")

    mode, seqs = "text", {played: [], watched: []}
    for line, following in zip(cy.heard, cy.heard[1:], strict=False):
        if line.kind == "OK":
            mode = line.words[1]
        elif line.kind == "UPD":
            assert (line.words[3][0] == "{") == (mode == "json")
            assert (following.kind == "#") == (mode == "board")
            seqs[line.match].append(int(line["seq"]))
    assert seqs == {played: list(range(2, 302)), watched: list(range(1, 301))}


def test_the_original_client_never_ends_a_line(embed):
    node = embed()
    old, bob = node.connect(), node.player("bob")
    assert old.say(b"CON 0 ana").words[:3] == ["OK", "0", "name=ana"]
    match = old.say(b"NEW 1").match
    bob.ok("ACC", match)
    assert old.say(f"PLA 2 {match} 5".encode())["board"] == ".../.X./..."
    assert old.say(b"BYE").text == "OK -"


def test_the_original_client_is_answered_after_a_half_close(embed):
    old = embed().connect()
    old.send(b"CON 0 ana")
    old.socket.shutdown(socket.SHUT_WR)
    assert [line["name"] for line in until_closed(old)] == ["ana"]


def test_putty_typing_a_byte_at_a_time(embed):
    ana = embed().connect()
    for byte in PUTTY + "con añx\x7f\x7fna\r\x00".encode():
        ana.send(bytes([byte]))
    assert ana.reply()["name"] == "ana"


def test_ctrl_c_in_telnet_gets_the_timing_mark_that_ends_its_silence(embed):
    ana = embed().connect()
    ana.send(PUTTY + bytes.fromhex("fffb06"))  # None of these asks for one.
    for byte in bytes.fromhex("fff4 fffd06"):
        ana.send(bytes([byte]))
    ana.send("PNG 1")
    ana.send("BYE")
    with ana.socket.makefile("rb") as heard:
        assert heard.read() == bytes.fromhex("fffb06") + b"OK 1\r\nOK -\r\n"


@pytest.mark.parametrize("urgent", [1, 2], ids=["inetutils", "putty"])
def test_telnets_synch_spoils_no_line(embed, urgent):
    ana, synch = embed().player("ana"), bytes.fromhex("fff2")
    ana.send(b"PNG a")
    ana.socket.send(synch[:urgent], socket.MSG_OOB)
    ana.send(synch[urgent:] + b"b\r\n")
    assert ana.reply().text == "OK ab"


def test_telnets_are_you_there_gets_a_visible_answer(embed):
    ana = embed().connect()
    ana.send(bytes.fromhex("fff6"))
    assert ana.read().text == "# Yes, the server is here."
    ana.ok("PNG")


def test_resuming_replaces_a_live_connection(embed):
    at_tictactoe(embed()).expect(f"""
        thief> CON ana token={"0" * 32}
        thief< ERROR ana name_taken …
        new> CON ana token=$ana_token
        new> PLA 1 $m 5
        new< OK ana name=ana id=$id token=$ana_token
        new< UPD u1 $m event=stateChanged … seq=1 …
        new< OK 1 $m … seq=2 …
        ana< UPD u2 - event=closing reason=replaced
        ana< (closed)
        bob< UPD u1 $m event=stateChanged … seq=2 …
        bob> PLA 1 $m 1
        bob< OK 1 …
        new< UPD u2 $m event=stateChanged … seq=3 …
    """)


def test_resuming_on_another_node_tells_of_each_match_and_of_those_that_ended(cluster):
    a, b = cluster.start("ab")
    ana, bob = a.player("ana"), a.player("bob")
    before, meanwhile, running, waiting = [ana.ok("NEW").match for _ in range(4)]
    for match in (before, meanwhile, running):
        bob.ok("ACC", match)
    ana.ok("PLA", before, "resign")
    ana.ok("PLA", meanwhile, 5)
    hang_up(ana)
    bob.ok("PLA", meanwhile, "resign")

    back = b.connect()
    back.ok("MOD", "json")
    back.log_in("ana", ana.token).ok("PNG")
    assert back.id == ana.id
    assert sorted((line["event"], line.match) for line in back.updates) == sorted(
        [
            ("matchFinished", meanwhile),
            *(("stateChanged", m) for m in (meanwhile, running, waiting)),
        ]
    )
    end = back.update("matchFinished")
    assert (end["winner"], end["moves"][0]["play"]) == (ana.id, "5")


def test_an_ending_that_was_written_but_never_read_is_told_again_on_resuming(embed):
    node = embed()
    talk = at_tictactoe(node)
    talk["bob"].ok("PLA", ".", "resign")
    assert node.player("ana", talk["ana"].token).update("matchFinished")["winner"] == "ana"


def test_a_dropped_player_keeps_the_name_only_with_a_seat(embed):
    node = embed()
    talk = at_tictactoe(node, "cy")
    talk["cy"].ok("OBS", talk.words["m"])
    hang_up(talk["ana"])
    hang_up(talk["cy"])
    assert node.connect().say("CON Ana").code == "name_taken"
    assert node.player("cy").id != talk["cy"].id


def test_taking_a_name_never_takes_a_seat(embed):
    at_tictactoe(embed()).expect("""
        ana> BYE
        ana< OK -
        ana< (closed)
        bob< UPD … event=stateChanged …
        bob< UPD … event=matchFinished …
        stranger> CON ana
        stranger< OK ana …
        stranger> PLA 1 $m 5
        stranger< ERROR 1 not_a_player …
    """)


@pytest.mark.parametrize("logged_in", [False, True])
def test_junk_harms_nobody(embed, caplog, logged_in):
    node = embed()
    talk, chance = at_tictactoe(node), random.Random(1)
    junk = node.connect()
    junk.send("CON junk" if logged_in else "PNG 1")
    for verb in [b"", b"PLA 1 ", b"NEW 1 ", b"MSG 1 ", b"CON ", b"LSG 1 ", b"HLP "] * 10:
        junk.send(verb + chance.randbytes(300) + b"\n")
    junk.send(b"\xff\xf0" * 2 + b"x" * 100_000 + b"\nPNG alive\n")
    junk.socket.shutdown(socket.SHUT_WR)

    heard = until_closed(junk)
    assert [line.code for line in heard[-2:]] == ["too_long", "OK"]
    assert "internal" not in {line.code for line in heard}
    assert talk["ana"].ok("PLA", ".", 5)["seq"] == "2"
    assert not [record for record in caplog.records if record.exc_info]


def test_an_observer_who_never_reads_is_dropped_and_the_players_do_not_notice(embed):
    class Wordy(Tally):
        def view(self, state, seat):
            view = super().view(state, seat)
            return view if seat is not None else View({"padding": "x" * 20_000})

    node = embed(Wordy(), limits=Limits(unsent_bytes=100_000))
    ana, bob, idler = node.player("ana"), node.player("bob"), node.player("idler")
    match = ana.ok("NEW", "tally").match
    bob.ok("ACC", match)
    idler.ok("OBS", match)

    for seq in range(2, 3000):
        assert ana.ok("PLA", ".", "add")["seq"] == bob.update("stateChanged")["seq"] == str(seq)
        if seq % 20 == 0 and "idler" not in ana.ok("WHO").words:
            break
    assert ana.ok("WHO").words[2:] == ["ana", "bob", "total=2"]
    assert ana.ok("PLA", ".", "add")["players"] == "ana,bob"
    *updates, last = until_closed(idler)
    assert last.words[2:] == ["-", "event=closing", "reason=slow"]
    assert [line.words[5] for line in updates] == [f"seq={n + 2}" for n in range(len(updates))]


def test_a_client_that_sends_without_reading_is_slowed_down_and_loses_no_reply(embed):
    node = embed()
    ana = node.connect()
    ana.send("\n".join(["HLP 1"] * 12_000))
    assert node.player("bob").ok("PNG")
    assert all(ana.reply().kind == "OK" for _ in range(12_000))


def test_a_draining_node_says_why_it_closes(embed):
    node = embed()
    talk = Conversation(node, "ana")
    with contextlib.closing(node):
        node.call(lambda: asyncio.create_task(node.node.drain()))
        talk.expect("""
            ana< UPD u1 - event=closing reason=draining
            ana< (closed)
        """)
