"""tictac.service: the systemd unit."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.deploy.stack import DEPLOY
from tests.support.nodes import free_port

UNIT = (DEPLOY / "tictac.service").read_text().replace("/opt/tictac", sys.prefix)


def setting(key):
    (line,) = (line for line in UNIT.splitlines() if line.startswith(f"{key}="))
    return line.partition("=")[2]


def test_systemd_finds_no_fault_in_it(tmp_path):
    if not shutil.which("systemd-analyze"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("systemd is not installed")
    unit = tmp_path / "tictac.service"
    unit.write_text(UNIT)
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    # An unknown key or a bad value is only a warning.
    assert (done.returncode, "tictac.service" in done.stderr) == (0, False), done.stderr


def test_its_node_keeps_to_the_state_directory_and_stops_cleanly(tmp_path):
    pairs = (pair.replace("%S", str(tmp_path)) for pair in setting("Environment").split())
    environment = dict(pair.split("=", 1) for pair in pairs) | {
        "HOME": str(tmp_path / "no-home"),
        "TICTAC_PORT": str(free_port()),
        "TICTAC_NAME": f"a@127.0.0.1:{free_port()}",
    }
    command = setting("ExecStart").split()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as node:
        try:
            assert "is up" in node.stdout.readline()
        finally:
            node.terminate()
    assert node.returncode == 0
    assert list(tmp_path.iterdir()) == [state := tmp_path / setting("StateDirectory")]
    assert {"cookie", "a.sqlite"} <= {file.name for file in state.iterdir()}
