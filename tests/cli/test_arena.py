"""`tictac arena` and `tictac bot`, as processes."""

import asyncio
import contextlib
import csv
import functools
import json
import shlex
import signal
import subprocess
import sys
import urllib.request

import psutil
import pytest

from tests.support.examples import CRAZY_EIGHTS, CRAZY_EIGHTS_FILE, EXAMPLES
from tests.support.nodes import TICTAC, environment, free_port
from tests.support.players import eventually
from tests.support.trouble import TROUBLE
from tictac.client import Client
from tictac.store.factory import make_store

FIRST, LINE, RANDOM = (EXAMPLES / "bots" / f"{it}_bot.py" for it in ("first", "line", "random"))
STALLING = """import pathlib, time
def move(state):
    pathlib.Path("thinking").touch()
    time.sleep(300)
"""
REMOVING_LATE = """import runpy
from tictac.arena.contest import Contest

async def play(self, player, play=Contest._play):
    while player.process.loaded.fault and not player.client.states and len(self._results.all()) < 2:
        await self._client.ping()
    await play(self, player)

Contest._play = play
runpy.run_module("tictac", run_name="__main__")
"""


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as exits:

        def launch(*words, home=tmp_path):
            process = subprocess.Popen(
                [*TICTAC, *map(str, words)],
                cwd=tmp_path,
                env=environment(home),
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


def test_a_bot_that_failed_to_load_gets_no_seat_however_late_it_is_removed(tmp_path):
    (tmp_path / "broken.py").write_text("import no_such_module\n")
    words = ["arena", "tictactoe", FIRST, LINE, "broken.py", "--json=r.json"]
    command = [sys.executable, "-c", REMOVING_LATE, *words]
    subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), check=True, timeout=100)
    played = [sorted(match["players"]) for match in results(tmp_path)[1] if match["replay"]]
    assert played == [["first_bot", "line_bot"]] * 2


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
    assert len(children) == 3  # Two bots and the watchdog.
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
    stranger = functools.partial(start, "bot", FIRST, host, home=tmp_path / "stranger")
    assert "Choose another name" in finish(stranger("--name=Ana"), 1)
    ben = start("bot", "slow.py", host, "--name=ben")
    eventually((tmp_path / "thinking").exists, 60)
    ben.send_signal(signal.SIGINT)
    finish(ben, 130)
    assert "Choose another name" in finish(stranger("--name=ben"), 1)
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
        (["tictactoe", FIRST, "--engine=stockfish"], "--engine is for chess and go"),
        (["--resume=."], "holds no contest"),
    ],
)
def test_a_mistake_costs_one_sentence_and_leaves_nothing(start, tmp_path, words, complaint):
    (line,) = finish(start("arena", *words), 1).splitlines()
    assert complaint in line
    assert not list(tmp_path.glob("arena-*"))


GATED = """import pathlib, time
def move(state):
    with open("moves", "a") as file:
        print(state.match, file=file)
    while state.tournament.number == 3 and not pathlib.Path("go").exists():
        pathlib.Path("thinking").touch()
        time.sleep(0.02)
    return state.actions[0]
"""


@pytest.mark.parametrize("how, own_node", [(signal.SIGKILL, True), (signal.SIGINT, False)])
def test_a_stopped_contest_is_resumed_with_no_match_lost(start, tmp_path, embed, how, own_node):
    (tmp_path / "bot.py").write_text(GATED)
    flags = [] if own_node else [f"--server=:{embed().port}"]
    flags += ["--clock=200", "--rounds=2", "--out=o", "--json=r.json"]
    arena = start("arena", "tictactoe", "bot.py", "bot.py", *flags)
    assert "4 matches" in arena.stdout.readline()
    with urllib.request.urlopen(arena.stdout.readline().split()[-1], timeout=60) as page:
        assert page.headers.get_content_type() == "text/html"
    eventually((tmp_path / "thinking").exists, 60)
    arena.send_signal(how)
    assert own_node or "tictac arena --resume o" in finish(arena, 130)
    arena.wait(60)
    assert (tmp_path / "o/contest.json").stat().st_mode & 0o777 == 0o600
    (tmp_path / "go").touch()
    finish(start("arena", "--resume=o"))
    matches = results(tmp_path)[1]
    assert [(it["reason"], it["forfeits"]) for it in matches] == [("win", {})] * 4
    played = set((tmp_path / "moves").read_text().split())
    assert played == {it["replay"].partition("?")[0] for it in matches}
    assert len((tmp_path / "o/matches.txt").read_text().splitlines()) == 4


