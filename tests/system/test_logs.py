"""Logs are plain or JSON, stay text, and keep secrets."""

import asyncio
import json
import logging

import pytest

from tests.support.callers import get
from tests.support.nodes import free_port
from tictac.system.logs import Formatter

BROKEN_GAME = """
from tictac.games.tictactoe import TicTacToe

class Broken(TicTacToe):
    name = "broken"

    def evaluate(self, *_, **__):
        return {}["-".join(["hidden", "card"])]
"""


@pytest.mark.parametrize("form", ["plain", "json"])
def test_a_troubled_nodes_log_holds_no_secret(cluster, form):
    (game := cluster.folder / "broken.py").write_text(BROKEN_GAME)
    node = cluster.add("a", "--log-format", form, "--game", game).start()
    ana, bob = node.player("ana"), node.player("bob")
    match = ana.ok("NEW", "broken", "private=yes")
    bob.ok("ACC", match.match, f"code={match['code']}")

    assert ana.ask("PLA", ".", 5).code == "internal"
    assert get(node.connect(), f"/{ana.token}\x1b[2J HTTP/9")[0] == 400
    assert node.stop() == 0

    assert "KeyError" in node.log and "in evaluate" in node.log
    for secret in (cluster.cookie, ana.token, match["code"], "hidden-card", "\x1b"):
        assert secret not in node.log
    if form == "json":
        entries = [json.loads(line) for line in node.log.splitlines()]
        assert [(entry["node"], entry["level"]) for entry in entries] == [
            ("a", "info"),
            ("a", "error"),
        ]


def test_a_databases_password_is_not_shown(cluster):
    place = ["--name", f"a@127.0.0.1:{free_port()}", "--port", free_port()]
    ended = cluster.run(
        "node", *place, "--store", f"postgresql://u:sesame@127.0.0.1:{free_port()}/d"
    )
    assert ended.returncode == 1
    assert "127.0.0.1" in ended.stderr
    assert "sesame" not in ended.stdout + ended.stderr


def test_a_record_cannot_forge_a_line_or_move_the_cursor():
    record = logging.makeLogRecord({"msg": "%s", "args": ("a\nb\x1b[2J\u202e",)})
    assert Formatter("a", False, False).format(record).endswith(r"a\u000ab\u001b[2J\u202e")


async def test_the_loops_own_reports_quote_no_argument(caplog):
    token = "".join(["ses", "ame"])
    asyncio.get_running_loop().call_soon(int, token)
    await asyncio.sleep(0)

    (record,) = caplog.records
    assert "sesame" not in Formatter("a", False, verbose=False).format(record)
    assert "sesame" in Formatter("a", False, verbose=True).format(record)
