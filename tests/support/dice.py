"""An open game with dice, and variants that hold their Chance in other ways."""

import pickle
from dataclasses import dataclass, replace

from tictac import Action, Chance, Game, Outcome, View


@dataclass(frozen=True)
class Rolls:
    chance: Chance
    rolled: tuple[int, ...] = ()


class Dice(Game[Rolls, str]):
    name = "dice"
    open_information = True

    def setup(self, setup):
        return Rolls(setup.chance)

    def turn(self, state):
        return [len(state.rolled) % 2]

    def legal_moves(self, state, seat):
        return [Action("roll")]

    def play(self, state, seat, move):
        rolled = (*state.rolled, state.chance.below(10**12))
        return replace(state, chance=state.chance.next(), rolled=rolled)

    def outcome(self, state):
        return Outcome() if len(state.rolled) == 4 else None

    def view(self, state, seat):
        return View({"rolled": list(state.rolled)})


class HexDice(Dice):
    """Its own `encode` writes the seed in a way that no search of the bytes would find."""

    def encode(self, state):
        return " ".join([state.chance.seed.hex()[::-1], *map(str, state.rolled)]).encode()

    def decode(self, data):
        seed, *rolled = data.decode().split(" ")
        return Rolls(Chance(bytes.fromhex(seed[::-1])), tuple(map(int, rolled)))


class Cup:
    def __init__(self, chance):
        self.chances = {chance}

    def __eq__(self, other):
        return self.chances == other.chances


class CupDice(Dice):
    """Its Chance is in a set in a plain class, where it can't be replaced."""

    def setup(self, setup):
        return Rolls(Cup(setup.chance))

    def encode(self, state):
        return pickle.dumps(state)

    def decode(self, data):
        return pickle.loads(data)
