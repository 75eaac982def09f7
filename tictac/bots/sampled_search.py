"""The search for games of chance and secrets: it tries moves in samples of what the seat can't see.

Every move is played out in the same samples, with the same random moves after it. Luck then
cancels out when moves are compared, which matters because there is time for few playouts. The
worse half of the moves is dropped after each stage, so most playouts go to the best.
"""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from time import monotonic
from typing import Any

from tictac.bots.playouts import Playout, candidates, result, side
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Outcome, Seat
from tictac.rules.sampling import sample
from tictac.rules.view import Action

MAX_PLAYOUT = 2000
"""The most moves in one playout. A longer one counts as a draw."""


@dataclass
class _Tally:
    """A move's results and leads in points, one of each for every sample that it was tried in."""

    move: str
    results: list[float] = field(default_factory=list)
    leads: list[float] = field(default_factory=list)


@dataclass
class SampledSearch:
    """Chooses one seat's move. The true `state` is only ever given to `resample_hidden`."""

    game: AnyGame
    state: Any
    seat: Seat
    seats: Sequence[Seat]
    chance: random.Random
    _playouts: int = 0
    _widest_lead: float = 0.0

    def best_move(self, actions: Sequence[Action], seconds: float, playouts: int) -> str | None:
        """The best move after that many seconds or about that many playouts, whichever is first."""
        tallies = [_Tally(move) for move in candidates(actions, self.chance)]
        self.chance.shuffle(tallies)
        deadline = monotonic() + seconds
        while len(tallies) > 1 and monotonic() < deadline:
            stages = math.ceil(math.log2(len(tallies)))
            until = monotonic() + (deadline - monotonic()) / stages
            enough = self._playouts + (playouts - self._playouts) / stages
            self._try_each(tallies, deadline)
            while self._playouts + len(tallies) <= enough and monotonic() < until:
                self._try_each(tallies, deadline)
            tallies = sorted((it for it in tallies if it.results), key=self._merit, reverse=True)
            del tallies[(len(tallies) + 1) // 2 :]
        return tallies[0].move if tallies else None

    def _try_each(self, tallies: list[_Tally], deadline: float) -> None:
        """Play each move out in one new sample."""
        game, seat = self.game, self.seat
        state = sample(game, self.state, seat, lambda: Chance(self.chance.randbytes(16)))
        seed, ours = self.chance.getrandbits(64), side(game, state, seat)
        self._playouts += len(tallies)
        ended: list[tuple[_Tally, Outcome]] = []
        for tally in tallies:
            playout = Playout(game, state, random.Random(seed), self.seats)
            if playout.play(seat, tally.move):
                outcome = playout.finish(MAX_PLAYOUT, deadline)
                if monotonic() > deadline:
                    # A sample that only some moves were tried in would favour them or the rest.
                    if any(it.results for it in tallies):
                        return
                    break
                ended.append((tally, outcome))
        for tally, outcome in ended:
            tally.results.append(result(outcome, ours))
            tally.leads.append(lead := _lead(outcome, ours))
            self._widest_lead = max(self._widest_lead, abs(lead))

    def _merit(self, tally: _Tally) -> float:
        """Points count beside wins, because they tell moves apart in far fewer playouts."""
        return fmean(tally.results) + 2 * fmean(tally.leads) / (self._widest_lead or 1)


def _lead(outcome: Outcome, ours: Collection[Seat]) -> float:
    """By how many points these seats are ahead of the others, on average."""
    scores = outcome.scores
    own = [score for seat, score in scores.items() if seat in ours]
    others = [score for seat, score in scores.items() if seat not in ours]
    won = [scores[seat] for seat in outcome.winners if seat in scores]
    if not own or not won:
        return 0.0
    lead = fmean(own) - fmean(others or [0])
    fewest_win = fmean(won) < fmean(scores.values())
    return -lead if fewest_win else lead
