"""The source of small games, which the tests save and edit as an author would."""

PEBBLES = '''
from dataclasses import dataclass, replace

from tictac import Action, Game, Notice, Option, Outcome, Pacing, View


@dataclass(frozen=True)
class State:
    left: int
    turn: int = 0
    players: int = 2


class Pebbles(Game[State, str]):
    """Take pebbles. Whoever takes the last one wins."""

    name = "pebbles"
    title = "Pebbles"
    max_seats = 3
    options = {"heap": Option("Pebbles in the heap", 10, 1, 50)}

    def setup(self, setup):
        return State(setup.options["heap"])

    def start(self, state, players):
        return replace(state, players=players)

    def turn(self, state):
        return [state.turn]

    def legal_moves(self, state, seat):
        return [Action(f"take {n}", keys=[str(n)]) for n in (1, 2, 3) if n <= state.left]

    def play(self, state, seat, move):
        taken = int(move[-1])
        return replace(state, left=state.left - taken, turn=(seat + 1) % state.players)

    def outcome(self, state):
        return None if state.left else Outcome([(state.turn - 1) % state.players])

    def view(self, state, seat):
        return View({"left": state.left}, caption=f"{state.left} left")

    def notices(self, before, after):
        return [Notice(0, "Only one is left.")] if after.left == 1 else []
'''
TAKING = "        taken = int(move[-1])\n"


def when_taking(count, statement):
    """The game, with a statement that runs whenever that many pebbles are taken."""
    return PEBBLES.replace(
        TAKING, f"{TAKING}        if taken == {count}:\n            {statement}\n"
    )


FREE = PEBBLES.replace("return [state.turn]", "return None").replace(
    "max_seats = 3", "max_seats = 3\n    pacing = Pacing.FREE\n    late_join = True"
)
ROUNDS = (
    FREE.replace("Pacing.FREE", "Pacing.ROUNDS").replace("def play(", "def unused(")
    + """
    def time_out(self, state, seat):
        return state

    def close_round(self, state, moves):
        taken = sum(int(move[-1]) for move in moves.values() if move)
        return replace(state, left=max(0, state.left - taken))
"""
)
