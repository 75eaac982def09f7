"""A round of simultaneous moves, whose members change as players join and leave.

A move is *sealed*: it is kept secret until the round closes. Invariant: every sealed move belongs
to a member, and a member has at most one.
"""

from collections.abc import Iterable

from msgspec import Struct

from tictac.rules.game import Seat


class Round(Struct, frozen=True):
    """The open round: the seats that are in it, and the moves that they have sealed."""

    members: tuple[Seat, ...]
    sealed: tuple[tuple[Seat, str], ...] = ()
    begun: bool = False
    """Whether anybody has moved in this round, even a player who has left since."""

    @property
    def awaited(self) -> tuple[Seat, ...]:
        """The members who have yet to move. The round closes when there are none."""
        moved = dict(self.sealed)
        return tuple(seat for seat in self.members if seat not in moved)

    def seal(self, seat: Seat, move: str) -> "Round":
        """This round with the move of a member who had yet to move."""
        return Round(self.members, (*self.sealed, (seat, move)), begun=True)

    def admit(self, seats: Iterable[Seat]) -> "Round":
        """This round with more members. Once anybody has moved, joiners wait for the next round."""
        return self if self.begun else Round(tuple(sorted({*self.members, *seats})))

    def without(self, seat: Seat) -> "Round":
        """This round without a player who has left, and without their move."""
        return Round(
            tuple(member for member in self.members if member != seat),
            tuple(sealed for sealed in self.sealed if sealed[0] != seat),
            self.begun,
        )
