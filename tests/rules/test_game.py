import copy

import pytest

from tests.matches.games import Heap, Nim
from tests.testing.faulty import Race
from tictac import Action, Card, Chance, Game, Piece, Pos, Refusal, Tile, View, Zone
from tictac.games.tictactoe import TicTacToe
from tictac.protocol.forms import Clock


class Unannotated(Game):
    setup, evaluate, legal_moves = Nim.setup, Nim.evaluate, Nim.legal_moves
    outcome, view = Nim.outcome, Nim.view


class Variant(Nim):
    name = "variant"


@pytest.mark.parametrize("game", [Nim(), Variant(), Unannotated()])
def test_a_dataclass_state_is_stored_with_no_code_from_the_author(game):
    state = Heap(4, Chance(b"\xff\x00"), (2, 0), winner=None)
    assert game.decode(game.encode(state)) == state


@pytest.mark.parametrize("part", ["status", "fixed"])
def test_a_view_may_not_use_a_field_of_the_core(part):
    with pytest.raises(ValueError, match="seq"):
        View(**{part: {"seq": 1}})


class Listing(Race):
    def legal_moves(self, state, seat):
        return [Action(move) for move in state]

    def play(self, state, seat, move):
        return move


@pytest.mark.parametrize(
    ("typed", "played"),
    [("Ke2", "Ke2"), ("kE2", "Ke2"), ("bc4", "bc4"), ("Bc4", "Bc4"), ("BC4", None), ("x", None)],
)
def test_play_gets_only_a_listed_move_as_it_is_listed(typed, played):
    refusal = Refusal("You can play: Ke2, bc4, Bc4.")
    assert Listing().evaluate(["Ke2", "bc4", "Bc4"], 0, typed) == (played or refusal)


def test_a_refusal_offers_only_so_many_moves():
    assert Listing().evaluate(list(map(str, range(25))), 0, "x").reason.endswith("19 and 5 more.")


def test_help_is_the_docstring_unless_it_is_given():
    assert Race.help == Listing.help == "Add 1 or 2 in turn. Whoever reaches 10 wins."
    assert TicTacToe.help.startswith("Get three in a row.")


@pytest.mark.parametrize(
    "value",
    [Action("5"), Clock(3, 2), Piece("x", Pos(0, 0), "X"), Tile("#"), Zone("hand", (Card(),))],
)
def test_what_the_first_release_could_keep_in_a_set_still_can_be(value):
    assert copy.copy(value) in {value}
