"""The arena and its bots, with a server of the other release."""

import json
import subprocess

from tests.support.examples import EXAMPLES
from tests.upgrade.release import output

FIRST = EXAMPLES / "bots" / "first_bot.py"


def test_the_released_arena_and_bot_hold_a_contest_on_todays_server(cluster, release, tmp_path):
    address = f"127.0.0.1:{cluster.add('a').start().port}"
    (file := tmp_path / "old.py").write_text(release.source("examples/bots/first_bot.py"))
    options = {"cwd": tmp_path, "env": cluster.environment}
    entering = [*release.tictac, "bot", file, address, "--name=ana"]
    with subprocess.Popen(entering, stdout=subprocess.PIPE, text=True, **options) as bot:
        try:
            flags = ["--remote", "--expect=1", f"--server={address}", "--json=r.json"]
            output(*release.tictac, "arena", "tictactoe", file, *flags, **options)
            assert "Place 1 of 2" in bot.communicate(timeout=60)[0]
        finally:
            bot.kill()
    matches = json.loads((tmp_path / "r.json").read_text())["matches"]
    assert [(it["reason"], it["forfeits"]) for it in matches] == [("win", {})] * 2


def test_todays_bot_says_that_a_released_server_has_no_tournaments(cluster):
    ran = cluster.run("bot", FIRST, f"127.0.0.1:{cluster.add_old('a').start().port}")
    assert (ran.returncode, "older release, which has no tournaments" in ran.stderr) == (1, True)
