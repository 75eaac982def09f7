from dataclasses import replace

import pytest

from tests.support.examples import CRAZY_EIGHTS as GAME
from tictac import Chance, Refusal
from tictac.testing import FakeTable, check


def holding(*cards, **more):
    """Seat 0 holds these, and the seven of hearts is on top."""
    hands = {0: cards, 1: ("3C",), 2: ("4C",)}
    return replace(FakeTable(GAME).state, **{"hands": hands, "pile": ("7H",), "suit": "H", **more})


def test_it_passes_the_check():
    check(GAME, matches=8, slow=10)


def test_the_deal_follows_the_seed():
    def hands(seed):
        return FakeTable(GAME, seed=seed).state.hands

    assert hands(1) == hands(1) != hands(2)


@pytest.mark.parametrize("name", ["ana", "cy", "observer"])
def test_a_view_holds_no_card_but_ones_own_and_the_top_one(name):
    table = FakeTable(GAME)
    state = table.state
    own = state.hands.get({"ana": 0, "cy": 2}.get(name), ())
    deck = {*state.stock, *state.pile, *sum(state.hands.values(), ())}
    assert len(deck) == 52
    assert {card for card in deck if repr(card) in repr(table.view(name))} == {*own, *state.pile}


def test_only_a_fitting_card_may_be_played_and_drawing_is_for_those_without():
    def moves(*cards):
        return [action.move for action in GAME.legal_moves(holding(*cards), 0)]

    assert moves("7S", "KH", "KS", "8C") == ["7S", "KH", "8C S", "8C H", "8C C", "8C D"]
    assert moves("KS") == ["draw"]
    assert isinstance(GAME.evaluate(holding("KS"), 0, "7S"), Refusal)


@pytest.mark.parametrize(
    ("move", "order", "suit", "next_holds"),
    [
        ("kh", (1, 2, 0), "H", 1),
        ("QH", (2, 0, 1), "H", 1),
        ("2H", (2, 0, 1), "H", 3),
        ("AH", (2, 1, 0), "H", 1),
        ("8C D", (1, 2, 0), "D", 1),
    ],
)
def test_what_each_card_does(move, order, suit, next_holds):
    state = GAME.evaluate(holding("KH", "QH", "2H", "AH", "8C"), 0, move)
    assert (state.order, state.suit, len(state.hands[1])) == (order, suit, next_holds)


def test_an_empty_stock_is_made_again_from_the_pile():
    state = GAME.evaluate(holding("KS", stock=(), pile=("9H", "7H")), 0, "draw")
    assert (state.hands[0], state.pile, state.order[0]) == (("KS", "9H"), ("7H",), 0)


def test_the_others_play_on_when_one_leaves_and_the_end_shows_every_hand():
    table = FakeTable(GAME).expect("ana> resign")
    assert table.turn == ["bob"]
    assert table.expect("bob> resign").winners == ["cy"]
    assert all(card.label for zone in table.view().zones[2:] for card in zone.cards)


@pytest.mark.parametrize(
    ("cards", "move"), [(("8C", "KH", "7D", "2D"), "7D"), (("8C", "2D", "3D", "4S"), "8C D")]
)
def test_the_strong_bot_saves_its_eights_for_its_longest_suit(cards, move):
    state = holding(*cards)
    actions = list(GAME.legal_moves(state, 0))
    assert GAME.suggest(GAME.view(state, 0), 0, actions, Chance()).move == move
