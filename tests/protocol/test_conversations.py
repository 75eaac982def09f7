"""Every command, as a client meets it."""

import pytest

from tests.matches.games import Nim, Tally
from tests.support.transcripts import Conversation, at_tictactoe
from tictac.commands.table import VERBS
from tictac.config.settings import Limits
from tictac.protocol.verbs import by_word

MODES = ["text", "json", "board"]


def test_a_whole_match(embed):
    state = "game=tictactoe seq={} status={} node=a players=ana,bob turn={} board={}".format
    end = state(6, "finished", "-", "OO./XXX/...") + " winner=ana reason=win"
    Conversation(embed(), "bob", "cy").expect(f"""
        ana> CON ana
        ana< OK ana name=ana id=$id token=$token
        ana> NEW 1
        ana< OK 1 $m game=tictactoe seq=0 status=waiting node=a players=ana turn=- board=.../.../...
        bob> LSG 1
        bob< OK 1 $m:tictactoe:waiting:1/2:ana total=1
        bob> ACC 2 $m
        bob< OK 2 $m {state(1, "playing", "ana", ".../.../...")}
        ana< UPD u1 $m event=stateChanged {state(1, "playing", "ana", ".../.../...")}
        ana> OK u1
        ana> PLA 2 $m 5
        ana< OK 2 $m {state(2, "playing", "bob", ".../.X./...")}
        bob< UPD u1 $m event=stateChanged {state(2, "playing", "bob", ".../.X./...")}
        bob> PLA 2 . 1 1
        bob< OK 2 $m … seq=3 …
        ana< UPD u2 $m event=stateChanged … seq=3 …
        ana> PLA 2 . 4
        ana< OK 2 $m … seq=4 …
        bob< UPD u2 $m event=stateChanged … seq=4 …
        bob> PLA 2 . 2
        bob< OK 2 $m … seq=5 …
        ana< UPD u3 $m event=stateChanged … seq=5 …
        cy> OBS x $m
        cy< OK x $m {state(5, "playing", "ana", "OO./XX./...")}
        ana> PLA 2 . 6
        ana< OK 2 $m {end}
        ana< UPD u4 $m event=achievementAwarded title="Hat trick" caption="Win with …"
        ana< UPD u5 $m event=matchFinished {end}
        bob< UPD u3 $m event=stateChanged {end}
        bob< UPD u4 $m event=matchFinished {end}
        cy< UPD u1 $m event=stateChanged {end}
        cy< UPD u2 $m event=matchFinished {end}
        cy> OBS y $m
        cy< OK y $m {end}
        cy> LSG z
        cy< OK z total=0
        ana> BYE
        ana< OK -
        ana< (closed)
    """)


def test_before_logging_in(embed):
    Conversation(embed()).expect("""
        ana> hello
        ana< ERROR - bad_command To play, type CON and a name, as in CON ana. HLP helps.
        ana> PNG 1
        ana< OK 1
        ana> HLP
        ana< OK - text="CON ana … NEW 2 … ACC 2 … PLA 4 . 5 … BYE …"
        ana> MOD 2 json
        ana< OK 2
        ana> CON 3 ana
        ana< OK 3 {"name":"ana","id":"$id","token":"$token"}
        bob> BYE 1
        bob< OK 1
        bob< (closed)
    """)


