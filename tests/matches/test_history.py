"""HIS."""

import pytest

from tests.matches.games import Nim, Sealed, Tally
from tests.matches.test_actor import at_nim
from tests.matches.test_journal import is_silent, send_and_settle
from tests.support.players import eventually
from tests.support.stores import FickleStore
from tests.support.transcripts import Conversation, at_tictactoe
from tictac.engine.replay import CHAPTER_EVENTS
from tictac.matches.history import MAX_PAGE_BYTES


def pages(player, *options):
    """Every page about the player's latest match."""
    found = [player.ok("HIS", ".", *options)]
    while "next" in found[-1].fields and len(found) < 200:
        found.append(player.ok("HIS", ".", *options, f"after={found[-1]['next']}"))
    return found


def long_match(embed, moves, move="add"):
    ana = embed(Tally()).player("ana")
    ana.ok("NEW", "tally")
    for _ in range(0, moves, 64):
        ana.send("\n".join([f"PLA 1 . {move}"] * 64))
        assert all(ana.reply().kind == "OK" for _ in range(64))
    return ana


def test_an_open_game_shows_every_move_to_anybody_in_every_mode(embed):
    at_tictactoe(embed(), "cy").expect("""
        ana> PLA 1 . 2 2
        ana< OK 1 …
        bob< UPD …
        cy> HIS 1 $m
        cy< OK 1 $m 0:created:ana:- 1:joined:bob:- 2:played:ana:"2 2" total=3
        bob> PLA 1 . resign
        bob< OK 1 …
        bob< UPD …
        ana< UPD …
        ana< UPD …
        cy> HIS 2 $m limit=1 after=0.1
        cy< OK 2 $m 2:played:ana:"2 2" total=4 next=0.2
        cy> HIS 3 $m after=9.1
        cy< ERROR 3 bad_argument …
        cy> MOD 4 board
        cy< OK 4
        cy> HIS 5 $m after=0.2
        cy< OK 5 $m 3:left:bob:- total=4
        cy< # seq  change  name  move
        cy< # 3    left    bob   -
        cy> MOD 6 json
        cy< OK 6
        cy> HIS 7 $m after=0.2
        cy< OK 7 $m {"steps":[{"seq":3,"change":"left","name":"bob","move":null,…"state":{…}}]…
    """)


def test_while_a_match_runs_each_asker_sees_only_their_own_moves_and_views(embed):
    node = embed(Nim())
    ana, bob, cy = at_nim(node, "stones=4")
    di, match = node.player("di"), ana.ok("PLA", ".", 1).match
    bob.ok("PLA", ".", 2)

    def seen_by(player):
        player.ok("MOD", "json")
        steps = player.ok("HIS", match)["steps"]
        assert all(step["state"]["actions"] == [] for step in steps)
        return [step["move"] for step in steps[4:]], [
            s["state"]["status"].get("mine") for s in steps
        ]

    assert seen_by(ana) == (["1", None], [0] * 6)
    assert seen_by(cy) == ([None, None], [None, None, 2, 2, 2, 2])
    assert seen_by(di) == ([None, None], [None] * 6)
    cy.ok("PLA", ".", 1)
    assert seen_by(di) == (["1", "2", "1"], [None] * 7)


def test_a_sealed_move_is_secret_even_in_an_open_game_and_from_the_next_holder_of_the_seat(embed):
    game = Sealed()
    game.open_information = True
    node = embed(game)
    ana, bob, cy = node.player("ana"), node.player("bob"), node.player("cy")
    match = ana.ok("NEW", "sealed").match
    bob.ok("ACC", match)
    bob.ok("PLA", ".", "secret")
    assert "2:played:bob:secret" in bob.ok("HIS", ".").words
    assert "2:played:bob:-" in ana.ok("HIS", ".").words
    bob.ok("BYE")
    stranger = node.player("bob")
    stranger.ok("ACC", match)
    assert "secret" not in stranger.ok("HIS", ".").text + cy.ok("HIS", match).text


def test_a_private_history_needs_the_code_also_after_the_match_has_closed(embed):
    node = embed()
    talk = Conversation(node, "ana", "bob").expect("""
        ana> NEW 1 private=yes
        ana< OK 1 $m … code=$code
        bob> HIS 1 $m
        bob< ERROR 1 no_such_match …
        ana> PLA 2 . resign
        ana< OK 2 …
        ana< UPD …
    """)
    eventually(lambda: not node.node.parts.matches.index.running)
    talk.expect("""
        bob> HIS 2 $m code=wrong
        bob< ERROR 2 no_such_match …
        bob> HIS 3 $m code=$code
        bob< OK 3 $m 0:created:ana:- 1:left:ana:- total=2
        ana> HIS 3 .
        ana< OK 3 $m 0:created:ana:- 1:left:ana:- total=2
    """)


def test_pages_give_each_step_once_across_chapters(embed):
    ana = long_match(embed, 2 * CHAPTER_EVENTS + 64)
    ana.ok("PLA", ".", "wait key=logged")
    ana.ok("PLA", ".", "add")
    ana.ok("MOD", "json")
    for limit in (100, 129, 257, 258, 1000):
        found = pages(ana, f"limit={limit}")
        steps = [step for page in found for step in page["steps"]]
        assert [step["seq"] for step in steps] == list(range(2 * CHAPTER_EVENTS + 66))
        assert {page["total"] for page in found} == {len(steps)}
        assert all(step["state"]["status"]["count"] == step["seq"] for step in steps)
        assert all(0 < len(page["steps"]) <= limit for page in found)


def test_where_early_chapters_are_gone_the_history_says_so(embed, monkeypatch):
    monkeypatch.setattr("tictac.engine.replay.CHAPTER_EVENTS", 1)
    monkeypatch.setattr("tictac.store.memory.KEPT_EVENTS", 15 * 3)
    steps = [word for page in pages(long_match(embed, 64)) for word in page.words if ":" in word]
    first = 64 - 2 * 15
    assert steps == [f"{first}:earlier:-:-", *(f"{n}:played:ana:add" for n in range(first + 1, 65))]


@pytest.mark.parametrize("mode", ["text", "json"])
def test_long_moves_make_short_pages(embed, mode):
    ana = long_match(embed, 64, "\x01" * 4000)
    ana.ok("MOD", mode)
    found = pages(ana, "limit=1000")
    assert sum(page.text.count("played") for page in found) == 64
    assert max(len(page.text) for page in found) < 1.2 * MAX_PAGE_BYTES


def test_a_pending_move_is_not_shown_before_it_is_stored(embed):
    store = FickleStore()
    node = embed(store=store)
    talk = at_tictactoe(node)
    store.hold()
    talk["ana"].send("PLA 1 . 5")
    store.await_commit()
    send_and_settle(node, talk["bob"], "HIS 1 .")
    silent = is_silent(talk["bob"])
    store.mend()
    assert silent
    assert talk["bob"].reply().words[-2:] == ["2:played:ana:5", "total=3"]
