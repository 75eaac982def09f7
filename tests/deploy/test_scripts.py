"""`backup` and `restore` on SQLite, with folders in the place of the containers' volumes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.deploy.stack import DEPLOY, NODES
from tests.support.club import PASSWORD, member
from tests.support.players import eventually

# It runs the script that it is given on the node's folder, and stops and starts nothing.
COMPOSE = """
[ "$3" = run ] || exit 0
shift 6
[ "$2" = python3 ] || exec echo sqlite
exec {python} -IS -c "$4" "$5" "{volumes}/$1/${{6#/data/}}"
"""


def test_the_records_and_the_notes_go_back_with_the_stores(club, tmp_path):
    def script(name, folder):
        variables = {**os.environ, "COMPOSE": f"sh {tmp_path}/compose"}
        command = [DEPLOY / name, folder]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)

    def start():
        for node in NODES:
            club.folder = tmp_path / node
            club.start(node)
        return club.nodes["b"]

    (tmp_path / "compose").write_text(COMPOSE.format(python=sys.executable, volumes=tmp_path))
    b = start()
    of_guests = script("backup", tmp_path / "first").stdout.strip()
    member(b, "ana")
    eventually(lambda: all('"club":""' not in it.read_text() for it in tmp_path.glob("?/?.keeper")))
    backup = Path(script("backup", tmp_path / "second").stdout.strip())
    files = [f"{node}.{ending}" for node in NODES for ending in ("keeper", "sqlite")]
    modes = {it.name: it.stat().st_mode & 0o777 for it in backup.iterdir()}
    assert modes == dict.fromkeys([*files, "a.records.sqlite"], 0o600)
    member(b, "bob")
    for node in NODES:
        club.stop(node)

    spoiled = shutil.copytree(backup, tmp_path / "spoiled") / "a.records.sqlite"
    for spoil in lambda: spoiled.write_bytes(spoiled.read_bytes()[:9000]), spoiled.unlink:
        spoil()
        assert "can't be restored" in script("restore", spoiled.parent).stderr
    assert list(tmp_path.glob("?/before_*")) == []

    assert script("restore", backup).returncode == 0
    b = start()
    codes = [b.connect().ask("CON", it, f"password={PASSWORD}").code for it in ("ana", "bob")]
    assert codes == ["OK", "bad_login"]
    for node in NODES:
        club.stop(node)

    for before in list(tmp_path.glob("?/before_*")):
        shutil.rmtree(before)
    assert script("restore", of_guests).returncode == 0
    assert sorted(it.name for it in tmp_path.glob("?/?.*")) == [f"{it}.sqlite" for it in NODES]
