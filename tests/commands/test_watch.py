"""Watching a match, and private matches."""

from tests.support.transcripts import Conversation, at_tictactoe
from tictac.config.settings import Limits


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