@pytest.mark.parametrize("mode", MODES)
def test_errors_are_the_same_in_every_mode_and_close_nothing(embed, mode):
    talk = at_tictactoe(embed(limits=Limits(matches=2, watching=0)), "cy")
    for name in ("ana", "bob", "cy", "new"):
        talk[name].ok("MOD", mode)
    for verb in set(by_word(VERBS)) - {"CON", "HLP", "MOD", "PNG", "BYE"}:
        assert talk["new"].ask(verb, ".", "5").code == "not_connected"
    talk.words["w"] = talk["ana"].ok("NEW").match
    talk["ana"].ok("PNG")
    talk.expect(f"""
        new> CON 1 a b
        new< ERROR 1 bad_name …
        new> CON ANA
        new< ERROR ANA name_taken …
        cy> CON cy
        cy< ERROR cy already_connected …
        cy> FLY 1
        cy< ERROR 1 bad_command The commands are CON, …
        cy> NEW tictactoe
        cy< ERROR tictactoe bad_argument … Try: NEW 1 tictactoe
        cy> NEW 1 colour=red
        cy< ERROR 1 bad_argument tictactoe has no option called colour.
        cy> HLP 1 \x1b[2J
        cy< ERROR 1 bad_argument Ask about a game, or one of CON, …
        cy> MSG 1 $m {"x" * 9000}
        cy< ERROR 1 too_long …
        cy> NEW 1 \x1bchess
        cy< ERROR 1 no_such_game There is no game called \\u001bchess. GMS 1 lists them.
        cy> LSG 1 game=chess
        cy< ERROR 1 no_such_game …
        cy> ACC 1 nope
        cy< ERROR 1 no_such_match …
        cy> ACC 1 $m$w
        cy< ERROR 1 no_such_match …
        cy> ACC 1 $m
        cy< ERROR 1 full …
        cy> PLA 1 $m 5
        cy< ERROR 1 not_a_player …
        cy> LEA 1 $m
        cy< ERROR 1 not_watching …
        cy> OBS 1 $m
        cy< ERROR 1 limit …
        ana> NEW 1
        ana< ERROR 1 limit …
        ana> PLA 1 $w 5
        ana< ERROR 1 not_started …
        ana> PLA 1 $m 10
        ana< ERROR 1 illegal_move …
        bob> ACC 1 $m
        bob< ERROR 1 already_seated …
        bob> PLA 1 $m 5
        bob< ERROR 1 not_your_turn It is ana's turn.
    """)
    talk["bob"].ok("PLA", ".", "quit")
    for name, verb, *rest in [("ana", "PLA", 5), ("bob", "PLA", "resign"), ("cy", "ACC")]:
        assert talk[name].ask(verb, talk.words["m"], *rest).code == "finished"


def test_the_commands_that_only_look(embed):
    Conversation(embed(Nim()), "bob", "Ana", "cy").expect("""
        cy> GMS 1
        cy< OK 1 nim tictactoe
        cy> WHO 1 limit=2
        cy< OK 1 Ana bob total=3 next=bob
        cy> WHO 1 after=bob
        cy< OK 1 cy total=3
        cy> NEW 1
        cy< OK 1 $m …
        cy> STA 1
        cy< OK 1 a:up:$load:1:3:$commands node=a
        cy> HLP 1 lea
        cy< OK 1 text="LEA id gameid: Stop watching."
        cy> HLP 1 nim
        cy< OK 1 text="NEW 1 nim starts … Option stones: How many there are."
        cy> MOD 1 json
        cy< OK 1
        cy> GMS 1
        cy< OK 1 {"games":[{"gameID":"nim",…"minSeats":3,"maxSeats":5,"pacing":"turns",…}],…}
        cy> WHO 1 limit=1
        cy< OK 1 {"players":[{"name":"Ana","id":"$id","node":"a"}],"total":3,"next":"Ana"}
        cy> LSG 1
        cy< OK 1 {"matches":[{"instanceID":"$m",…"open":true,…"players":["cy"],…}],"total":1}
        cy> STA 1
        cy< OK 1 {"nodes":[{"name":"a","state":"up","load":…,"matches":1,…}],"node":"a"}
        cy> HLP 1 lea
        cy< OK 1 {"text":"LEA id gameid: Stop watching."}
    """)


def test_board_mode_adds_only_lines_that_start_with_a_hash(embed):
    at_tictactoe(embed()).expect("""
        bob> MOD 1 board
        bob< OK 1
        ana> PLA 1 . 5
        ana< OK 1 $m … board=.../.X./...
        bob< UPD u1 $m event=stateChanged … board=.../.X./...
        bob< # . . .     1 2 3
        bob< # . X .     4 5 6
        bob< # . . .     7 8 9
        bob< # X ana
        bob< # Your move: PLA 1 $m MOVE
        bob> WHO 2
        bob< OK 2 ana bob total=2
        bob< # name  node
        bob< # ana   a
        bob< # bob   a
        bob> HLP 3 LEA
        bob< OK 3 text="LEA id gameid:"
        bob< # Stop watching.
    """)


