import pytest

from tests.support.examples import CONNECT_FOUR_FILE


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
