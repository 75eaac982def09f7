"""The `goldchase` command, in real terminals."""

import os
import pty
import re
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest

from goldchase import local, maps
from goldchase.joining import JoinOptions
from tests.goldchase.boards import CORRIDOR, Arranged
from tests.support.nodes import environment, free_port
from tests.support.players import eventually

GOLDCHASE = [sys.executable, "-c", "from goldchase.cli import main; main()"]


class Terminal:
    def __init__(self, arguments, env):
        self._master, slave = pty.openpty()
        self._output = b""
        self.process = subprocess.Popen(
            [*GOLDCHASE, *arguments], stdin=slave, stdout=slave, stderr=slave, env=env
        )
        os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        try:
            while data := os.read(self._master, 1 << 16):
                self._output += data
        except OSError:
            return

    def sees(self, pattern):
        def text():
            return re.sub(r"\x1b\[[0-9;?<>]*[a-zA-Z]", "", self._output.decode(errors="replace"))

        return eventually(lambda: re.search(pattern, text()), 90)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join(10)
        os.close(self._master)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def start(home):
    more = {"XDG_RUNTIME_DIR": str(home), "TICTAC_PORT": str(free_port()), "LOGNAME": "ana"}
    env, terminals = environment(home, **more, COLUMNS="100", LINES="30"), []

    def start(*arguments):
        terminals.append(Terminal(map(str, arguments), env))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


def background_of(*terminals):
    return [
        it for terminal in terminals for it in psutil.Process(terminal.process.pid).children(True)
    ]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_started_at_once_share_a_match_and_leave_nothing_behind(start, home, tmp_path):
    (tmp_path / "corridor.txt").write_text(CORRIDOR)
    both = [start("--map", tmp_path / "corridor.txt") for _ in range(2)]
    assert len({terminal.sees(r"match (\w+)")[1] for terminal in both}) == 1
    background = background_of(*both)
    assert len(background) == 3  # One supervisor, its node, and the node's watchdog.
    starter, other = sorted(both, key=lambda terminal: not background_of(terminal))

    starter.type("mhjkl [red]\r")
    other.sees(r"ana to you: hjkl \[red\]")
    other.type("h" * 7 + "\x1b[C" * 8)
    other.sees("You won!")
    starter.sees("ana2 won")
    starter.type("Q")
    assert starter.process.wait(30) == 0

    other.type("r")
    other.sees("You are 1")
    other.process.kill()
    eventually(lambda: all(map(is_gone, background)))
    assert not list(home.iterdir())


def run(*arguments):
    done = subprocess.run([*GOLDCHASE, *map(str, arguments)], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_check_prints_a_map_or_names_its_fault(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text(CORRIDOR)
    assert run("--check", path) == (0, maps.load(path).describe() + "\n")
    path.write_text(CORRIDOR.replace("* ", "*\t"))
    status, output = run("--check", path)
    assert (status, output.count("\n")) == (1, 1)
    assert "line 3" in output


@pytest.fixture
def corridor(tmp_path):
    (tmp_path / "map.txt").write_text(CORRIDOR)
    return tmp_path / "map.txt"


def run_into(output, *arguments, unbuffered=""):
    command, env = [*GOLDCHASE, *arguments], {**os.environ, "PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=env)
    return done.returncode, done.stderr


def test_a_reader_that_has_gone_is_no_error(corridor):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert run_into(pipe, "--check", corridor) == (0, "")
        assert run_into(pipe, "--check", corridor, unbuffered="1") == (0, "")
        assert run_into(pipe, "--help") == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_a_sentence(corridor):
    with open("/dev/full", "wb") as full:
        status, complaint = run_into(full, "--check", corridor)
    assert (status, complaint.count("\n")) == (1, 1)
    assert complaint.startswith("goldchase: Can't write the output")


@pytest.mark.parametrize("redirection", ["<&-", "</dev/null >&-"])
def test_playing_without_a_terminal_gets_a_sentence(redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *GOLDCHASE]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "goldchase: The game needs a terminal to play in.\n"


async def test_windows_joins_a_running_node_or_says_what_to_run(embed, monkeypatch):
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("TICTAC_PORT", str(free_port()))
    with pytest.raises(local.LocalError, match="run tictac node"):
        await local.join(JoinOptions("ana"))

    monkeypatch.setenv("TICTAC_PORT", str(embed(Arranged()).port))
    client, state = await local.join(JoinOptions("ana"))
    await client.bye()
    assert state.names == {0: "ana"}
