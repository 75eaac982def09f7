"""Taking and leaving seats, and starting a match."""

from tests.matches.games import Nim, Tally
from tests.support.transcripts import Conversation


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


def test_a_player_may_hold_200_unfinished_matches(embed):
    node = embed()
    ana, other = node.player("ana"), node.player("bob").ok("NEW").match
    ana.send("\n".join(["NEW 1"] * 201))
    assert [ana.reply().code for _ in range(201)] == ["OK"] * 200 + ["limit"]
    assert ana.ask("ACC", other).code == "limit"
    ana.ok("PLA", ".", "resign")
    ana.ok("ACC", other)
