"""What the arena and its entrants agree on, whether those run here or elsewhere."""

from typing import Annotated, Protocol

from msgspec import Meta, Struct
from msgspec.structs import replace

LONGEST_CLOCK = 3600
LONGEST_MATCH = 86_400
GRACE = 15
"""Seconds for which a dropped bot keeps its seat, and with it its name."""


class Forfeit(Exception):
    """A bot loses this match. The message goes after its name: "ran out of time"."""


class Terms(Struct, frozen=True):
    """The bounds hold against an organiser, too."""

    game: str
    seats: Annotated[int, Meta(ge=2)]
    clock: Annotated[float, Meta(gt=0, le=LONGEST_CLOCK)]
    match_time: Annotated[float, Meta(gt=0, le=LONGEST_MATCH)]
    options: dict[str, str] = {}
    private: bool = True

    def for_new(self) -> dict[str, object]:
        return {**self.options, "clock": self.clock, "grace": GRACE, "private": self.private}

    def for_seats(self, seats: int) -> "Terms":
        return replace(self, seats=seats)


class Ticket(Struct, frozen=True):
    """What it takes to join a match, or to see its replay."""

    match: str
    code: str = ""

    def __str__(self) -> str:
        return f"{self.match}?code={self.code}" if self.code else self.match


class Entrant(Protocol):
    """A bot, as a contest sees it. It has one seat at a time: `sit`, and in the end `rise`."""

    name: str
    login: str
    """Its name on the server, which differs if somebody there had `name` already."""

    @property
    def away(self) -> float:
        """For how many seconds it has been out of reach; 0 if it is here."""

    async def wake(self) -> None:
        """Get ready to play, or raise Forfeit."""

    async def sit(self, terms: Terms, ticket: Ticket | None, seed: str) -> Ticket:
        """Join that match or create one, and play once it is full. Raises Forfeit."""

    async def rise(self, finished: bool) -> str:
        """Leave the match, and say why the bot forfeited it, if it did."""
