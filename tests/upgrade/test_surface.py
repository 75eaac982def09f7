"""All that the first release offered to programs and operators still stands."""

import json
import sys
import tomllib
from importlib.metadata import distributions

import pytest

from tests.support.nodes import environment
from tests.upgrade.release import HERE, ROOT, output

CLIENT = """
import asyncio, sys
from tictac.client import Client, play_out

async def main():
    async with await Client.connect("ana", sys.argv[1]) as ana:
        match = (await ana.new("tictactoe")).match
        async with await Client.connect("bob", sys.argv[1]) as bob:
            assert [entry.match for entry in (await bob.matches()).matches] == [match]
            assert [player.name for player in (await bob.players()).players] == ["ana", "bob"]
            assert "tictactoe" in [game.name for game in await bob.games()]
            assert [node.name for node in await bob.nodes()] == ["a"]
            await bob.accept(match)
            plays = [play_out(it, match, lambda state: state.actions[0]) for it in (ana, bob)]
            for end in await asyncio.gather(*plays):
                print(end.players[end.winners[0]], end.status["board"])

asyncio.run(main())
"""


CHANGED_ON_PURPOSE = {"tictac.client.Client.connect defaults to silence=6.0"}
"""The default now follows the cluster. It is still 6 with one node, or one of the first release."""


def surface(python, entry_points, folder):
    variables = environment(folder, PYTHONPATH=str(ROOT), PYTHONIOENCODING="utf-8")
    return json.loads(output(*python, HERE / "surface.py", json.dumps(entry_points), env=variables))


@pytest.fixture(scope="module")
def released(release, tmp_path_factory):
    (installed,) = distributions(path=[str(release.site)])
    entry_points = {}
    for entry in installed.entry_points:
        entry_points.setdefault(entry.group, {})[entry.name] = entry.value
    return surface(release.python, entry_points, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    """The entry points come from pyproject.toml, since an editable install's may be stale."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    entry_points = {"console_scripts": project["scripts"], **project["entry-points"]}
    return surface([sys.executable, "-P"], entry_points, tmp_path_factory.mktemp("today"))


def test_nothing_released_is_removed_or_renamed(released, today):
    gone = sorted(set(released["offers"]) - set(today["offers"]) - CHANGED_ON_PURPOSE)
    assert not gone, "No longer true:\n" + "\n".join(gone)


def test_nothing_more_is_required_of_users(released, today):
    added = [
        f"{owner} requires {name}"
        for owner, known in released["demands"].items()
        for name in today["demands"].get(owner, ())
        if name not in known
    ]
    assert added == []


def test_every_kind_of_name_is_compared(released):
    """Otherwise a library that changed its help or its classes could leave nothing to compare."""
    assert set(released["offers"]) >= {
        "tictac.Pacing.ROUNDS exists",
        "tictac.Game.min_seats exists",
        "tictac.Pos takes y at position 1",
        "tictac.client.Client.connect takes token by keyword",
        "tictac.client.Client.play is async",
        "tictac.client.Disconnected is a ConnectionError",
        "tictac.client.Refused.code exists",
        "tictac.gateway.Door.port exists",
        "tictac.testing.FakeTable.expect exists",
        "tictac.widgets.TableView.chat exists",
        "tictac.gateways has the entry point scotland",
        "`tictac` takes --version",
        "`tictac join` takes --name",
        "`tictac status` takes argument 1",
        "`tictac node` reads --cookie-file from TICTAC_COOKIE_FILE",
        "`goldchase` takes --map",
        "`goldchase` takes argument 1",
        "goldchase names TICTAC_PORT",
    }
    assert released["demands"]["`tictac drain`"] == ["argument 1"]
    assert released["demands"]["a subclass of tictac.gateway.Gateway"] == ["serve"]


def test_the_released_client_plays_on_a_new_node(release, cluster):
    node = cluster.add("a").start()
    printed = output(*release.python, "-c", CLIENT, f"127.0.0.1:{node.port}")
    assert printed.splitlines() == ["ana XOX/OXO/X.."] * 2
