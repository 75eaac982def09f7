"""What anybody may ask of a club: its rules, profiles, leaderboards and archive, and reporting."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date

import msgspec
from msgspec import Struct, field

from tictac.client import quoting
from tictac.client.errors import Refused
from tictac.client.pages import Page, page_of
from tictac.protocol.club_info import ClubInfo
from tictac.protocol.forms import Reply


class Rating(Struct, frozen=True):
    """A member's rating in one game, which rests on `games` rated matches."""

    rating: int
    games: int
    provisional: bool
    best: int
    history: list[tuple[int, int]] = []
    """The time and the new rating of the latest rated matches, oldest first."""


class Results(Struct, frozen=True):
    """How a member's matches of one game have ended, rated or not."""

    wins: int
    draws: int
    losses: int


class ProfileAchievement(Struct, frozen=True):
    """An achievement that `times` matches have awarded, the earliest at the time `first`."""

    game: str
    title: str
    caption: str
    times: int
    first: int


class Profile(Struct, frozen=True):
    """A member's record. `ratings` and `results` are by game. Times are seconds since 1970."""

    name: str
    id: str
    created: int
    bot: bool = False
    ratings: dict[str, Rating] = {}
    results: dict[str, Results] = {}
    achievements: list[ProfileAchievement] = []


class RankedPlayer(Struct, frozen=True):
    """One line of a leaderboard."""

    rank: int
    name: str
    rating: int
    games: int
    provisional: bool
    bot: bool = False


class ArchivedMatch(Struct, frozen=True, rename="camel"):
    """A finished match. `observe`, `steps` and `record` take its `match` and its `code`."""

    match: str = field(name="instanceID")
    game: str = field(name="gameID")
    created: int
    ended: int
    reason: str
    moves: int
    players: list[str]
    results: list[str | None]
    """For each of `players`: `won`, `lost`, `drawn`, or None if the match was aborted."""
    scores: list[float | None]
    winners: list[str] = []
    members: list[str] = []
    """The players who still have the account that played. Other names may have changed hands."""
    bots: list[str] = []
    ending: str | None = None
    private: bool = False
    code: str | None = None
    rated: bool = False
    rating_changes: dict[str, int] = {}


@dataclass(repr=False)
class Club:
    """Use it as `client.club`."""

    _request: Callable[..., Awaitable[Reply]]

    async def info(self) -> ClubInfo | None:
        """HLP: the server's name and rules, or None from a node that is too old for accounts."""
        try:
            reply = await self._request("HLP", "club", repeatable=True)
        except Refused as refusal:
            if refusal.code != "bad_argument":
                raise
            return None
        return msgspec.convert(reply.data.get("club"), ClubInfo | None)

    async def profile(self, name: str | None = None, *, game: str | None = None) -> Profile:
        """PRF: a member's profile, by default one's own, for one game or all."""
        words = [] if name is None else [quoting.word(name)]
        reply = await self._request("PRF", *words, repeatable=True, game=game)
        return msgspec.convert(reply.data, Profile)

    async def leaderboard(
        self, game: str, *, limit: int | None = None, after: str | None = None
    ) -> Page[RankedPlayer]:
        """TOP: those with a rating in a game, best first."""
        word = quoting.word(game)
        reply = await self._request("TOP", word, repeatable=True, limit=limit, after=after)
        return page_of(reply, "players", RankedPlayer)

    async def archive(
        self,
        *,
        player: str | None = None,
        game: str | None = None,
        result: str | None = None,
        until: date | None = None,
        limit: int | None = None,
        after: str | None = None,
    ) -> Page[ArchivedMatch]:
        """ARC: members' finished matches, newest first, from the end of the UTC day `until`.

        `result` is `won`, `lost` or `drawn`, and needs `player`.
        """
        day = until and until.isoformat()[:10]
        search = {"player": player, "game": game, "result": result, "until": day}
        reply = await self._request("ARC", repeatable=True, **search, limit=limit, after=after)
        return page_of(reply, "matches", ArchivedMatch)

    async def report(self, name: str, text: str, *, match: str | None = None) -> int:
        """RPT: tell the moderators about a player. Returns the report's number."""
        words = [quoting.word(name), *quoting.options({"match": match}), *quoting.remark(text)]
        return int((await self._request("RPT", *words)).data["report"])
