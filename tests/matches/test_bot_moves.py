"""BOT."""

import asyncio
from pathlib import Path

import pytest

from tests.bots import ponder
from tests.matches.games import Nim, Sealed, Tally
from tests.sleep.club import in_club
from tests.support.players import eventually
from tests.support.stores import FickleStore
from tests.support.transcripts import Conversation
from tests.testing.blanks import Sevens
from tests.testing.support import variant
from tictac import Number, Text
from tictac.config.settings import Limits
from tictac.matches.bot_pace import PERSON_SECONDS


def test_a_player_seats_a_bot_which_answers_each_move(embed):
    Conversation(embed(), "ana", "bob").expect("""
        ana> NEW 1
        ana< OK 1 $m …
        bob> BOT 1 $m
        bob< ERROR 1 not_a_player …
        ana> BOT 2 . level=random
        ana< OK 2 $m … seq=1 status=playing node=a players=ana,bot1 turn=ana …
        ana> BOT 3 .
        ana< ERROR 3 full …
        ana> PLA 4 . 5
        ana< OK 4 $m … seq=2 … turn=bot1 …
        ana< UPD u1 $m event=stateChanged … seq=3 … turn=ana board=…O…
        ana> PLA 5 . resign
        ana< OK 5 $m … winner=bot1 reason=resign
        ana< UPD u2 $m event=matchFinished …
        ana> BOT 6 .
        ana< ERROR 6 finished …
    """)


def test_the_strong_bot_punishes_poor_play(embed, monkeypatch):
    monkeypatch.setattr("tictac.bots.pool.THINK_SECONDS", 60)
    ana = embed().player("ana")
    ana.ok("NEW")
    state = ana.ok("BOT", ".")
    while state["status"] == "playing":
        ana.ok("PLA", ".", state["board"].replace("/", "").index(".") + 1)
        state = ana.update("stateChanged")
    assert (state["board"], state["winner"]) == ("XXO/XO./O..", "bot1")


def test_bots_take_unused_names_follow_each_other_and_stop_with_the_last_person(embed):
    person = embed(Nim()).player("BOT1")
    person.ok("NEW", "nim", "stones=99")
    for _ in range(3):
        person.ok("BOT", ".", "level=random")
    assert person.ok("BGN", ".")["players"] == "BOT1,bot2,bot3,bot4"
    person.ok("PLA", ".", 1)
    assert [person.update("stateChanged")["turn"] for _ in range(3)] == ["bot3", "bot4", "BOT1"]
    end = person.ok("PLA", ".", "resign")
    assert (end["status"], end["winner"]) == ("finished", "-")


def test_a_bot_moves_once_a_round_and_keeps_moving_where_there_are_no_turns(embed):
    ana = embed(Tally(), Sealed()).player("ana")
    ana.ok("NEW", "sealed")
    ana.ok("BOT", ".", "level=random")
    for count in ("2", "4"):
        ana.update("stateChanged", turn="ana")
        assert ana.ok("PLA", ".", "add")["count"] == count
    ana.ok("NEW", "tally")
    ana.ok("BOT", ".", "level=random")
    assert ana.update("stateChanged", game="tally", count="2")["seq"] == "3"


def test_a_bot_is_told_its_own_view_and_no_secret_state(embed, monkeypatch):
    puzzles = []

    async def solve(_, puzzle):
        puzzles.append(puzzle)
        return "a move that is not legal"

    monkeypatch.setattr("tictac.bots.pool.BotPool.find_move", solve)
    ana = embed(Nim()).player("ana")
    for command in (["NEW", "nim"], ["BOT", "."], ["BOT", "."], ["BGN", "."], ["PLA", ".", 1]):
        ana.ok(*command)
    ana.update("stateChanged", turn="ana")
    assert [(it.seat, it.view.status["mine"], it.state) for it in puzzles] == [
        (1, 1, None),
        (2, 2, None),
    ]


def test_a_thinking_bot_delays_nobody_and_thinks_again_after_a_restart(
    embed, tmp_path, monkeypatch
):
    monkeypatch.setattr("tictac.bots.pool.THINK_SECONDS", 60)
    game, store = ponder.Ponder(), FickleStore()
    game.configure("caption", f"wait {tmp_path}")
    files = [Path(ponder.__file__)]
    node = embed(game, store=store, game_files=files)
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "ponder").match
    ana.ok("BOT", ".")
    ana.ok("PLA", ".", 1)
    eventually((tmp_path / "thinking").exists)

    bob.ok("NEW")
    bob.ok("BOT", ".")
    bob.ok("PLA", ".", 1)
    assert bob.update("stateChanged")["board"] == "X../.O./..."
    ana.ok("MSG", ".", "Take your time.")
    assert ana.ok("OBS", ".")["turn"] == "bot1"

    node.close()
    (tmp_path / "go").touch()
    ana = embed(game, store=store, game_files=files).player("ana", ana.token)
    ana.update("stateChanged", turn="ana")
    assert ana.ok("HIS", match).words[-2] == "3:played:bot1:9"


def against_a_bot(node, level="random"):
    ana = node.player("ana")
    ana.ok("NEW", "sevens")
    ana.ok("BOT", ".", f"level={level}")
    ana.ok("PLA", ".", "add 7")
    return ana


def test_a_bot_tries_fillings_until_one_is_accepted(embed):
    ana = against_a_bot(embed(variant(Sevens(), blank=Number(1, 400))))
    assert ana.update("stateChanged", turn="ana")["total"] in ("14", "21", "28")


@pytest.mark.parametrize(
    ("thought", "totals"),
    [("add 021", ["28"]), ("add 8", ["14", "21", "28"]), ("resign", ["14", "21", "28"])],
)
def test_a_strong_bots_filling_is_checked_as_a_players_is(embed, monkeypatch, thought, totals):
    async def find_move(*_):
        return thought

    monkeypatch.setattr("tictac.bots.pool.BotPool.find_move", find_move)
    ana = against_a_bot(embed(Sevens()), "strong")
    assert ana.update("stateChanged", turn="ana")["total"] in totals


async def against_a_slow_bot(club, game, **limits):
    """The same on virtual time, by a player who takes as long over a move as a person does."""
    await club.stop()
    await club.start(game=lambda: game, limits=Limits(**limits))
    ana = await club.log_in("ana")
    await ana.ok("NEW", "sevens")
    await ana.ok("BOT", ".", "level=random")
    await asyncio.sleep(PERSON_SECONDS)
    await ana.ok("PLA", ".", "add 7")
    return ana


@in_club
async def test_a_bot_that_finds_no_filling_gives_up_though_there_is_no_clock(club):
    ana = await against_a_slow_bot(club, variant(Sevens(), blank=Text()))
    await asyncio.sleep(30)
    [end] = ana.heard("matchFinished")
    assert (end["winner"], end["reason"]) == ("ana", "timeout")


@pytest.mark.parametrize("pause", [0, 20])
@in_club
async def test_a_bot_waits_for_as_long_as_the_operator_says_where_a_person_follows(club, pause):
    ana = await against_a_slow_bot(club, Sevens(), bot_pause=pause)
    if pause:
        await asyncio.sleep(pause - 1)
        assert (await ana.ok("OBS", "."))["turn"] == "bot1"
    await asyncio.sleep(2)
    assert (await ana.ok("OBS", "."))["turn"] == "ana"
