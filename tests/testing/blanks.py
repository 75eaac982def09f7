"""A game whose only move has a blank, most of whose fillings it refuses."""

from tictac import Action, Game, Number, Outcome, Refusal, View


class Sevens(Game[int, str]):
    """Add a multiple of 7, up to 21, in turn. Whoever reaches 42 wins."""

    name = "sevens"
    open_information = True
    clock = 0
    blank = Number(1, 21)

    def setup(self, setup):
        return 0  # Twice the total, plus the seat that is to move.

    def turn(self, state):
        return [state % 2]

    def legal_moves(self, state, seat):
        return [Action("add {n}", blanks={"n": self.blank})]

    def play(self, state, seat, move):
        word = move.split()[1]
        if word not in ("7", "14", "21"):
            return Refusal("Add a multiple of 7.")
        return 2 * (state // 2 + int(word)) + 1 - seat

    def outcome(self, state):
        return Outcome([1 - state % 2]) if state // 2 >= 42 else None

    def view(self, state, seat):
        return View({"total": state // 2})
