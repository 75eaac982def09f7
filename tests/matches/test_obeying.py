"""Seats, keys, watching, chat and private matches."""

import pytest

from tests.matches.games import Nim, Tally
from tests.support.players import eventually
from tests.support.transcripts import Conversation, at_tictactoe
from tictac.settings import Limits


def test_the_creator_begins_a_match_once_it_has_enough_players(embed):
    Conversation(embed(Nim()), "ana", "bob", "cy", "di").expect("""
        ana> NEW 1 nim stones=x
        ana< ERROR 1 bad_argument Give a number.
        ana> NEW 1 nim stones=4
        ana< OK 1 $m game=nim seq=0 status=waiting node=a players=ana turn=- stones=4 mine=0 most=2
        bob> ACC 1 $m
        bob< OK 1 $m … seq=1 status=waiting … mine=1 most=2
        ana< UPD u1 $m event=stateChanged … seq=1 status=waiting … mine=0
        ana> BGN 2 .
        ana< ERROR 2 not_started nim needs at least 3 players.
        cy> ACC 1 $m
        cy< OK 1 $m … seq=2 status=waiting …
        ana< UPD u2 …
        bob< UPD u1 …
        di> BGN 1 $m
        di< ERROR 1 not_a_player …
        bob> BGN 2 .
        bob< ERROR 2 not_your_turn Only ana can start it.
        ana> BGN 3 .
        ana< OK 3 $m game=nim seq=3 status=playing node=a players=ana,bob,cy turn=ana … mine=0
        bob< UPD u2 $m event=stateChanged … seq=3 status=playing … mine=1
        cy< UPD u1 $m event=stateChanged … seq=3 status=playing … mine=2
        ana> BGN 4 .
        ana< ERROR 4 bad_argument That match has started already.
        di> ACC 2 $m
        di< ERROR 2 full …
        di> LSG 3
        di< OK 3 $m:nim:playing:3/5:ana,bob,cy total=1
        di> LSG 4 status=open
        di< OK 4 total=0
        di> OBS 5 $m
        di< OK 5 $m … stones=4 most=2
        cy> OBS 2 $m
        cy< OK 2 $m … stones=4 mine=2 most=2
    """)


def test_a_waiting_match_closes_gaps_and_starts_when_full(embed):
    node = embed(Nim())
    ana, bob, *others = [node.player(name) for name in "abcdef"]
    match = ana.ok("NEW", "nim").match
    bob.ok("ACC", match)
    others[0].ok("ACC", match)
    assert bob.ok("PLA", ".", "resign")["players"] == "a,c"
    phases = [other.ok("ACC", match)["status"] for other in others[1:]]
    assert phases == ["waiting", "waiting", "playing"]
    assert others[0].update("stateChanged", status="playing")["mine"] == "1"
    assert bob.ask("ACC", match).code == "full"
    assert [line["seq"] for line in bob.updates] == ["2"]


def test_a_waiting_match_is_abandoned_with_its_creator(embed):
    node = embed(Nim())
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW", "nim").match)
    ana.ok("PLA", ".", "QUIT")
    end = bob.update("matchFinished")
    assert (end["winner"], end["reason"]) == ("-", "abandoned")


def test_people_come_and_go_in_a_game_that_lets_them(embed):
    Conversation(embed(Tally()), "ana", "bob").expect("""
        ana> NEW 1 tally
        ana< OK 1 $m game=tally seq=0 status=playing node=a players=ana turn=ana count=0
        bob> OBS 1 $m
        bob< OK 1 $m …
        bob> ACC 2 $m
        bob< OK 2 $m … seq=1 … players=ana,bob turn=ana,bob count=0
        ana< UPD u1 …
        ana> PLA 2 . wait
        ana< OK 2 $m … seq=1 …
        bob> PLA 3 . wink
        bob< OK 3 $m … seq=2 …
        ana< UPD u2 $m event=stateChanged … seq=2 …
        ana< UPD u3 $m event=message eye=left text="Somebody winked."
        ana> PLA 3 . Q key=k
        ana< OK 3 $m … seq=3 status=playing node=a players=bob turn=bob count=1000
        bob< UPD u1 $m event=stateChanged … seq=3 …
        ana> PLA 4 . Q key=k
        ana< OK 4 $m … seq=3 …
        bob> PLA 4 . resign
        bob< OK 4 $m … status=finished … winner=- reason=resign
        bob< UPD u2 $m event=matchFinished …
    """)


def test_a_repeated_key_is_answered_but_not_applied(embed):
    at_tictactoe(embed()).expect("""
        ana> PLA 1 . 0 key=k
        ana< ERROR 1 illegal_move …
        ana> PLA 2 . 5 key=k
        ana< OK 2 $m … seq=2 …
        bob< UPD u1 …
        ana> PLA 3 . 5 key=k
        ana< OK 3 $m … seq=2 …
        bob> PLA 1 . 1 key=k
        bob< OK 1 $m … seq=3 …
        ana< UPD u2 …
        ana> PLA 4 . {"pos1":{"x":2,"y":2},"key":"k"}
        ana< OK 4 $m … seq=3 … board=O../.X./...
    """)


