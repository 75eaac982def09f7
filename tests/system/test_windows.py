"""What can be shown about Windows on another system."""

import sys
import urllib.request
from pathlib import Path

LIKE_WINDOWS = [sys.executable, "-P", str(Path(__file__).with_name("like_windows.py"))]
BOTS = Path(__file__).parents[2] / "examples" / "bots"


def test_a_node_serves_on_a_loop_that_cannot_watch_sockets(cluster):
    node = cluster.add("a", "--proxy=127.0.0.1", store="sqlite")  # It peeks for a PROXY header.
    node.program = LIKE_WINDOWS
    ana, bob = node.start().player("ana"), node.player("bob")
    match = ana.ok("NEW").match
    bob.ok("ACC", match)
    ana.ok("PLA", match, "5")
    with urllib.request.urlopen(f"http://127.0.0.1:{node.port}/") as page:
        assert b"<html" in page.read()
    listed = cluster.run("matches", "--node", node.address, program=LIKE_WINDOWS)
    assert match in listed.stdout
    assert node.stop() == 0
    assert "Traceback" not in node.log


def test_the_arena_holds_a_contest_on_that_loop(cluster, tmp_path):
    bots = [str(BOTS / name) for name in ("first_bot.py", "line_bot.py")]
    out = tmp_path / "contest"
    ran = cluster.run("arena", "tictactoe", *bots, f"--out={out}", program=LIKE_WINDOWS)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert len((out / "matches.txt").read_text().splitlines()) == 2
