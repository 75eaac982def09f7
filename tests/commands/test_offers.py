"""Draws, takebacks and challenges."""

from scotland.rules import ScotlandYard
from tests.matches.alone import virtually
from tests.matches.timed import PEOPLE, TimedMatch, banks, result
from tests.support.transcripts import Conversation, at_tictactoe
from tictac.engine import replay


def board(state):
    return state["status"]["board"]


def test_a_draw_is_offered_declined_and_then_agreed(embed):
    at_tictactoe(embed(), "cy").expect("""
        cy> OFR 1 $m draw
        cy< ERROR 1 not_a_player …
        ana> OFR 2 . draw
        ana< OK 2 $m … seq=1 status=playing … match.offers=draw:ana
        bob< UPD u1 $m event=offered from=ana offer=draw
        ana> OFR 3 . DRAW
        ana< OK 3 $m … seq=1 … match.offers=draw:ana
        bob> DEC 2 .
        bob< OK 2 $m … seq=1 … board=.../.../...
        ana< UPD u2 $m event=declined from=bob offer=draw
        bob> DEC 3 .
        bob< ERROR 3 bad_argument Nothing is on offer.
        bob> OFR 4 . draw
        bob< OK 4 …
        ana< UPD u3 $m event=offered from=bob offer=draw
        ana> OFR 4 . draw
        ana< OK 4 $m … seq=2 status=finished … match.ending=agreed winner=- reason=draw
        ana< UPD u4 $m event=matchFinished …
        bob< UPD u2 $m event=stateChanged … reason=draw
        bob< UPD u3 $m event=matchFinished …
        cy> HIS 2 $m
        cy< OK 2 $m 0:created:ana:- 1:joined:bob:- 2:timedOut:-:- total=3 agreed=2:draw
        cy> REC 3 $m
        cy< OK 3 $m name=tictactoe-$m.txt text="Game: tictactoe…Winner: none (agreed)…"
    """)


def test_a_takeback_is_a_new_state_and_the_old_key_stays_used(embed):
    at_tictactoe(embed()).expect("""
        ana> OFR 2 . takeback
        ana< ERROR 2 bad_argument You have made no move to take back.
        ana> PLA 3 . 5 key=k
        ana< OK 3 …
        bob< UPD u1 …
        ana> OFR 4 . take back
        ana< OK 4 $m … match.offers=takeback:ana
        bob< UPD u2 $m event=offered from=ana offer=takeback
        bob> OFR 2 . takeback
        bob< OK 2 $m … seq=3 … turn=ana board=.../.../...
        bob< UPD u3 $m event=takenBack from=ana to=1
        ana< UPD u2 $m event=stateChanged … seq=3 … turn=ana board=.../.../...
        ana< UPD u3 $m event=takenBack from=ana to=1
        ana> PLA 5 . 5 key=k
        ana< OK 5 $m … seq=3 … board=.../.../...
    """)


@virtually
async def test_an_offer_survives_a_restart_and_its_makers_move_but_not_the_others():
    match = TimedMatch()
    await match.new("tictactoe", "bob")
    await match.say("ana", "OFR draw")
    await match.restart(down_for=5)
    assert [it["offer"] for it in (await match.play(1))["offers"]] == ["draw"]
    assert "offers" not in await match.play(2)
    assert (await match.say("bob", "OFR draw"))["phase"] == "playing"
    await match.restart(down_for=5)
    assert result(await match.say("ana", "OFR draw")) == ("draw", [])


@virtually
async def test_every_person_must_agree_and_a_game_with_secrets_has_no_takeback():
    match = TimedMatch()
    await match.new("nim", "bob", "cy")
    assert await match.say("ana", "OFR draw") == "not_started"
    assert (await match.say("ana", "BGN"))["offerKinds"] == ["draw"]
    await match.play(1)
    assert await match.say("ana", "OFR takeback") == "bad_argument"
    await match.say("ana", "OFR draw")
    assert len((await match.say("bob", "OFR draw"))["offers"][0]["agreed"]) == 2
    assert result(await match.say("cy", "OFR draw")) == ("draw", [])