def test_bots_that_only_crash_earn_nothing_in_a_swiss(start, tmp_path):
    (tmp_path / "crash.py").write_text("def move(state):\n    return 1 / 0\n")
    bots = [EXAMPLES / "search_bot.py", "crash.py", "crash.py"]
    finish(start("arena", "tictactoe", *bots, "--format=swiss", "--rounds=3", "--json=r.json"))
    points = {name: row["points"] for name, row in results(tmp_path)[0].items()}
    assert points == {"search_bot": 3, "crash": 0, "crash-2": 0}


def test_engines_play_a_knockout(start, tmp_path):
    def engine(name, moves):
        words = [
            sys.executable,
            EXAMPLES.parent / "tests/engines/fake_engine.py",
            "gtp",
            tmp_path / name,
        ]
        return f"--engine={name}={shlex.join(map(str, words))} - {moves}"

    engines = engine("calm", "a1 b2"), engine("shaky", "crash")
    finish(start("arena", "go", *engines, "--option=size=9", "--format=knockout", "--json=r.json"))
    (match,) = results(tmp_path)[1]
    assert (match["winners"], list(match["forfeits"])) == (["calm"], ["shaky"])


async def test_a_bot_leaves_a_dead_arenas_contest_and_a_late_one_is_told(start, embed):
    async def line(process):
        return await asyncio.to_thread(process.stdout.readline)

    address = f"127.0.0.1:{(node := embed()).port}"
    async with await Client.connect("arena", address) as arena:
        await arena.tournaments.new("tictactoe", "roundrobin", patience=60)
        ana = start("bot", FIRST, address, "--name=ana", "--matches=1")
        assert "Entered" in await line(ana) + await line(ana)
        new = await arena.tournaments.new("tictactoe", "roundrobin", rounds=2, late=False)
        assert "Entered" in await line(ana)
        (ben := node.player("ben")).ok("TRN", "join", new.id)
        await arena.tournaments.start(new.id)
        late = start("bot", FIRST, address, "--name=cleo")
        assert "has begun" in await line(late) + await line(late)
        ben.ok("PLA", ben.update("paired").match, "resign")
        assert "more matches than --matches allows" in finish(ana, 1)


async def test_a_members_only_server_holds_a_contest_of_accounts(start, tmp_path, embed):
    address = f"127.0.0.1:{embed(guests=False).port}"
    for name in ("teacher", "ana", "ben"):
        async with await Client.connect(name, address) as client:
            await client.account.register_bot()
            (tmp_path / name).write_text(client.token)
    flags = ["--remote", "--expect=2", "--name=teacher", "--token-file=teacher"]
    arena = start("arena", "tictactoe", f"--server={address}", *flags)
    entry = arena.stdout.readline().split()[-2:]
    bots = [
        start("bot", file, address, *entry, f"--name={name}", f"--token-file={name}")
        for name, file in (("ana", LINE), ("ben", FIRST))
    ]
    assert "Place 1 of 2" in finish(bots[0])
    assert "2 matches" in finish(arena)


def test_other_commands_do_not_pay_for_the_arena():
    code = "import sys, tictac.cli; print({'openskill', 'tictac.client'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_example_bots_are_under_15_lines():
    assert max(len(file.read_text().splitlines()) for file in (FIRST, LINE, RANDOM)) < 15


def test_the_last_bot_in_a_game_that_would_go_on_wins_at_once(start, tmp_path):
    (tmp_path / "crash.py").write_text("def move(state):\n    return 1 / 0\n")
    finish(start("arena", "goldchase", "crash.py", FIRST, "--json=r.json"))
    assert [match["winners"] for match in results(tmp_path)[1]] == [["first_bot"]] * 2


def test_rules_that_never_return_do_not_hang_the_contest(start, tmp_path):
    (tmp_path / "spin.py").write_text("def move(state):\n    return 'spin'\n")
    flags = ["--clock=1", "--out=o", "--json=r.json"]
    finish(start("arena", TROUBLE[1], "spin.py", "spin.py", *flags))
    assert len(results(tmp_path)[1]) == 2
    assert "The rules of trouble ran too long" in (tmp_path / "o/node.log").read_text()


def test_bots_that_know_nothing_of_blanks_play_the_same_for_a_seed(start, tmp_path):
    flags = [EXAMPLES / "fogbound.py", FIRST, RANDOM, "--seed", 1, "--clock", 60]
    outcomes = []
    for name in ("one", "two"):
        finish(start("arena", *flags, "--json", f"{name}.json", "--out", name))
        standings, matches = results(tmp_path, f"{name}.json")
        outcomes.append([(match["winners"], match["reason"]) for match in matches])
        assert [row["forfeits"] for row in standings.values()] == [0, 0]
    assert outcomes[0] == outcomes[1]
