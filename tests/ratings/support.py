"""A game that ends as it is told to, and shortcuts to the records."""

from dataclasses import dataclass, replace

from tictac import Achievement, Action, Game, Outcome, Team, View
from tictac.accounts.requests import CheckSignup, CreateAccount, NewDevice
from tictac.ratings.requests import CountEnding, Finisher, RatedSide

RATED = "match.rated=yes"


@dataclass(frozen=True)
class Told:
    gone: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()


class Party(Game[Told, str]):
    """Anybody may end it by giving each seat's score, as in 3,1,2. It outlasts all who leave."""

    name = "party"
    min_seats, max_seats = 1, 30
    late_join = True

    def setup(self, setup):
        return Told()

    def evaluate(self, state, seat, move):
        return replace(state, scores=tuple(map(int, move.split(","))))

    def legal_moves(self, state, seat):
        return [Action("1,0")]

    def leave(self, state, seat):
        return replace(state, gone=(*state.gone, seat))

    def outcome(self, state):
        scores = dict(enumerate(state.scores))
        best = [seat for seat, it in scores.items() if it == max(state.scores) > min(state.scores)]
        return Outcome(best, scores) if scores else None

    def achievements(self, state):
        return [Achievement(seat, "Gone\0", "Leave.") for seat in state.gone]

    def view(self, state, seat):
        return View()


class Pairs(Party):
    """Seats 0 and 2 play against 1 and 3."""

    name = "pairs"
    min_seats = max_seats = 4

    def teams(self, state):
        sides = {"Even": (0, 2), "Odd": (1, 3)}
        return [Team(name, [it for it in sides[name] if it not in state.gone]) for name in sides]


def new_account(name):
    """The request that makes an account whose id is its name."""
    return CreateAccount(CheckSignup(name, name, None, ""), "", NewDevice(name, name, "", ""))


def a_win(match, winner, loser, game="tictactoe"):
    finishers = [Finisher(winner, "wins"), Finisher(loser, "losses")]
    return CountEnding(match, game, finishers, [RatedSide([winner], 1), RatedSide([loser], 2)])


def in_json(player):
    player.ok("MOD", "json")
    return player
