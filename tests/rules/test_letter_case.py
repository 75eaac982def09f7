import pytest

from tests.rules.test_game import Listing
from tictac import Action, Game, Outcome, Pacing, Refusal, View


@pytest.mark.parametrize(
    ("listed", "typed", "result"),
    [
        ("bxc4 Nf3", "Bxc4", "letter case matters"),
        ("bxc4 Bb2", "BXC4", "letter case matters"),
        ("Bxc4 b3", "bxc4", "letter case matters"),
        ("Bxc4 bxc4", "BXC4", "could be Bxc4 or bxc4"),
        ("e4 Nf3", "nf3", "Nf3"),
        ("e4 Nf3", "E4", "e4"),
        ("e2e4 g1f3", "E2e4", "e2e4"),
        ("draw D8 KH", "Draw", "draw"),
        ("draw D8 KH", "d8", "D8"),
    ],
)
def test_case_is_forgiven_unless_it_has_a_meaning(listed, typed, result):
    move = Listing().respell(listed.split(), 0, typed)
    assert result in move.reason if " " in result else move == result
    assert isinstance(move, Refusal) == (" " in result)


class Throw(Game[list[str], str]):
    name, pacing = "throw", Pacing.ROUNDS

    def setup(self, setup):
        return []

    def legal_moves(self, state, seat):
        return [Action("rock"), Action("paper")]

    def close_round(self, state, moves):
        return list(moves.values())

    def outcome(self, state):
        return Outcome() if state else None

    def view(self, state, seat):
        return View({"thrown": state})


def test_a_sealed_move_reaches_the_game_as_it_is_listed(embed):
    node = embed(Throw())
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW", "throw").match)
    ana.ok("PLA", ".", "ROCK")
    assert bob.ok("PLA", ".", "Paper")["thrown"] == "rock,paper"