def test_the_generic_json_forms(embed):
    talk = at_tictactoe(embed(), "cy")
    ana, bob, cy, match = talk["ana"], talk["bob"], talk["cy"], talk.words["m"]
    for player in (ana, bob, cy):
        player.ok("MOD", "json")
    cy.ok("OBS", match)

    state = ana.ok("PLA", ".", '{"pos1": {"x": 2, "y": 0, "z": 0}}').fields
    assert (
        state.items()
        >= {
            "instanceID": match,
            "gameID": "tictactoe",
            "userToPlay": bob.id,
            "players": {ana.id: "ana", bob.id: "bob"},
            "status": {"board": "..X/.../..."},
            "seq": 2,
            "phase": "playing",
            "reason": None,
            "seats": [ana.id, bob.id],
            "turn": [bob.id],
            "winners": [],
            "actions": [],
        }.items()
    )
    assert [piece["pos"] for piece in state["currentBoard"].values()] == [{"x": 2, "y": 0}]
    assert [action["move"] for action in bob.update("stateChanged")["actions"]] == list("12456789")
    assert bob.ask("PLA", ".", '{"pos1":{"x":2,"y":0}}').code == "illegal_move"
    assert ana.ask("PLA", ".", '{"pos1":{"x":0,"y":0}}').code == "not_your_turn"

    for player, cell in zip([bob, ana] * 2, "1527", strict=True):
        last = player.ok("PLA", ".", cell).fields
    assert (last["userToPlay"], last["winners"], last["reason"]) == (None, [ana.id], "win")
    feat = ana.update("achievementAwarded")
    assert (feat["instanceID"], feat["title"]) == (match, "Hat trick")
    for player, score, moves in [(ana, 1, "357"), (bob, 0, "12"), (cy, None, "")]:
        end = player.update("matchFinished")
        assert (end["instanceID"], end["winner"], end["score"]) == (match, ana.id, score)
        assert end["gameBoard"]["currentBoard"] == last["currentBoard"]
        assert [move["play"] for move in end["moves"]] == list(moves)


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_changes_payloads_but_not_what_is_sent(embed, mode):
    talk = at_tictactoe(embed())
    ana, bob = talk["ana"], talk["bob"]
    ana.ok("MOD", mode)
    ana.heard.clear()
    for player, cell in zip([ana, bob] * 5, "123546879", strict=False):
        player.ok("PLA", ".", cell)
    end = ana.update("matchFinished")
    sent = [(line.kind, int(line["seq"])) for line in ana.heard if line.kind != "#"]
    assert sent == [*((["OK", "UPD"][seq % 2], seq) for seq in range(2, 11)), ("UPD", 10)]
    if mode == "json":
        assert (end["winner"], end["score"], end["gameBoard"]["reason"]) == (None, 0.5, "draw")
    else:
        assert (end["winner"], end["reason"]) == ("-", "draw")


def test_the_dot_follows_what_was_last_created_joined_or_watched(embed):
    at_tictactoe(embed(Tally()), "cy").expect("""
        cy> OBS 1 .
        cy< ERROR 1 no_such_match …
        cy> NEW 1 tally
        cy< OK 1 $t …
        cy> ACC 2 $m
        cy< ERROR 2 full …
        cy> PLA 3 . add
        cy< OK 3 $t …
        cy> OBS 4 $m
        cy< OK 4 $m …
        cy> PLA 5 $t add
        cy< OK 5 $t …
        cy> LEA 6 .
        cy< OK 6 $m
    """)


def test_bye_resigns_every_match_and_frees_the_name_at_once(embed):
    at_tictactoe(embed()).expect("""
        ana> NEW 2
        ana< OK 2 $w …
        ana> BYE 3
        ana< OK 3
        ana< (closed)
        other> CON ana
        other< OK ana …
        bob< UPD u1 $m event=stateChanged … winner=bob reason=resign
        bob< UPD u2 $m event=matchFinished … winner=bob reason=resign
        bob> OBS 2 $w
        bob< OK 2 $w … status=finished … winner=- reason=abandoned
    """)
