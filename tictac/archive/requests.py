"""What the archive asks of the records. Times are milliseconds since 1970."""

from typing import Any

from msgspec import Struct

from tictac.accounts.requests import Member
from tictac.store.records.request import RecordsRead, RecordsWrite

NO_SUCH_MEMBER = "No member has that name."


class PastPlayer(Struct, frozen=True, omit_defaults=True):
    """Somebody who held a seat after the match had started. This is stored, by field name."""

    id: str
    name: str
    result: str = ""
    """`won`, `lost` or `drawn`, or empty in a match that was aborted."""
    score: float | None = None
    """None for a player who left while the others played on."""
    bot: bool = False
    """Whether it is a seated bot."""
    member: bool = False
    """Whether they had an account when the match was archived. The records fill this in."""


class PastMatch(Struct, frozen=True, omit_defaults=True):
    """What a list shows of an archived match. This is stored, by field name."""

    id: str
    game: str
    players: list[PastPlayer]
    created: int
    ended: int
    reason: str
    moves: int
    ending: str = ""
    code: str = ""
    """Empty for a public match."""


class LogPiece(Struct, frozen=True):
    """Piece `number` of the `pieces` into which a compressed chapter has been cut."""

    chapter: int
    number: int
    pieces: int
    data: bytes


class ArchiveMatch(RecordsWrite[bool], frozen=True):
    """Stores some of a log. The last such request has the `summary`, and makes the match visible.

    Gives whether more is wanted, which it is not if the match has been archived before.
    """

    match: str
    ended: int
    pieces: list[LogPiece]
    summary: PastMatch | None = None


class ReadLogPiece(RecordsRead[LogPiece | None], frozen=True):
    """A piece of the first chapter from `chapter` on or, if that is None, of the last."""

    match: str
    chapter: int | None
    number: int = 0


class ArchiveEntry(Struct, frozen=True):
    match: PastMatch
    members: list[str]
    """The ids of its players who have accounts now."""
    rating_changes: dict[str, int] | None = None
    """By account id, or None if the match was not rated."""


class ArchivePage(Struct, frozen=True):
    entries: list[ArchiveEntry] = []
    total: int = 0
    next: int | None = None


class SearchArchive(RecordsRead[ArchivePage], frozen=True):
    """The public matches, and the private ones of `viewer`, from below the position `before`."""

    viewer: Member | None
    player: str
    """A folded name. Like the next two, it is empty for any."""
    game: str
    result: str
    limit: int
    most_bytes: int
    before: int


class CheckExpired(RecordsRead[bool], frozen=True):
    """Whether some archived match ended more than `age` milliseconds ago."""

    age: int


class PruneArchive(RecordsWrite[None], frozen=True):
    """Removes a few of those matches."""

    age: int


class ExportPage(Struct, frozen=True):
    sections: dict[str, list[dict[str, Any]]]
    next: str | None


class ReadMemberData(RecordsRead[ExportPage], frozen=True):
    """A page of all that the records hold about a member."""

    by: Member
    after: str
    most_bytes: int
