"""The commands of ratings."""

from msgspec import field

from tictac.protocol.commands import Command, MatchCommand, Queue


class ShowProfile(Command, frozen=True, tag=150):
    """PRF: show a member's ratings, results and achievements. With no name, the caller's."""

    name: str = ""
    game: str = ""


class ShowLeaderboard(Command, frozen=True, tag=151):
    """TOP: list a game's rated players, best first."""

    game: str
    limit: int = 100
    after: tuple[int, int] | None = None
    """The rating and the entry of the last player on the page before."""
    listed: int = 0
    """How many players the earlier pages had."""


class RatedQueue(Queue, frozen=True, tag=152):
    """QUE for a rated match. The server fills in the fields that follow those of Queue."""

    rating: int = 0
    blocked: tuple[str, ...] = ()
    """The folded names of those whom the caller has blocked."""
    waited: float = 0.0
    """The seconds since the caller's QUE."""
    moved_from: str = ""
    """The waiting match that was ended, so that the caller could be seated anew."""
    waiting_in: str = ""
    """With this, the caller asks for no seat: `node` reports that this match of theirs waits."""
    node: str = ""
    seated: dict[str, str] = field(default_factory=dict)
    """The players in that match, as folded names by id."""


# No client can type the next two: a matchmaker sends them to its matches.


class Requeue(MatchCommand, frozen=True, tag=153):
    """End this waiting match, and queue its players again, because another now suits them."""

    asked: RatedQueue


class TellRequeued(MatchCommand, frozen=True, tag=154):
    """Tell the caller that their seat here takes the place of the one in `moved_from`."""

    moved_from: str
