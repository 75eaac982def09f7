"""A finished match as a file, such as PGN: what a game is told of it, and what it returns."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import Struct


class MatchSummary(Struct, frozen=True):
    """What the server knows of a finished match, beyond the game's state."""

    id: str
    names: Mapping[int, str]
    """The players' names, by seat."""
    winners: Sequence[int] = ()
    scores: Sequence[float] = ()
    reason: str = ""
    """`win`, `draw`, `resign`, `timeout` or `abandoned`."""
    agreed: bool = False
    """Whether the players agreed on a draw."""
    created: datetime | None = None
    clock: float = 0
    """The seconds for a move. This and the rest are 0 where the match had none."""
    bank: float = 0
    increment: float = 0
    periods: int = 0
    period: float = 0
    tournament: str = ""
    """The name of the match's tournament, if it has one, and its round there."""
    round: int = 0


class RecordFile(Struct, frozen=True):
    """A file's text, the ending of its name without the dot, and its media type."""

    text: str
    extension: str = "txt"
    media_type: str = "text/plain"
