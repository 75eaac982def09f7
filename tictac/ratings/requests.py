"""What ratings ask of the records. Times are milliseconds since 1970."""

from typing import Literal, TypeAlias

from msgspec import Struct

from tictac.store.records.request import RecordsRead, RecordsWrite

FIRST_RATING = 1500
PROVISIONAL_GAMES = 10
"""A rating is provisional until it rests on this many matches."""

PlayerResult: TypeAlias = Literal["wins", "draws", "losses"]


def is_provisional(games: int) -> bool:
    return games < PROVISIONAL_GAMES


class Finisher(Struct, frozen=True):
    """How a match ended for one player who may have an account."""

    player: str
    result: PlayerResult
    left: bool = False
    """Whether they resigned, ran out of time or stayed away, and so lost."""
    achievements: dict[str, str] = {}
    """Captions, by title."""


class RatedSide(Struct, frozen=True):
    """A team, or one player, by id. Its `place` is 1 more than the number of sides that beat it."""

    players: list[str]
    place: int


class RatingChange(Struct, frozen=True):
    """What one match did to one account's rating. `games` counts that match."""

    account: str
    name: str
    game: str
    match: str
    at: int
    before: int
    after: int
    games: int


class CountEnding(RecordsWrite[list[RatingChange]], frozen=True):
    """Adds a match to its players' profiles. A repeat changes nothing, and gives no changes."""

    match: str
    game: str
    finishers: list[Finisher]
    sides: list[RatedSide]
    """Empty if the match was not rated."""


class GameRating(Struct, frozen=True):
    rating: int
    games: int
    provisional: bool
    best: int
    history: list[tuple[int, int]] = []
    """The time and the new rating of each of the latest matches, oldest first."""


class GameTally(Struct, frozen=True):
    wins: int
    draws: int
    losses: int


class EarnedAchievement(Struct, frozen=True):
    game: str
    title: str
    caption: str
    times: int
    first: int


class MemberProfile(Struct, frozen=True):
    """`ratings` and `results` are by game, most played first. `achievements` are newest first."""

    name: str
    id: str
    bot: bool
    created: int
    ratings: dict[str, GameRating]
    results: dict[str, GameTally]
    achievements: list[EarnedAchievement]


class ReadProfile(RecordsRead[MemberProfile | None], frozen=True):
    """The profile under a folded name, for one game or for all."""

    name: str
    game: str = ""


class Leader(Struct, frozen=True):
    name: str
    rating: int
    games: int
    bot: bool
    entry: int


class LeaderboardPage(Struct, frozen=True):
    leaders: list[Leader] = []
    total: int = 0
    has_more: bool = False


class ReadLeaderboard(RecordsRead[LeaderboardPage], frozen=True):
    game: str
    limit: int
    after: tuple[int, int] | None = None
    """The rating and the entry of the last player on the page before."""


class SeekerFacts(Struct, frozen=True):
    """What quick match wants to know of a player. `blocked` has folded names."""

    rating: int = FIRST_RATING
    blocked: list[str] = []


class ReadSeeker(RecordsRead[SeekerFacts], frozen=True):
    account: str
    game: str
