import pytest

from tests.matches.games import Heap, Nim
from tictac import Chance, Game, View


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
