"""The round moderator: a barrier whose size changes as players come and go.

Invariant: every sealed move belongs to a member, and a member has at most one.
"""

from collections.abc import Iterable

from msgspec import Struct

from tictac.rules.game import Seat


class Round(Struct, frozen=True):
    """Who is in the open round, and the moves that they have sealed."""

    members: tuple[Seat, ...]
    sealed: tuple[tuple[Seat, str], ...] = ()
    begun: bool = False
    """Whether anybody has moved in it, even if they have left since."""

    @property
    def awaited(self) -> tuple[Seat, ...]:
        """The members who have yet to move. The barrier falls when there are none."""
        moved = dict(self.sealed)
        return tuple(seat for seat in self.members if seat not in moved)

    def seal(self, seat: Seat, move: str) -> "Round":
        """Keep an awaited member's move."""
        return Round(self.members, (*self.sealed, (seat, move)), begun=True)

    def admit(self, seats: Iterable[Seat]) -> "Round":
        """Let joiners in, unless somebody has moved: they then wait for the next round."""
        return self if self.begun else Round(tuple(sorted({*self.members, *seats})))

    def without(self, seat: Seat) -> "Round":
        """Drop a leaver, and their move with them."""
        return Round(
            tuple(member for member in self.members if member != seat),
            tuple(sealed for sealed in self.sealed if sealed[0] != seat),
            self.begun,
        )
