"""The package, installed away from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import nodes
from tests.support.callers import get

ROOT = Path(__file__).parents[2]
PACKAGES = ("tictac", "goldchase", "scotland")


def call(*command, **more):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, **more)


def files(root):
    found = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {p.relative_to(root) for p in found if p.is_file() and "__pycache__" not in p.parts}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_wheel_built_from_a_git_url_holds_every_file_and_runs(tmp_path, cluster, monkeypatch):
    source, home = tmp_path / "source", tmp_path / "venv"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package)
    for name in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost")
    for step in (["init", "-q"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        call(*git, *step)
    pip, offline = (sys.executable, "-m", "pip", "-q"), ("--no-deps", "--no-index")
    call(*pip, "wheel", *offline, "--no-build-isolation", "-w", tmp_path, f"git+{source.as_uri()}")
    call(sys.executable, "-m", "venv", "--without-pip", home)
    call(*pip, "--python", home, "install", *offline, "--no-compile", *tmp_path.glob("*.whl"))
    # This lends it the dependencies, but not the path to the checkout that is set up beside them.
    (site,) = home.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.setattr(nodes, "TICTAC", [home / "bin" / "tictac"])
    monkeypatch.chdir(home)

    assert files(site) == files(ROOT)
    node = cluster.add("a", store="sqlite").start()
    for game in ("tictactoe", "goldchase", "scotland"):
        assert node.player(game).ok("NEW", game)["game"] == game
    assert get(node.connect(), "/")[0] == 200
    assert json.loads(cluster.run("status", node.address, "--json").stdout)["node"] == "a"
    call(home / "bin" / "goldchase", "--help")
