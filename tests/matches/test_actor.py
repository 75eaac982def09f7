"""Clocks, grace periods, and rules that raise."""

import asyncio
import time

import pytest

from tests.matches.games import Nim, Sealed, Tally
from tests.sleep.club import in_club
from tests.support.players import eventually
from tests.support.stores import FickleStore
from tests.support.transcripts import at_tictactoe
from tictac.games.tictactoe import TicTacToe
from tictac.matches.autoplay import RETRY_AFTER_BUG


def at_nim(node, *options):
    players = [node.player(name) for name in ("ana", "bob", "cy")]
    match = players[0].ok("NEW", "nim", *options).match
    for player in players[1:]:
        player.ok("ACC", match)
    players[0].ok("BGN", match)
    return players


def test_the_clock_starts_with_the_match_and_the_slow_player_loses(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    waiting, off, timed = [ana.ok("NEW", f"clock={clock}").match for clock in (0.05, 0, 0.3)]
    bob.ok("ACC", off)
    began = time.monotonic()
    bob.ok("ACC", timed)
    for player in (ana, bob):
        end = player.update("matchFinished")
        assert (end.match, end["seq"], end["winner"], end["reason"]) == (
            timed,
            "2",
            "bob",
            "timeout",
        )
    assert time.monotonic() - began >= 0.3
    assert [ana.ok("OBS", match)["status"] for match in (waiting, off)] == ["waiting", "playing"]


def test_only_a_move_restarts_the_clock(embed):
    ana = at_tictactoe(embed())["ana"]
    ana.ok("MOD", "json")
    eventually(lambda: ana.ok("OBS", ".")["clock"]["left"] < 299.8)
    assert ana.ask("PLA", ".", 0).code == "illegal_move"
    ana.ok("MSG", ".", "thinking")
    assert ana.ok("OBS", ".")["clock"]["left"] < 299.8
    assert ana.ok("PLA", ".", 5)["clock"] == {"seconds": 300, "left": 300}


def test_the_clock_takes_players_out_one_by_one_where_the_game_goes_on(embed):
    ana, _, cy = at_nim(embed(Nim()), "clock=0.3")
    assert cy.update("stateChanged", seq="4")["players"] == "bob,cy"
    end = cy.update("matchFinished")
    assert (end["winner"], end["reason"]) == ("cy", "timeout")
    assert ana.update("matchLost")["reason"] == "not_a_player"


def test_a_dropped_player_loses_seat_and_name_after_the_grace_period(embed):
    node = embed(grace=0.3)
    talk = at_tictactoe(node)
    began = time.monotonic()
    talk.drop("ana")
    talk.expect("""
        bob< UPD u1 $m event=presence from=ana here=no left=0
        bob< UPD u2 $m event=stateChanged … seq=2 … winner=bob reason=abandoned
        bob< UPD u3 $m event=matchFinished …
        stranger> CON ana
        stranger< OK ana …
    """)
    assert time.monotonic() - began >= 0.3


def test_each_match_has_its_own_grace_period(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    patient, brief = ana.ok("NEW").match, ana.ok("NEW", "grace=0").match
    bob.ok("ACC", patient)
    bob.ok("OBS", brief)
    ana.close()
    end = bob.update("matchFinished")
    assert (end.match, end["winner"], end["reason"]) == (brief, "-", "abandoned")
    assert node.player("ana", ana.token).ok("PLA", patient, 5)["seq"] == "2"


def test_coming_back_stops_the_grace_period(embed):
    node = embed()
    talk = at_tictactoe(node, options="grace=2")
    ana, bob = talk["ana"], talk["bob"]
    ana.close()
    eventually(lambda: "ana" not in bob.ok("WHO").words)
    back = node.player("ana", ana.token)
    bob.close()
    assert back.update("matchFinished")["winner"] == "ana"


def test_being_replaced_is_not_dropping_even_with_no_grace(embed):
    node = embed()
    talk = at_tictactoe(node, options="grace=0")
    back = node.player("ana", talk["ana"].token)
    talk["ana"].update("closing")
    assert back.ok("PLA", talk.words["m"], 5)["status"] == "playing"


def break_hook(monkeypatch, game, hook):
    def fail(*_):
        raise RuntimeError("a secret of the state")

    monkeypatch.setattr(game, hook, fail)


def assert_fails_and_changes_nothing(monkeypatch, caplog, store, game, hook, attempt):
    logged = list(store.log)
    break_hook(monkeypatch, game, hook)
    refusal = attempt()
    monkeypatch.undo()
    assert refusal.code == "internal"
    assert "secret" not in refusal.text
    assert any(record.exc_info for record in caplog.records)
    assert store.log == logged


@pytest.mark.parametrize("hook", ["setup", "capacity", "join", "start", "turn", "view", "encode"])
def test_a_rule_that_raises_in_new_makes_no_match(embed, monkeypatch, caplog, hook):
    game, store = Tally(), FickleStore()
    ana = embed(game, store=store).player("ana")
    assert_fails_and_changes_nothing(
        monkeypatch, caplog, store, game, hook, lambda: ana.ask("NEW", "tally")
    )
    assert ana.ok("LSG")["total"] == "0"
    ana.ok("NEW", "tally")


@pytest.mark.parametrize(
    ("name", "hook"),
    [
        *(("tictactoe", hook) for hook in ("join", "start", "turn", "outcome", "view")),
        *(("tally", hook) for hook in ("choose_seat", "join", "notices")),
    ],
)
def test_a_rule_that_raises_in_acc_seats_nobody(embed, monkeypatch, caplog, name, hook):
    game, store = Tally() if name == "tally" else TicTacToe(), FickleStore()
    node = embed(game, store=store)
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", name).match
    assert_fails_and_changes_nothing(
        monkeypatch, caplog, store, game, hook, lambda: bob.ask("ACC", match)
    )
    assert ana.ok("LSG", "status=open").words[2].endswith(":ana")
    assert bob.ok("ACC", match)["seq"] == ana.update("stateChanged")["seq"] == "1"


@pytest.mark.parametrize(
    ("before", "move", "hook"),
    [
        *(("", "5", hook) for hook in ("parse", "evaluate", "outcome", "turn", "view")),
        *(("", "5", hook) for hook in ("legal_moves", "notices", "achievements")),
        *(("1425", "3", hook) for hook in ("finish", "position")),
        *(("", "resign", hook) for hook in ("leave", "finish")),
    ],
)
def test_a_rule_that_raises_in_pla_leaves_the_match_as_it_was(
    embed, monkeypatch, caplog, before, move, hook
):
    game, store = TicTacToe(), FickleStore()
    talk = at_tictactoe(embed(game, store=store))
    ana, bob = talk["ana"], talk["bob"]
    bob.ok("MOD", "json")
    for player, cell in zip([ana, bob] * 2, before, strict=False):
        player.ok("PLA", ".", cell)
    state = bob.ok("OBS", ".")
    bob.updates.clear()
    assert_fails_and_changes_nothing(
        monkeypatch, caplog, store, game, hook, lambda: ana.ask("PLA", ".", move, "key=k")
    )
    assert bob.ok("OBS", ".")["status"] == state["status"]
    assert bob.updates == []
    ana.ok("PLA", ".", move, "key=k")
    assert bob.update("stateChanged")["seq"] == state["seq"] + 1


def test_a_rule_that_raises_in_closing_a_round_unseals_nothing(embed, monkeypatch, caplog):
    game, store = Sealed(), FickleStore()
    ana = embed(game, store=store).player("ana")
    ana.ok("NEW", "sealed")
    assert_fails_and_changes_nothing(
        monkeypatch, caplog, store, game, "close_round", lambda: ana.ask("PLA", ".", "add")
    )
    assert ana.ok("PLA", ".", "add")["count"] == "1"


@in_club
async def test_a_rule_that_raises_on_a_timeout_is_tried_again(club, monkeypatch, caplog):
    ana, bob = await club.log_in("ana"), await club.log_in("bob")
    with monkeypatch.context() as broken:
        break_hook(broken, club.node.games["tictactoe"], "time_out")
        await bob.ok("ACC", (await ana.ok("NEW", "clock=1")).match)
        await asyncio.sleep(2)
        assert any(record.exc_info for record in caplog.records)
        assert (await bob.ok("OBS", "."))["seq"] == "1"
    await asyncio.sleep(RETRY_AFTER_BUG)
    [end] = bob.heard("matchFinished")
    assert (end["seq"], end["reason"]) == ("2", "timeout")