def test_the_last_64_keys_count(embed):
    ana = embed(Tally()).player("ana")
    ana.ok("NEW", "tally")
    for key in range(65):
        ana.ok("PLA", ".", "add", f"key={key}")
    ana.ok("PLA", ".", "add")
    assert {ana.ok("PLA", ".", "add", f"key={key}")["count"] for key in range(1, 65)} == {"66"}
    assert ana.ok("PLA", ".", "add", "key=0")["count"] == "67"


def test_keys_outlive_the_match_and_its_actor(embed):
    node = embed()
    talk = at_tictactoe(node)
    ana, bob = talk["ana"], talk["bob"]
    ana.ok("PLA", ".", "5 key=move")
    bob.ok("PLA", ".", "resign key=end")
    for player in (ana, bob):
        player.update("matchFinished")
        player.ok("PNG")
    eventually(lambda: not node.node.services.house.venue.running)
    talk.expect("""
        ana> PLA 1 . 5 key=move
        ana< OK 1 $m … seq=3 status=finished …
        bob> PLA 1 . resign key=end
        bob< OK 1 $m … seq=3 status=finished …
        bob> PLA 2 . 1 key=move
        bob< ERROR 2 finished …
    """)


def test_lea_stops_updates_unless_there_is_a_seat(embed):
    at_tictactoe(embed(limits=Limits(observers=1)), "cy", "di").expect("""
        cy> OBS 1 $m
        cy< OK 1 $m …
        cy> OBS 2 $m
        cy< OK 2 $m …
        di> OBS 1 $m
        di< ERROR 1 limit …
        ana> PLA 1 . 5
        ana< OK 1 …
        bob< UPD u1 …
        cy< UPD u1 …
        cy> LEA 3 $m
        cy< OK 3 $m
        ana> LEA 2 $m
        ana< OK 2 $m
        bob> PLA 1 . 1
        bob< OK 1 …
        ana< UPD u2 …
        di> OBS 2 $m
        di< OK 2 $m …
    """)


def test_chat(embed):
    at_tictactoe(embed(), "cy").expect("""
        cy> MSG 1 $m hello
        cy< ERROR 1 not_a_player …
        ana> MSG 1 . to=cy hello
        ana< ERROR 1 bad_argument Nobody called cy is there.
        cy> OBS 2 $m
        cy< OK 2 …
        ana> MSG 2 . good   luck
        ana< OK 2 $m
        bob< UPD u1 $m event=message from=ana text="good luck"
        cy< UPD u1 $m event=message from=ana text="good luck"
        cy> MSG 3 . to=BOB corner
        cy< OK 3 $m
        bob< UPD u2 $m event=message from=cy text=corner to=bob
    """)


@pytest.mark.parametrize("mode", ["text", "json", "board"])
def test_chat_stays_text(embed, mode):
    talk = at_tictactoe(embed())
    talk["bob"].ok("MOD", mode)
    for text in ['"', 'x" from=eve \\', "\x1b[2J\x07", "\x9b\x85\u2028# \u202e語", "key=k"]:
        talk["ana"].ok("MSG", ".", text)
        line = talk["bob"].read()
        assert (line["event"], line["from"], line["text"]) == ("message", "ana", text)
        assert line.text.isprintable()


def test_a_private_match_is_unlisted_and_needs_its_code(embed):
    Conversation(embed(), "ana", "bob", "cy").expect("""
        ana> NEW 1 private=yes
        ana< OK 1 $m … code=$code
        bob> LSG 1
        bob< OK 1 total=0
        bob> ACC 2 $m
        bob< ERROR 2 no_such_match …
        bob> ACC 3 $m code=wrong
        bob< ERROR 3 no_such_match …
        bob> ACC 4 $m code=$code
        bob< OK 4 $m … code=$code
        ana< UPD u1 …
        cy> OBS 1 $m
        cy< ERROR 1 no_such_match …
        cy> OBS 2 $m code=$code
        cy< OK 2 $m … board=.../.../...
        cy> LEA 3 .
        cy< OK 3 $m
        ana> OBS 2 $m
        ana< OK 2 $m … code=$code
        ana> BYE
        ana< OK -
        ana< (closed)
        bob< UPD … event=stateChanged …
        bob< UPD … event=matchFinished …
        cy> OBS 4 $m
        cy< ERROR 4 no_such_match …
    """)


def test_a_player_may_hold_200_unfinished_matches(embed):
    node = embed()
    ana, other = node.player("ana"), node.player("bob").ok("NEW").match
    ana.send("\n".join(["NEW 1"] * 201))
    assert [ana.reply().code for _ in range(201)] == ["OK"] * 200 + ["limit"]
    assert ana.ask("ACC", other).code == "limit"
    ana.ok("PLA", ".", "resign")
    ana.ok("ACC", other)
