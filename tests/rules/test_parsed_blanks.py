"""Moves with blanks, in games that have a `parse` or an `evaluate` of their own."""

import pytest

from tictac import Action, Game, Number, Refusal, View
from tictac.testing import FakeTable


class Auction(Game[tuple[str, ...], object]):
    name = "auction"

    def setup(self, setup):
        return ()

    def legal_moves(self, state, seat):
        return [Action("bid {price}", blanks={"price": Number(1, 9)}), Action("fold")]

    def play(self, state, seat, move):
        return (*state, repr(move))

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View()


class WithoutTheVerb(Auction):
    def parse(self, text):
        return text.removeprefix("bid ")


class InWords(Auction):
    def parse(self, text):
        return tuple(text.split())


class WithOneMoreRule(InWords):
    def evaluate(self, state, seat, move):
        return Refusal("Unlucky.") if move == ("bid", "7") else super().evaluate(state, seat, move)


class SpeltAsTyped(InWords):
    def respell(self, state, seat, text):
        return text


@pytest.mark.parametrize("game", [WithoutTheVerb(), InWords(), WithOneMoreRule(), SpeltAsTyped()])
def test_play_gets_a_parsed_filling_and_no_move_that_was_not_offered(game):
    table = FakeTable(game)
    for move in ("steal 5", "bid 10", "5"):
        assert isinstance(table.attempt("ana", move), Refusal)
    table.play("ana", "BID +5")
    assert table.state == (repr(game.parse("bid 5")),)
