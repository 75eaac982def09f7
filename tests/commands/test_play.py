"""The keys that make a move safe to send again."""

from tests.matches.games import Tally
from tests.support.players import eventually
from tests.support.transcripts import at_tictactoe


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
    eventually(lambda: not node.node.parts.matches.index.running)
    talk.expect("""
        ana> PLA 1 . 5 key=move
        ana< OK 1 $m … seq=3 status=finished …
        bob> PLA 1 . resign key=end
        bob< OK 1 $m … seq=3 status=finished …
        bob> PLA 2 . 1 key=move
        bob< ERROR 2 finished …
    """)