@virtually
async def test_takebacks_go_back_move_by_move_across_chapters_and_restarts():
    match, events = TimedMatch(), replay.CHAPTER_EVENTS
    await match.new("tictactoe clock.bank=60", "bob")
    await match.play(1, 2, 3)
    for _ in range(events // 2 + 1):  # These fill a chapter.
        await match.say("ana", "OFR draw")
        await match.say("ana", "DEC")
    await match.play(5)
    await match.wait(10)
    for asker, other, expected in [
        ("ana", "bob", "XO./.../..."),
        ("bob", "ana", "X../.../..."),
        ("ana", "bob", ".../.../..."),
    ]:
        await match.say(asker, "OFR takeback")
        state = await match.say(other, "OFR takeback")
        assert (board(state), state["players"][state["userToPlay"]]) == (expected, asker)
        await match.restart(down_for=1)
        assert board(await match.look()) == expected
    assert await match.say("ana", "OFR takeback") == "bad_argument"
    assert 49 < banks(await match.look())["ana"] < 51
    await match.play(7, 1, 8, 2, 9)
    steps = (await match.say("cy", "HIS"))["steps"]
    assert [(it["seq"], it["to"]) for it in steps if "agreed" in it] == [(6, 3), (7, 2), (8, 1)]
    assert [board(it["state"]) for it in steps[6:9]] == [
        board(steps[n]["state"]) for n in (3, 2, 1)
    ]
    record = (await match.say("cy", "REC"))["text"]
    assert record.endswith("Winner: ana (win)\n\nana: 7\nbob: 1\nana: 8\nbob: 2\nana: 9\n")


@virtually
async def test_a_move_that_overtakes_an_agreed_takeback_stands():
    match = TimedMatch()
    await match.new("tictactoe", "bob")
    await match.play(1, 2)
    await match.say("ana", "OFR takeback")
    match.node.store.gate.clear()
    for name, line in [("bob", "OFR 1 {} takeback"), ("ana", "PLA 1 {} 3")]:
        match.node.send(PEOPLE[name], match._parse(line.format(match.id)))
    match.node.store.gate.set()
    assert "bad_argument" in (await match.node.after(1))[PEOPLE["bob"].conn]
    assert board(await match.look()) == "XOX/.../..."


def test_a_bot_is_not_asked(embed):
    ana = embed().player("ana")
    ana.ok("NEW")
    assert ana.ask("BOT", ".", "level=genius").code == "bad_argument"
    ana.ok("BOT", ".", "level=random")
    ana.ok("PLA", ".", 5)
    ana.update("stateChanged", turn="ana")
    assert ana.ok("OFR", ".", "takeback")["board"] == ".../.../..."
    assert ana.ok("OFR", ".", "draw")["reason"] == "draw"


def test_a_challenge_is_only_for_those_that_it_names(embed):
    Conversation(embed(), "ana", "bob", "cy").expect("""
        ana> NEW 1 tictactoe match.for=Bob private=yes match.seat=1 clock.bank=300
        ana< OK 1 $m … clock.left=ana:300 match.for=Bob code=$code
        bob< UPD u1 $m event=challenged from=ana game=tictactoe terms=bank:300…
        cy> ACC 1 $m
        cy< ERROR 1 no_such_match …
        cy> ACC 2 $m code=$code
        cy< ERROR 2 forbidden That match is for Bob.
        cy> DEC 3 $m
        cy< ERROR 3 no_such_match …
        bob> ACC 1 $m
        bob< OK 1 $m … players=bob,ana turn=bob … clock.left=bob:300,ana:300 code=$code
        ana< UPD u1 $m event=stateChanged …
    """)


def test_a_challenge_can_be_declined_or_withdrawn(embed):
    Conversation(embed(), "ana", "bob", "cy").expect("""
        ana> NEW 1 tictactoe match.for=bob,cy
        ana< OK 1 $m …
        bob< UPD u1 $m event=challenged …
        cy< UPD u1 $m event=challenged …
        bob> DEC 1 $m
        bob< OK 1 $m … status=waiting … match.for=cy
        ana< UPD u1 $m event=declined from=bob offer=challenge
        cy> DEC 1 $m
        cy< OK 1 $m … status=finished … match.ending=declined winner=- reason=abandoned
        ana< UPD u2 $m event=declined from=cy offer=challenge
        ana< UPD u3 $m event=stateChanged …
        ana< UPD u4 $m event=matchFinished …
        ana> NEW 2 tictactoe match.for=bob
        ana< OK 2 $n …
        bob< UPD u2 $n event=challenged …
        ana> DEC 3 .
        ana< OK 3 $n … status=finished …
        ana< UPD u5 $n event=matchFinished …
        bob< UPD u3 $n event=declined from=ana offer=challenge
        bob> ACC 2 $n
        bob< ERROR 2 finished That invitation has expired: its sender has left.
    """)


@virtually
async def test_an_invitation_expires_and_says_so_but_not_for_an_outage():
    match = TimedMatch()
    assert (await match.new("tictactoe match.for=bob match.expires=60"))["expires"] == 60
    await match.wait(30)
    await match.restart(down_for=500)
    assert list(match.node.registry.index.invited) == ["bob"]
    await match.wait(29)
    assert match.events("bob") == ["challenged"]
    await match.wait(2)
    assert match.events("bob") == ["expired"]
    assert ((await match.look())["ending"], match.node.registry.index.invited) == ("expired", {})
    assert await match.say("bob", "ACC") == "finished"


def test_a_rematch_swaps_sides_keeps_the_clocks_and_can_be_declined(embed):
    talk = at_tictactoe(embed(), options="tictactoe clock.bank=60 clock.increment=1")
    ana, bob, first = talk["ana"], talk["bob"], talk.words["m"]
    ana.ok("PLA", first, "resign")
    offered = ana.ok("REM", first, "match.seat=swap").match
    bob.update("rematchOffered")
    bob.ok("DEC", first)
    declined = ana.update("declined", offer="rematch")
    assert (declined.match, declined["from"]) == (first, "bob")
    assert ana.update("matchFinished", **{"match.ending": "declined"}).match == offered
    ana.ok("REM", first, "match.seat=swap")
    second = bob.ok("REM", first, "match.seat=swap")
    assert (second["players"], second["clock.left"]) == ("bob,ana", "bob:60,ana:60")


def test_the_rematch_of_a_slow_match_waits_for_a_player_who_is_away(embed):
    node = embed()
    talk = at_tictactoe(node, options="tictactoe clock=86400 match.slow=yes")
    talk["bob"].ok("BYE")
    offered = talk["ana"].ok("REM", talk.words["m"], "match.seat=swap")
    assert (offered["match.slow"], offered["match.for"]) == ("yes", "bob")
    assert node.player("bob").ok("ACC", offered.match)["players"] == "bob,ana"


def test_board_mode_says_how_to_answer(embed):
    Conversation(embed(), "ana", "bob").expect("""
        bob> MOD 1 board
        bob< OK 1
        ana> NEW 1 tictactoe match.for=bob clock.bank=60
        ana< OK 1 $m …
        bob< UPD u1 $m event=challenged from=ana game=tictactoe terms=bank:60,for:bob,expires:1200
        bob< # ACC 1 $m accepts, and DEC 1 $m declines.
    """)


def test_a_game_that_starts_at_once_waits_for_those_who_are_challenged(embed):
    node = embed(ScotlandYard())
    ana, bob, cy = map(node.player, ["ana", "bob", "cy"])
    match = ana.ok("NEW", "scotland", "match.for=bob,cy", "private=yes").match
    assert bob.ok("MYM")["total"] == "1"
    assert bob.ok("ACC", match)["status"] == "waiting"
    assert cy.ok("ACC", match)["status"] == "playing"
    assert ana.ok("PLA", match, 43)["turn"] == "bob,cy"


def test_a_challenge_that_comes_too_late_is_full_and_shows_no_private_match(embed):
    ana, bob, cy = map(embed().player, ["ana", "bob", "cy"])
    match = ana.ok("NEW", "tictactoe", "match.for=bob,cy", "private=yes").match
    bob.ok("ACC", match)
    assert cy.update("expired").match == match
    assert [cy.ask(verb, match).code for verb in ("ACC", "OBS")] == ["full", "no_such_match"]


def test_whoever_declines_a_challenge_stops_watching_it(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "tictactoe", "match.for=bob,cy").match
    bob.ok("OBS", match)
    bob.ok("DEC", match)
    assert bob.ask("LEA", match).code == "not_watching"
