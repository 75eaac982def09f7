"""The strong bot. It works from a view, so it knows no more than a person in its seat."""

from collections.abc import Sequence
from functools import cache

from scotland.city import PLACES, QUEEN_MOVES, ROOK_MOVES, SQUARES, square_at
from scotland.state import FIRST_SIGHTING, FUGITIVE, FUGITIVE_START, NOWHERE, since_sighting
from scotland.views import LAST_SEEN
from tictac import Chance, Seat, View

SPREAD_BONUS = 0.05
"""A square's odds rise by this share if no other detective is in its row; likewise its column."""


def choose(view: View, seat: Seat, chance: Chance) -> int:
    """The square to move to. Ties are broken at random, so that the bot is not predictable."""
    squares = view.status["detectives"]
    detectives = {other: at for other, at in enumerate(squares, start=1) if at != NOWHERE}
    if seat == FUGITIVE:
        return _evade(view.status["fugitive"], list(detectives.values()), chance)
    return _hunt(view, seat, detectives, chance)


def _evade(at: int, detectives: Sequence[int], chance: Chance) -> int:
    """The fugitive's move: the square that the fewest detectives can reach.

    Among equals, it is the square with the most onward moves.
    """

    def risk(square: int) -> tuple[int, int]:
        return sum(square in ROOK_MOVES[other] for other in detectives), -len(QUEEN_MOVES[square])

    return min(chance.shuffled(QUEEN_MOVES[at]), key=risk)


def _hunt(view: View, seat: Seat, detectives: dict[Seat, int], chance: Chance) -> int:
    """A detective's move: of the squares assigned to this seat, the fugitive's likeliest next."""
    odds = _step(_current_odds(view, list(detectives.values())))
    others = [PLACES[at] for other, at in detectives.items() if other != seat]

    def score(square: int) -> tuple[bool, float]:
        # Bots can't talk to each other. To keep them from picking the same square, they all use
        # one rule that assigns each square to one of the detectives who can reach it.
        able = [other for other, at in detectives.items() if square in ROOK_MOVES[at]]
        mine = able[(square + view.status["round"]) % len(able)] == seat
        place = PLACES[square]
        uncovered = all(place.x != it.x for it in others) + all(place.y != it.y for it in others)
        return mine, round(odds[square] * (1 + SPREAD_BONUS * uncovered), 4)

    return max(chance.shuffled(ROOK_MOVES[detectives[seat]]), key=score)


def _current_odds(view: View, searched: Sequence[int]) -> Sequence[float]:
    """How likely the fugitive is to be on each square now."""
    if "fugitive" in view.status:
        return _odds_after(view.status["fugitive"], 0)
    played = view.status["round"]
    seen = [square_at(piece.pos) for piece in view.pieces if piece.id == LAST_SEEN]
    if played < FIRST_SIGHTING:
        odds = _odds_after(FUGITIVE_START, played)
    else:
        odds = _odds_after(seen[0], since_sighting(played))
    return [0.0 if square in searched else odds[square] for square in SQUARES]


@cache
def _odds_after(start: int, moves: int) -> Sequence[float]:
    """The odds of each square, after a number of random moves from `start`."""
    if moves == 0:
        return [float(square == start) for square in SQUARES]
    return _step(_odds_after(start, moves - 1))


def _step(odds: Sequence[float]) -> Sequence[float]:
    """The odds one move later, if every move is as likely as any other."""
    shares = [odds[square] / len(QUEEN_MOVES[square]) for square in SQUARES]
    return [sum(shares[source] for source in QUEEN_MOVES[square]) for square in SQUARES]
