"""What the server offers: its games, their families, its usual clocks and the terms it takes."""

from collections.abc import Mapping

from tictac.client import Catalog, Client, GameInfo, Terms
from tictac.drawing.durations import time_control
from tictac.widgets.text import is_rated


class Games:
    """The server's catalog of games. It is empty until `load` has run."""

    def __init__(self) -> None:
        self.catalog = Catalog()
        self.by_name: dict[str, GameInfo] = {}
        self.families: dict[str, list[GameInfo]] = {}

    async def load(self, client: Client) -> None:
        catalog = await client.catalog()
        families = {it: await client.games(it) for it in catalog.families}
        games = [game for group in (catalog.games, *families.values()) for game in group]
        self.catalog, self.families = catalog, families
        self.by_name = {game.name: game for game in games}

    @property
    def takes_terms(self) -> bool:
        """False while any node is of the first release, which has no banks, offers or records."""
        return bool(self.catalog.match_options)

    @property
    def listed(self) -> list[GameInfo]:
        """The games that are in no family, the featured ones first."""
        rank: Mapping[str, int] = {name: at for at, name in enumerate(self.catalog.featured)}
        return sorted(self.catalog.games, key=lambda it: rank.get(it.name, len(rank)))

    @property
    def every(self) -> list[GameInfo]:
        """The listed games, and then those of the families."""
        return [*self.listed, *(it for family in self.families.values() for it in family)]

    def title_of(self, game: str) -> str:
        return self.by_name[game].title or game if game in self.by_name else game

    def describe(self, game: str, terms: Terms | None) -> str:
        """Such as `Chess, 5+3`."""
        facts = self.title_of(game), time_control(terms), "rated" * is_rated(terms)
        return ", ".join(filter(None, facts))
