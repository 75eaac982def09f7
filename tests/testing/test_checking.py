from textwrap import dedent

import pytest

from tests.testing import faulty
from tictac.plugins import load_games
from tictac.testing import FakeTable, Fault, check, contract
from tictac.testing.checking import examine
from tictac.testing.findings import CheckOptions

OPTIONS = CheckOptions(matches=40, max_moves=50, slow=10)


def findings(game, options=OPTIONS):
    return examine(game, options).findings


def reproduce(finding):
    """Run the lines that a finding prints."""
    call = dedent(str(finding).partition("):\n")[2])
    return eval(call, {**vars(faulty), "FakeTable": FakeTable})


@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        (faulty.CrashesLate, "crashes", "play raised ZeroDivisionError"),
        (faulty.CrashesForObservers, "crashes", 'in view\n    return View({"side": "XO"[seat]})'),
        (faulty.CrashesOnATypo, "crashes", "evaluate raised ValueError"),
        (faulty.CrashesOnLeaving, "crashes", "leave raised KeyError"),
        (faulty.CrashesOnTime, "crashes", "> (runs out of time)"),
        (faulty.CrashesWithFour, "crashes", "['ana', 'bob', 'cy', 'dee']"),
        (faulty.LacksCloseRound, "crashes", "so it needs close_round"),
        (faulty.Mutates, "mutates", "play changed the state"),
        (faulty.MutatesInView, "mutates", "view changed the state"),
        (faulty.RollsItsOwnDice, "diverges", "taken twice"),
        (faulty.HoldsAnObject, "unstorable", "object"),
        (faulty.LiesAboutAType, "unstorable", "$.said[0]"),
        (faulty.ComesBackAsAList, "unstorable", "comes back from the store as"),
        (faulty.RefusesItsOwnMove, "refuses", "lists '2', which then gets: Too far."),
        (faulty.ForgetsToReturn, "malformed", "play must return a state"),
        (faulty.GivesABareSeat, "malformed", "turn must return a list of seats"),
        (faulty.NumbersItsPieces, "malformed", "$.pieces[0].id"),
        (faulty.KeepsSecretsInTheOpen, "malformed", "view depends on the seat"),
    ],
)
def test_a_fault_is_found_once_with_a_script_that_shows_it_again(game, kind, words):
    (finding,) = findings(game())
    assert finding.fault.kind == kind
    assert words in str(finding)
    with pytest.raises(Fault) as again:
        reproduce(finding)
    assert again.value.kind == kind


def test_a_traceback_leaves_out_the_servers_own_frames():
    (finding,) = findings(faulty.GivesAMissingSeat())
    assert "raised IndexError" in str(finding)
    assert "referee.py" not in str(finding)


def test_the_shortest_script_is_the_one_shown():
    (finding,) = findings(faulty.MutatesInView())
    assert finding.script == ["ana> 2", "bob> 1"]


@pytest.mark.parametrize("game", [faulty.TrustsASet, faulty.RemembersOnSelf])
def test_what_only_a_new_process_shows(game):
    (finding,) = findings(game())
    assert finding.fault.kind == "diverges"
    assert "after a restart" in str(finding)
    said = reproduce(finding).state.said
    assert len(said[-1]) == 16 > len(said[-2]) if game is faulty.TrustsASet else len(said) == 1


def test_a_slow_rule_is_named():
    (finding,) = findings(faulty.Dawdles(), CheckOptions())
    assert str(finding).startswith("It is slow: outcome took")
    with pytest.raises(Fault, match="outcome took"):
        reproduce(finding)


def test_a_rule_that_loops_for_ever_is_broken_off(monkeypatch):
    monkeypatch.setattr(contract, "STUCK_SECONDS", 0.3)
    (finding,) = findings(faulty.Hangs())
    assert "still running" in str(finding)
    assert "faulty.py, line" in str(finding)


def test_a_game_that_never_ends():
    (finding,) = findings(faulty.NeverEnds(), CheckOptions(matches=1, max_moves=300, slow=10))
    assert str(finding).startswith("It never ends: a match was not over after 300 moves.\nSeed 0 ")
    assert len(str(finding).splitlines()) == 12


def test_a_game_in_which_nobody_can_move():
    (finding,) = findings(faulty.ForgetsTheDraw())
    table = reproduce(finding)
    assert finding.fault.kind == "endless"
    assert (table.finished, table.legal(table.turn[0])) == (False, [])


def test_a_listed_move_that_no_player_can_send():
    (finding,) = findings(faulty.ListsResign())
    assert "lists 'resign', but PLA has its own use" in str(finding)


def test_check_raises_what_it_finds():
    with pytest.raises(AssertionError, match="It mutates its state"):
        check(faulty.Mutates())


def test_the_same_seed_finds_the_same_and_another_does_not():
    def script(seed):
        return findings(faulty.ForgetsTheDraw(), CheckOptions(matches=1, seed=seed))[0].script

    assert script(0) == script(0) != script(10)


@pytest.mark.parametrize("name", ["tictactoe", "scotland", "goldchase"])
def test_our_own_games_pass(name):
    check(load_games({})[name], matches=4, slow=10)


def test_an_option_may_be_given_as_a_number():
    options = CheckOptions(matches=1, slow=10, options={"size": 9})
    assert findings(load_games({})["go"], options) == []
