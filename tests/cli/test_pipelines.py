"""Commands whose output nobody reads."""

import contextlib
import json
import os
import subprocess

import pytest

from tests.support.examples import EXAMPLES
from tests.support.nodes import TICTAC, free_port
from tests.support.players import Player, eventually

FIRST = EXAMPLES / "bots" / "first_bot.py"


@pytest.fixture
def start(cluster):
    """Starts a command after a shell's redirections, in which `&0` is a pipe with no reader."""
    with contextlib.ExitStack() as exits:

        def launch(redirections, *words, **variables):
            reader, writer = os.pipe()
            os.close(reader)
            process = subprocess.Popen(
                ["sh", "-c", f'exec "$@" {redirections} <&-', "sh", *TICTAC, *map(str, words)],
                cwd=cluster.folder,
                env=cluster.environment | variables,
                stdin=writer,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            os.close(writer)
            exits.enter_context(process)
            exits.callback(process.kill)
            return process

        yield launch


def ending(process):
    said = process.communicate(timeout=60)[0]
    return process.returncode, said


@pytest.mark.parametrize(
    "redirections, words, status",
    [
        (">&0", ["--help"], 0),
        (">&0", ["--version"], 0),
        (">&-", ["check", "tictactoe", "--matches=1"], 0),
        ("2>&0", ["--nonsense"], 2),
        ("2>&-", ["--nonsense"], 2),
        ("2>&0", ["play"], 1),
    ],
)
def test_the_status_is_that_of_the_work_and_nothing_more_is_said(
    start, redirections, words, status
):
    assert ending(start(redirections, *words)) == (status, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="There is no /dev/full.")
def test_output_that_a_full_disk_loses_is_an_error(start):
    said = "tictac: The output could not be written: No space left on device.\n"
    assert ending(start(">/dev/full", "--version")) == (1, said)


def test_letters_that_the_encoding_lacks_are_escaped(start, tmp_path):
    (tmp_path / "żuk.py").write_text("def move(state):\n    return state.actions[0]\n")
    status, said = ending(
        start("", "arena", "tictactoe", "żuk.py", FIRST, PYTHONIOENCODING="ascii")
    )
    assert (status, "\\u017cuk v first_bot" in said) == (0, True)


@pytest.mark.parametrize("redirections, csv", [(">&0 2>&0", "/dev/stdout"), (">&- 2>&-", "r.csv")])
def test_a_contest_is_played_out_and_its_files_are_written(start, tmp_path, redirections, csv):
    flags = ["--out=o", f"--csv={csv}", "--json=r.json"]
    assert ending(start(redirections, "arena", "tictactoe", FIRST, FIRST, *flags)) == (0, "")
    assert len(json.loads((tmp_path / "r.json").read_text())["matches"]) == 2
    assert len((tmp_path / "o/matches.txt").read_text().splitlines()) == 2


def test_a_bot_plays_on(start, tmp_path):
    port = free_port()
    flags = ["--remote", "--expect=1", f"--port={port}", "--json=r.json"]
    arena = start("", "arena", "tictactoe", FIRST, *flags)
    assert "To enter" in arena.stdout.readline()
    assert ending(start(">&0", "bot", FIRST, f"127.0.0.1:{port}", "--name=ana")) == (0, "")
    assert ending(arena)[0] == 0
    matches = json.loads((tmp_path / "r.json").read_text())["matches"]
    assert [match["forfeits"] for match in matches] == [{}, {}]


@pytest.mark.parametrize(
    "redirections, words",
    [(">&- 2>&-", ["node"]), (">&0 2>&0", ["cluster", "--nodes=1"])],
)
def test_a_node_keeps_serving_and_a_watch_of_it_ends(start, redirections, words):
    def connect():
        with contextlib.suppress(ConnectionError):
            return Player(port)

    port, place = free_port(), f"127.0.0.1:{free_port()}"
    name = "a" if "cluster" in words else "a1"
    node = start(redirections, *words, f"--name={name}@{place}", f"--port={port}")
    eventually(lambda: ending(start(">&0", "status", f"a1@{place}", "--watch")) == (0, ""), 60)
    with contextlib.closing(eventually(connect)) as ana:
        ana.log_in("ana").ok("NEW")
    node.terminate()
    assert ending(node) == (0, "")
