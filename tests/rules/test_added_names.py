"""Games that had their own `roles`, `teams` or `pictures` before Game did."""

import pytest

from tests.support.examples import LANTERNS
from tictac import Team
from tictac.plugins import games_in, picture_folders
from tictac.rules.added_names import roles_of, teams_of
from tictac.testing import check

SOURCE = """
from tictac.games import tictactoe

class Earlier(tictactoe.TicTacToe):
    name = "earlier"
    {own}
"""


@pytest.mark.parametrize(
    "own",
    [
        'roles = ("hunter", "hunted"); teams = 2; pictures = {"X": "❌"}',
        'roles = {"X": "Starts."}; teams = ((0,), (1,)); pictures = ["x", "o"]',
        'roles = {"wolf": 1}; teams = {"X": [0]}; pictures = None',
        "roles = teams = pictures = lambda self, state: [[0, 1]]",
        "roles = teams = pictures = lambda self: 1 / 0",
        "teams = lambda self, players: [players.seats]",
    ],
)
def test_a_game_with_its_own_use_for_the_names_plays_as_before(own, tmp_path, embed):
    (tmp_path / "earlier.py").write_text(SOURCE.format(own=own), encoding="utf-8")
    (game,) = games_in(tmp_path / "earlier.py")
    assert picture_folders([game]) == {}
    check(game, matches=2)

    node = embed(game)
    ana, bob = node.player("ana"), node.player("bob")
    assert "match.roles" not in (made := ana.ok("NEW", "earlier")).fields
    bob.ok("MOD", "json")
    assert {"roles", "teams"}.isdisjoint(bob.ok("ACC", made.match).fields)
    ana.ok("MOD", "board")
    assert ana.ok("PLA", made.match, "resign")["winner"] == "bob"


def test_a_fault_in_teams_that_are_meant_as_teams_is_not_hidden():
    class Faulty(type(LANTERNS)):
        def teams(self, state):
            return [Team("Red", state.seats)]

    assert roles_of(Faulty()) == LANTERNS.roles
    with pytest.raises(AttributeError):
        teams_of(Faulty(), None)
