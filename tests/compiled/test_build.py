"""The compiled build does what the source does. `make test-compiled` runs these on it."""

import gc
import importlib
import json
import os
import platform
import subprocess
import sys
import weakref
from importlib.machinery import ExtensionFileLoader
from importlib.metadata import version
from pathlib import Path
from unittest import mock

import pytest

from tests.actors.recording import Recorder, until
from tests.support.compiled import MODULES
from tictac.actors.runtime import Runtime
from tictac.cluster.placement import Placement
from tictac.matches import timer

SOURCE = Path(__file__).resolve().parents[2]


@pytest.fixture
def compiled(pytestconfig):
    return pytestconfig.getoption("compiled")


def test_the_listed_modules_are_all_compiled_or_none_is(compiled):
    loaders = [importlib.import_module(name).__spec__.loader for name in MODULES]
    assert {isinstance(it, ExtensionFileLoader) for it in loaders} == {compiled}


def test_the_version_names_the_build_that_node_processes_run(cluster, compiled):
    build = f"{'compiled' if compiled else 'not compiled'}, Python {platform.python_version()}"
    assert cluster.run("--version").stdout == f"tictac {version('tictac-server')} ({build})\n"


def transcript(folder):
    command = [sys.executable, "-m", "tests.compiled.transcript"]
    env = {**os.environ, "PYTHONHASHSEED": "0"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_games_with_loose_types_play_and_both_builds_send_and_store_the_same_bytes(compiled):
    pure = transcript(SOURCE)
    assert not pure["compiled"]
    for game, lines in pure["games"].items():
        assert any("matchFinished" in it for it in lines), game
    if compiled:
        ours = transcript(Path.cwd())
        assert ours["compiled"]
        for game, lines in pure["games"].items():
            assert ours["games"][game] == lines, game


@pytest.mark.parametrize("in_a_cycle", [False, True])
@pytest.mark.parametrize("last", [Recorder.exit, ValueError], ids=["exit", "crash"])
async def test_an_interpreted_actor_is_freed_with_all_that_it_holds(in_a_cycle, last, caplog):
    caplog.set_level("CRITICAL")  # A record of the crash would keep the actor.
    actor = Recorder(Runtime())
    actor.held, actor.watcher = set(), lambda _: None
    actor.cycle = actor.actor_ref if in_a_cycle else None
    left = [weakref.ref(it) for it in (actor, actor.held, actor.watcher)]
    actor.launch().cast(ValueError() if last is ValueError else last)
    del actor
    await until(lambda: left[0]() is None or not left[0]().alive)
    if in_a_cycle or last is ValueError:
        gc.collect()
    assert [it() for it in left] == [None] * 3


@pytest.mark.parametrize(
    "patch",
    [
        lambda it: it.setattr(timer, "KEEP_RESULT", 1),
        lambda it: it.setattr("tictac.matches.timer.MatchTimer.restart", None),
        lambda it: it.setattr(Placement("a"), "update", None),
        lambda it: it.delattr(Placement, "update"),
        lambda _: mock.patch.object(timer, "KEEP_RESULT", 1).start(),
    ],
)
def test_a_test_that_patches_compiled_code_fails(monkeypatch, patch):
    with pytest.raises(pytest.fail.Exception, match="may not patch"):
        patch(monkeypatch)
