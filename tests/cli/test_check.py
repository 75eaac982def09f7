import io

import pytest

from tests.support.examples import CONNECT_FOUR_FILE, CRAZY_EIGHTS_FILE
from tests.support.players import eventually
from tictac.cli.check import _progress
from tictac.testing.findings import CheckReport


def test_an_installed_game_passes_with_its_options(cluster):
    ran = cluster.run("check", "scotland", "rounds=2", "--matches", 2, "--slow", 10)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout.startswith("scotland: no faults in 2 matches")


def test_a_fault_in_a_file_is_shown_with_its_line_and_fails_the_command(cluster, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(CONNECT_FOUR_FILE.read_text().replace("COLORS[n % 2]", "COLORS[n]"))
    ran = cluster.run("check", file, "--matches", 2, "--slow", 10)
    assert ran.returncode == 1
    assert (
        f"It crashes: view raised IndexError('tuple index out of range')\n  File \"{file}\""
        in ran.stdout
    )
    assert ran.stdout.count("> ") == 3
    assert ran.stdout.endswith("connect4: 1 fault in 2 matches, 6 moves in all.\n")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["scotlnd"], "no installed game called scotlnd. Did you mean scotland?"),
        (["gone.py"], "There is no file gone.py."),
        (["tictactoe", "size=4"], "tictactoe has no option called size."),
        (["tictactoe", "scotland"], "one file or game at a time"),
    ],
)
def test_a_wrong_argument_gets_a_sentence(cluster, arguments, complaint):
    ran = cluster.run("check", *arguments)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert complaint in ran.stderr


def test_a_leak_fails_the_command_and_unchecked_secrets_do_not(cluster, tmp_path):
    file, source = tmp_path / "mine.py", CRAZY_EIGHTS_FILE.read_text("utf-8")
    file.write_text(source.replace("holder == seat or", "holder == (seat or 0) or"), "utf-8")
    ran = cluster.run("check", file, "--matches", 1, "--slow", 10)
    assert ran.returncode == 1
    assert ran.stdout.startswith("It leaks: view.zones[2].cards[0].label tells an observer")
    file.write_text(source.replace("def resample_hidden", "def unused"), "utf-8")
    ran = cluster.run("check", file, "--seconds", 0.1, "--slow", 10)
    assert (ran.returncode, "leak" in ran.stdout) == (0, False)
    assert "Warning: secrets were not checked, because the game has no resample" in ran.stdout


@pytest.mark.parametrize(("is_terminal", "ending"), [(True, "\r"), (False, "\n")])
def test_progress_is_shown_while_the_check_is_busy(monkeypatch, is_terminal, ending):
    shown = io.StringIO()
    shown.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", shown)
    monkeypatch.setitem(_progress.__wrapped__.__globals__, "LINE_SECONDS", 0.01)
    with _progress("race", CheckReport(2, 1500)):
        eventually(lambda: f" s: no faults in 2 matches, 1,500 moves{ending}" in shown.getvalue())
    assert shown.getvalue().startswith("Checking race, ")
    assert shown.getvalue().endswith(" \r" if is_terminal else "moves\n")
