"""A match of Scotland Yard under the real referee, with no node around it."""

from scotland.rules import ScotlandYard
from tictac import Refusal, Setup
from tictac.engine import referee
from tictac.engine.events import Joined, Played
from tictac.engine.state import Player

YARD = ScotlandYard()


class Match:
    def __init__(self, joiners=1, game=YARD, **options):
        self.game = game
        self.current = referee.create(game, "m", Player("fugitive", "fugitive"), Setup(options))
        for _ in range(joiners):
            self.join()

    def apply(self, change):
        """Make a change, or return the refusal."""
        after = referee.apply(self.game, self.current, change)
        if isinstance(after, Refusal):
            return after
        self.current = after
        return None

    def join(self):
        name = f"d{self.current.seq}"
        return self.apply(Joined(name, name))

    def move(self, seat, square):
        return self.apply(Played(seat, str(square)))

    def play(self, *rounds):
        """Each round is the squares that seats 0 and up move to."""
        for squares in rounds:
            for seat, square in enumerate(squares):
                assert self.move(seat, square) is None
        return self

    def view(self, seat=0):
        return self.game.view(self.current.state, seat)

    def legal(self, seat):
        return list(self.game.legal_moves(self.current.state, seat))

    @property
    def status(self):
        return self.view().status

    @property
    def ending(self):
        return self.current.winners, self.current.reason
