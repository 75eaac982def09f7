"""The installed release is the old code, or the other tests would compare today with itself."""

import json
from pathlib import Path

import psutil
import pytest

from tests.upgrade import release as installing
from tests.upgrade.release import ROOT, output, require_release


def test_an_old_node_and_its_bots_import_only_the_release(release, cluster, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert cluster.environment["PYTHONPATH"] == str(ROOT)
    node = cluster.add_old("a").start()
    ana = node.player("ana")
    match = ana.ok("NEW").match
    ana.ok("BOT", match, "level=strong")
    ana.ok("PLA", match, 1)
    ana.update("stateChanged", seq="3")

    (bot,) = psutil.Process(node.process.pid).children()
    for pid in (node.process.pid, bot.pid):
        assert release.site / "tictac/games/tictactoe.py" in release.imports(pid)
    assert not release.foreign_imports()
    for file in ("tictac/messages.py", "tictac/psocket.py"):
        assert (release.site / file).read_text() == release.source(file)


def test_the_release_sees_neither_the_checkout_nor_its_entry_points(release, cluster):
    script = """if True:
        import importlib.metadata, json, sys
        ours = importlib.metadata.distributions(name="tictac-server")
        print(json.dumps([sys.path, [str(found.locate_file("")) for found in ours]]))
    """
    printed = output(*release.python, "-c", script, cwd=ROOT, env=cluster.environment)
    searched, installations = json.loads(printed)
    assert [folder for folder in searched if Path(folder, "tictac").exists()] == [str(release.site)]
    assert installations == [str(release.site)]


@pytest.mark.parametrize("missing", ["git", "commit"])
@pytest.mark.parametrize("ci, outcome", [("", pytest.skip), ("true", pytest.fail)])
def test_a_missing_release_skips_but_fails_in_ci(monkeypatch, tmp_path, missing, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(installing, "COMMIT", "0" * 40)
    if missing == "git":
        monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="release") as raised:
        require_release()
    assert raised.type is outcome.Exception
