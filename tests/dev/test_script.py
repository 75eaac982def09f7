"""The moves are copied as a test that runs as it stands."""

import subprocess
import sys

import pytest

from tests.dev.games import PEBBLES, ROUNDS, when_taking
from tests.support.examples import EXAMPLES


def run(author, *program):
    folder = author.file.with_name("elsewhere")
    folder.mkdir(exist_ok=True)
    (folder / "test_copied.py").write_text(author.scene["script"], "utf-8")
    command = [sys.executable, *program, "test_copied.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)


async def test_a_match_with_roles_and_blanks_runs_under_pytest(develop):
    author = await develop((EXAMPLES / "lanterns.py").read_text("utf-8"), "lanterns.py")
    role = list(author.scene["game"]["roles"])[-1]
    await author.send("open", opening={"seed": 7, "players": 5, "roles": {"ana": role}})
    while author.scene["turn"]:
        assert await author.send("anyStep") == ""
    assert "assert table.winners == [" in author.scene["script"]
    ran = run(author, "-m", "pytest", "-q", "--disable-plugin-autoload")
    assert "1 passed" in ran.stdout, ran.stdout


@pytest.mark.parametrize("name", ["my-game é.py", "random.py"])
async def test_every_kind_of_step_runs_from_a_file_that_cant_be_imported(develop, name):
    configured = "\n    def configure(self, key, value):\n        self.word = value\n"
    source = ROUNDS.replace("take {n}", "{self.word} {n}") + configured
    word = '"$m\\…\N{GAME DIE}'
    author = await develop(source, name, settings=[("pebbles", "word", word)])
    await author.send("open", opening={"options": {"heap": "30"}})
    await author.send("step", step={"kind": "join", "name": "cy"})
    await author.play(f"ana {word} 1")
    await author.send("step", step={"kind": "timeOut"})
    await author.play(f"cy {word} 2")
    assert 'assert table.turn == ["ana", "bob"]' in author.scene["script"]
    ran = run(author)
    assert ran.returncode == 0, ran.stderr


async def test_a_move_that_crashes_fails_the_test_until_the_game_is_mended(develop):
    author = await develop(when_taking(2, "1 / 0"))
    await author.play("ana take 1", "bob take 2")
    assert "ZeroDivisionError" in run(author, "-B").stderr
    author.file.write_text(PEBBLES)
    assert run(author).returncode == 0
