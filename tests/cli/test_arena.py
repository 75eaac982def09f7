"""`tictac arena` and `tictac bot`, as processes."""

import contextlib
import csv
import json
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.examples import CRAZY_EIGHTS, CRAZY_EIGHTS_FILE, EXAMPLES
from tests.support.nodes import TICTAC, environment, free_port
from tests.support.players import eventually
from tictac.client import Client
from tictac.store.choose import make_store

FIRST, LINE, RANDOM = (EXAMPLES / "bots" / f"{it}_bot.py" for it in ("first", "line", "random"))
STALLING = """import pathlib, time
def move(state):
    pathlib.Path("thinking").touch()
    time.sleep(300)
"""


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as exits:

        def launch(*words):
            process = subprocess.Popen(
                [*TICTAC, *map(str, words)],
                cwd=tmp_path,
                env=environment(tmp_path),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            exits.enter_context(process)
            exits.callback(process.kill)
            return process

        yield launch


def finish(process, status=0):
    output = process.communicate(timeout=100)[0]
    assert process.returncode == status, output
    return output


def results(folder, name="r.json"):
    whole = json.loads((folder / name).read_text())
    return {row["bot"]: row for row in whole["standings"]}, whole["matches"]


def test_a_bad_bot_forfeits_only_that_match(start, tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_module\n")
    (tmp_path / "cheat.py").write_text("def move(state):\n    return 10\n")
    (tmp_path / "moody.py").write_text(
        "def move(state):\n    return state.actions[state.seat - 1 or None]\n"
    )
    bots = [LINE, "broken.py", "cheat.py", "moody.py"]
    finish(start("arena", "tictactoe", *bots, "--out=o", "--json=r.json", "--csv=r.csv"))
    rows, matches = results(tmp_path)
    assert len(matches) == 12
    assert [rows[name]["forfeits"] for name in ("line_bot", "broken")] == [0, 6]
    faults = {tuple(match["players"]): match["forfeits"] for match in matches}
    assert "moved illegally" in faults["line_bot", "cheat"]["cheat"]
    assert "crashed: TypeError" in faults["line_bot", "moody"]["moody"]
    assert faults["moody", "line_bot"] == {}
    assert 'broken.py", line 1' in (tmp_path / "o/logs/broken.log").read_text()
    assert 'moody.py", line 2' in (tmp_path / "o/logs/moody.log").read_text()
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert [row["bot"] for row in csv.DictReader(file)] == list(rows)


async def test_a_seed_repeats_every_move_and_replays_outlive_the_arena(start, tmp_path, embed):
    async def moves(process, out):
        assert f"tictac node --data {out} --keep-finished inf" in finish(process)
        store = make_store("sqlite", node="tictac", data=tmp_path / out, keep=float("inf"))
        node = embed(CRAZY_EIGHTS, store=store, name="tictac")
        async with await Client.connect("ana", f"127.0.0.1:{node.port}") as client:
            matches = results(tmp_path, f"{out}.json")[1]
            pages = [await client.history(match["replay"], limit=30) for match in matches]
        return [[(step["name"], step["move"]) for step in page["steps"]] for page in pages]

    bots = [CRAZY_EIGHTS_FILE, RANDOM, RANDOM, FIRST]
    runs = {
        out: start("arena", *bots, f"--seed={seed}", f"--out={out}", f"--json={out}.json")
        for out, seed in (("a", 1), ("b", 1), ("c", 2))
    }
    a, b, c = [await moves(process, out) for out, process in runs.items()]
    assert a == b != c
    assert [len(match) > 10 for match in a] == [True] * 3


def test_a_stalled_bot_forfeits_on_a_named_server(start, tmp_path, embed):
    node = embed()
    node.player("first_bot")
    (tmp_path / "slow.py").write_text(STALLING)
    flags = [f"--server=127.0.0.1:{node.port}", "--clock=3", "--out=o", "--json=r.json"]
    finish(start("arena", "tictactoe", FIRST, "slow.py", *flags))
    for match in results(tmp_path)[1]:
        assert (match["winners"], match["forfeits"]) == (["first_bot"], {"slow": "ran out of time"})
        assert "?code=" in match["replay"]
    assert 'slow.py", line 4 in move' in (tmp_path / "o/logs/slow.log").read_text()


@pytest.mark.parametrize("how, status", [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_arena(start, tmp_path, how, status):
    def gone(child):
        with contextlib.suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    (tmp_path / "slow.py").write_text(STALLING)
    arena = start("arena", "tictactoe", "slow.py", "slow.py", "--clock=200")
    eventually((tmp_path / "thinking").exists, 60)
    children = psutil.Process(arena.pid).children(recursive=True)
    arena.send_signal(how)
    assert "Traceback" not in finish(arena, status)
    assert len(children) == 2
    eventually(lambda: all(map(gone, children)))


def test_a_class_plays_on_when_a_bot_drops_out_and_comes_back(start, tmp_path):
    port = free_port()
    host = f"127.0.0.1:{port}"
    (tmp_path / "slow.py").write_text(STALLING)
    flags = ["--remote", "--expect=2", f"--port={port}", "--clock=100", "--json=r.json"]
    arena = start("arena", "tictactoe", *flags)
    assert f"tictac bot FILE {host}" in arena.stdout.readline()
    ana = start("bot", LINE, host, "--name=ana")
    assert "Connected" in ana.stdout.readline()
    assert "Choose another name" in finish(start("bot", FIRST, host, "--name=Ana"), 1)
    ben = start("bot", "slow.py", host, "--name=ben")
    eventually((tmp_path / "thinking").exists, 60)
    ben.send_signal(signal.SIGINT)
    finish(ben, 130)
    assert "of 2" in finish(start("bot", FIRST, host, "--name=ben"))
    assert "Place 1 of 2" in finish(ana)
    finish(arena)
    rows, _ = results(tmp_path)
    assert [(it["forfeits"], len(it["replays"])) for it in rows.values()] == [(0, 2), (1, 2)]


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["tictacto", FIRST, FIRST], "Did you mean tictactoe?"),
        (["tictactoe", FIRST, "none.py"], "There is no file none.py."),
        (["tictactoe", FIRST, FIRST, "--csv=no/r.csv"], "can't be written"),
        (["tictactoe", FIRST, FIRST, "--option=size=4"], "size"),
        ([CRAZY_EIGHTS_FILE, FIRST, FIRST], "It takes 3 bots"),
    ],
)
def test_a_mistake_costs_one_sentence_and_leaves_nothing(start, tmp_path, words, complaint):
    (line,) = finish(start("arena", *words), 1).splitlines()
    assert complaint in line
    assert not list(tmp_path.glob("arena-*"))


def test_other_commands_do_not_pay_for_the_arena():
    code = "import sys, tictac.cli; print({'openskill', 'tictac.client'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_example_bots_are_under_15_lines():
    assert max(len(file.read_text().splitlines()) for file in (FIRST, LINE, RANDOM)) < 15


def test_the_last_bot_in_a_game_that_would_go_on_wins_at_once(start, tmp_path):
    (tmp_path / "crash.py").write_text("def move(state):\n    return 1 / 0\n")
    finish(start("arena", "goldchase", "crash.py", FIRST, "--json=r.json"))
    assert [match["winners"] for match in results(tmp_path)[1]] == [["first_bot"]] * 2
