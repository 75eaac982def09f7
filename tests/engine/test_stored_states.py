"""Stored states, read and compared under today's rules."""

import json
import pickle
from dataclasses import dataclass

import msgspec
import pytest

from tictac import Game, View
from tictac.engine.replay import ReplayError
from tictac.engine.stored_states import confirm, read

pack = msgspec.msgpack.encode


@dataclass(frozen=True)
class Hands:
    held: frozenset[frozenset[str]] = frozenset()
    scores: tuple[int, ...] = ()


class Rules(Game[Hands, str]):
    name, version = "rules", 2

    def setup(self, setup):
        return Hands()

    def legal_moves(self, state, seat):
        return []

    def outcome(self, state):
        return None

    def view(self, state, seat):
        return View()

    def migrate_state(self, version, data):
        self.given = data
        return Hands(scores=[version])


HANDS = Hands(frozenset({frozenset("abc"), frozenset("de")}), (3, 5))


@pytest.mark.parametrize("held", [["abc", "de"], ["ed", "cba"], ["bca", "ed"]])
def test_the_order_of_a_set_is_no_difference(held):
    data = pack({"held": [list(it) for it in held], "scores": [3, 5]})
    assert confirm(Rules(), HANDS, data) == (HANDS, True)


def test_the_order_of_a_tuple_is_a_difference():
    swapped = Hands(HANDS.held, (5, 3))
    assert confirm(Rules(), HANDS, pack(swapped)) == (swapped, False)


def test_a_field_that_was_added_with_a_default_is_no_difference():
    assert confirm(Rules(), Hands(scores=(1,)), pack({"scores": [1]})) == (Hands(scores=(1,)), True)


@pytest.mark.parametrize("stored", [{"points": [3, 5]}, {"scores": "three"}, 7])
def test_a_state_that_would_lose_a_value_is_refused(stored):
    with pytest.raises(ReplayError, match="need a new version"):
        confirm(Rules(), HANDS, pack(stored))


def test_a_state_that_cannot_be_decoded_is_still_confirmed_by_its_replay():
    untrue = Hands(frozenset("abc"), ("x",))
    assert confirm(Rules(), untrue, pack({"held": list("cab"), "scores": ["x"]})) == (untrue, True)


def test_a_migrated_state_gets_the_types_that_it_declares():
    assert read(Rules(), 1, pack(HANDS)) == Hands(scores=(1,))


@pytest.mark.parametrize(
    ("data", "given"),
    [(pack({"a": (1,)}), {"a": [1]}), (json.dumps(5).encode(), 5), (pickle.dumps(5), None)],
)
def test_a_game_with_its_own_encoding_migrates_from_plain_data_or_else_from_its_bytes(data, given):
    class Own(Rules):
        def encode(self, state):
            return pack(state)

    read(game := Own(), 1, data)
    assert game.given == (given or data)
