"""A game for `--game`, whose rules a test can change between two starts of a node."""

import os

from tictac import Action, Game, Outcome, Refusal, View

RULES = os.environ.get("COIN_RULES", "")


class Coin(Game[int, int]):
    """One player adds one or two coins to a pile, until it has ten."""

    name = "coin"
    min_seats = max_seats = 1
    version = 2 if RULES == "renumbered" else 1

    def setup(self, setup):
        return 0

    def turn(self, state):
        return (0,)

    def parse(self, text):
        return int(text) if text in ("1", "2") else Refusal("Add 1 or 2.")

    def evaluate(self, state, seat, move):
        return Refusal("One at a time.") if RULES == "stricter" and move == 2 else state + move

    def legal_moves(self, state, seat):
        return [Action("1"), Action("2")]

    def outcome(self, state):
        return Outcome([0]) if state >= 10 else None

    def view(self, state, seat):
        return View({"pile": state})
