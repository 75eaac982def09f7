"""The strong bot. It works from a view, so it knows no more than a person in its seat."""

from collections.abc import Sequence
from functools import cache

from scotland.chase import FIRST_SIGHTING, FUGITIVE, FUGITIVE_START, NOWHERE, since_sighting
from scotland.city import PLACES, QUEEN_MOVES, ROOK_MOVES, SQUARES, square_at
from scotland.views import LAST_SEEN
from tictac import Chance, Seat, View

SPREAD_BONUS = 0.05
"""How much likelier a square seems for each of its row and column that no colleague covers."""


def choose(view: View, seat: Seat, chance: Chance) -> int:
    """The square to move to. Chance breaks ties, so that nobody can learn the bot's habits."""
    detectives = {
        other: at for other, at in enumerate(view.status["detectives"], start=1) if at != NOWHERE
    }
    if seat == FUGITIVE:
        return _evade(view.status["fugitive"], list(detectives.values()), chance)
    return _hunt(view, seat, detectives, chance)


def _evade(at: int, detectives: Sequence[int], chance: Chance) -> int:
    """Go where the fewest detectives can land, and there where the most ways lead on."""

    def risk(square: int) -> tuple[int, int]:
        return sum(square in ROOK_MOVES[other] for other in detectives), -len(QUEEN_MOVES[square])

    return min(chance.shuffled(QUEEN_MOVES[at]), key=risk)


def _hunt(view: View, seat: Seat, detectives: dict[Seat, int], chance: Chance) -> int:
    """Go where the fugitive is likeliest to land, among the squares that fall to this seat."""
    odds = _step(_whereabouts(view, list(detectives.values())))
    others = [PLACES[at] for other, at in detectives.items() if other != seat]

    def merit(square: int) -> tuple[bool, float]:
        # Bots cannot confer, so all share the squares out by one rule, and no two pick the same.
        able = [other for other, at in detectives.items() if square in ROOK_MOVES[at]]
        mine = able[(square + view.status["round"]) % len(able)] == seat
        place = PLACES[square]
        fresh = all(place.x != it.x for it in others) + all(place.y != it.y for it in others)
        return mine, round(odds[square] * (1 + SPREAD_BONUS * fresh), 4)

    return max(chance.shuffled(ROOK_MOVES[detectives[seat]]), key=merit)


def _whereabouts(view: View, searched: Sequence[int]) -> Sequence[float]:
    """How likely the fugitive is to be on each square now."""
    if "fugitive" in view.status:
        return _wander(view.status["fugitive"], 0)
    played = view.status["round"]
    seen = [square_at(piece.pos) for piece in view.pieces if piece.id == LAST_SEEN]
    if played < FIRST_SIGHTING:
        odds = _wander(FUGITIVE_START, played)
    else:
        odds = _wander(seen[0], since_sighting(played))
    return [0.0 if square in searched else odds[square] for square in SQUARES]


@cache
def _wander(start: int, moves: int) -> Sequence[float]:
    if moves == 0:
        return [float(square == start) for square in SQUARES]
    return _step(_wander(start, moves - 1))


def _step(odds: Sequence[float]) -> Sequence[float]:
    """The odds one move later, if every move is as likely as any other."""
    shares = [odds[square] / len(QUEEN_MOVES[square]) for square in SQUARES]
    return [sum(shares[source] for source in QUEEN_MOVES[square]) for square in SQUARES]
