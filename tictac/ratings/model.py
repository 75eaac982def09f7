"""The arithmetic of ratings: openskill's Bradley-Terry model, on the scale of Elo."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from tictac.ratings.requests import FIRST_RATING, Finisher, RatedSide

FIRST_SIGMA = 250.0
DRIFT = 8.0
"""Added to a sigma before each match, so that a rating can always follow a player who improves."""
BETA = 400 / math.log(10) / math.sqrt(2)
"""With this, a lead of 400 points between settled ratings means odds of ten to one."""

# The default gamma slows the fall of sigma, so that ratings would swing for hundreds of matches.
_model = BradleyTerryFull(beta=BETA, tau=0.0, gamma=lambda *_, **__: 1.0)


class Skill(NamedTuple):
    """The estimate of a player's strength, and its standard deviation."""

    mu: float = FIRST_RATING
    sigma: float = FIRST_SIGMA


def rate(
    skills: Mapping[str, Skill], sides: Sequence[RatedSide], finishers: Sequence[Finisher]
) -> dict[str, Skill]:
    """The new skills of those whom a match rates. `skills` has every finisher's."""
    skills = {
        player: Skill(mu, min(FIRST_SIGMA, math.hypot(sigma, DRIFT)))
        for player, (mu, sigma) in skills.items()
    }
    rated = _compare(skills, sides) if len(sides) > 1 else {}
    last = max(side.place for side in sides)
    lowest = {player for side in sides if side.place == last for player in side.players}
    for it in finishers:
        old = skills[it.player]
        if it.left:
            # A leaver loses to all the rest as one side, so it is no help that others left too.
            rest = [player for player in skills if player != it.player]
            alone = [RatedSide(rest, 1), RatedSide([it.player], 2)]
            rated[it.player] = _compare(skills, alone)[it.player]
        elif (new := rated.get(it.player)) is None:
            continue
        # Sharing a place with somebody far weaker or stronger must not outweigh the result.
        elif it.result == "wins":
            rated[it.player] = Skill(max(new.mu, old.mu), new.sigma)
        elif it.result == "losses" and it.player in lowest:
            rated[it.player] = Skill(min(new.mu, old.mu), new.sigma)
    return rated


def _compare(skills: Mapping[str, Skill], sides: Sequence[RatedSide]) -> dict[str, Skill]:
    """Compare each side with every other.

    The model adds up a team's skills, and a side's changes against all others. Both are turned
    into means here, so that a larger team is no favourite and a larger table moves nobody further.
    """
    teams = [
        [_model.rating(skills[it].mu / size, skills[it].sigma / size) for it in side.players]
        for side in sides
        if (size := len(side.players))
    ]
    rated, share = {}, 1 / (len(sides) - 1)
    ranks = [float(side.place) for side in sides]
    for side, team in zip(sides, _model.rate(teams, ranks=ranks), strict=True):
        for player, new in zip(side.players, team, strict=True):
            mu, sigma = skills[player]
            rated[player] = Skill(
                mu + share * (new.mu * len(team) - mu),
                sigma + share * (new.sigma * len(team) - sigma),
            )
    return rated
