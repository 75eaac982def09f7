"""The `goldchase` command, in real terminals."""

import os
import pty
import re
import subprocess
import sys
import threading

import psutil
import pytest

from goldchase import joining, maps
from goldchase.joining import Wish
from goldchase.rules import GoldChase
from tests.support.nodes import environment, free_port
from tests.support.players import eventually
from tictac.client import Refused

GOLDCHASE = [sys.executable, "-c", "from goldchase.cli import main; main()"]
CORRIDOR = "1\n********\n*       \n********\n"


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
    assert len(background) == 2  # One keeper, and its node.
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


async def test_a_map_picks_the_match_on_a_running_node(embed):
    address, corridor = f":{embed(GoldChase()).port}", maps.parse(CORRIDOR.encode())
    wishes = [Wish(), Wish(map=corridor), Wish(map=corridor), Wish()]
    seated = [await joining.join(address, wish) for wish in wishes]
    usual, own, own_too, fullest = (state.match for _, state in seated)
    assert usual != own == own_too == fullest

    comb = "1\n" + ("* " * 50 + "\n" + " " * 100 + "\n") * 45
    with pytest.raises(Refused, match="too large to send"):
        await joining.join(address, Wish(map=maps.parse(comb.encode())))
    for client, _ in seated:
        await client.bye()
