"""From the results of matches to a table with ratings."""

from collections.abc import Sequence

from msgspec import Struct
from openskill.models import PlackettLuce


class Result(Struct, frozen=True):
    """`players` are in seat order. `replay` is empty if the match never began."""

    number: int
    players: tuple[str, ...]
    winners: list[str]
    reason: str
    forfeits: dict[str, str] = {}
    replay: str = ""

    def place(self, name: str) -> int:
        """Lower is better. Whoever forfeits comes behind those who only lost."""
        return 2 if name in self.forfeits else 0 if name in self.winners else 1


class Standing(Struct, kw_only=True):
    """`lost` includes `forfeits`. `rating` is the estimated skill, and `sigma` its uncertainty."""

    rank: int = 0
    bot: str
    points: float = 0.0
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeits: int = 0
    rating: float = 0.0
    sigma: float = 0.0
    replays: list[str] = []


def standings(names: Sequence[str], results: Sequence[Result]) -> list[Standing]:
    """Best first, by points. The order in which matches happened to end makes no difference."""
    model = PlackettLuce()
    ratings = {name: model.rating() for name in names}
    rows = {name: Standing(bot=name) for name in names}
    for result in sorted(results, key=lambda result: result.number):
        teams = [[ratings[name]] for name in result.players]
        rated = model.rate(teams, ranks=[result.place(name) for name in result.players])
        for name, (rating,) in zip(result.players, rated, strict=True):
            ratings[name] = rating
            _count(rows[name], result)
    for name, row in rows.items():
        row.rating, row.sigma = round(ratings[name].mu, 2), round(ratings[name].sigma, 2)
        row.rank = 1 + sum(other.points > row.points for other in rows.values())
    return sorted(rows.values(), key=lambda row: (row.rank, -row.rating, row.bot))


def _count(row: Standing, result: Result) -> None:
    place = result.place(row.bot)
    row.played += 1
    row.forfeits += place == 2
    if place == 0:
        row.won += 1
    elif place == 1 and not result.winners:
        row.drawn += 1
    else:
        row.lost += 1
    row.points = row.won + row.drawn / 2
    if result.replay:
        row.replays.append(result.replay)
