"""The state of a match, and what a round does to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from scotland.city import QUEEN_MOVES, ROOK_MOVES
from tictac import Seat

FUGITIVE: Seat = 0
FUGITIVE_START = 42
DETECTIVE_START = 0
MAX_DETECTIVES = 5
NOWHERE = -1
SIGHTING_EVERY = 5
FIRST_SIGHTING = 3

FEATS = {
    "Nicked": "Land on the fugitive's square.",
    "Stakeout": "Catch the fugitive by staying put.",
    "Pincer": "Catch the fugitive together with another detective.",
    "Lone wolf": "Catch the fugitive as the only detective.",
    "Clean getaway": "Stay free until the last round is over.",
    "Most wanted": "Get away from five detectives.",
    "Ships in the night": "Swap squares with a detective.",
    "In plain sight": "Stay put just after you were seen, and get away with it.",
}
"""The description of each achievement, by title."""


@dataclass(frozen=True, slots=True)
class ScotlandState:
    """The state of a match. Fields are stored by name: never rename one.

    The fugitive's square, everybody's `plans` and the fugitive's `feats` are secret.
    """

    squares: tuple[int, ...]
    """Each seat's square, the fugitive's first. An empty seat has NOWHERE."""
    rounds: int
    idlers_leave: bool = False
    round: int = 0
    """How many rounds have counted. A round counts only if a detective is in it."""
    plans: tuple[tuple[Seat, int], ...] = ()
    """The open round's sealed moves, kept only to show each player their own."""
    last_seen: int = NOWHERE
    caught: bool = False
    gave_up: bool = False
    over: bool = False
    """Whether the match has ended. A replay sets this on earlier states, to show the fugitive."""
    feats: tuple[tuple[Seat, str], ...] = ()
    """The achievements earned so far, each as a seat and a title."""

    @property
    def fugitive(self) -> int:
        return self.squares[FUGITIVE]

    @property
    def detectives(self) -> list[Seat]:
        """The seats that detectives hold."""
        return [seat for seat, at in enumerate(self.squares) if seat != FUGITIVE and at != NOWHERE]

    @property
    def escaped(self) -> bool:
        return self.round >= self.rounds and not self.caught

    @property
    def revealed(self) -> bool:
        """Whether everybody may see the fugitive."""
        return self.over or since_sighting(self.round) == 0

    def reach(self, seat: Seat) -> tuple[int, ...]:
        """The squares that a seat may move to."""
        return (QUEEN_MOVES if seat == FUGITIVE else ROOK_MOVES)[self.squares[seat]]

    def placing(self, seat: Seat, square: int) -> "ScotlandState":
        """A copy of the state with the seat on `square`, and without that seat's sealed move."""
        squares = (*self.squares[:seat], square, *self.squares[seat + 1 :])
        plans = tuple(plan for plan in self.plans if plan[0] != seat)
        return replace(self, squares=squares, plans=plans)


def since_sighting(round: int) -> int:
    """How many rounds have passed since the last sighting: a round that reveals the fugitive.

    Before the first sighting, this counts from an imagined one `SIGHTING_EVERY` rounds earlier.
    """
    return (round - FIRST_SIGHTING) % SIGHTING_EVERY


def play_round(before: ScotlandState, moves: Mapping[Seat, int | None]) -> ScotlandState:
    """Make all the moves at once. Only the seats in `moves` are in the round, and can capture."""
    squares = tuple(
        at if (to := moves.get(seat)) is None else to for seat, at in enumerate(before.squares)
    )
    after = replace(before, squares=squares, plans=())
    if detectives := [seat for seat in moves if seat != FUGITIVE]:
        captors = [seat for seat in detectives if squares[seat] == after.fugitive]
        after = replace(after, round=after.round + 1, caught=bool(captors))
        if captors:
            earned = _detectives_feats(before, after, captors)
        else:
            earned = _fugitives_feats(before, after, detectives)
        after = replace(after, feats=tuple(dict.fromkeys((*after.feats, *earned))))
    return replace(after, last_seen=after.fugitive) if after.revealed else after


def _detectives_feats(
    before: ScotlandState, after: ScotlandState, captors: list[Seat]
) -> Iterator[tuple[Seat, str]]:
    for seat in captors:
        yield seat, "Nicked"
        if before.squares[seat] == after.squares[seat]:
            yield seat, "Stakeout"
        if len(captors) > 1:
            yield seat, "Pincer"
        if len(after.detectives) == 1:
            yield seat, "Lone wolf"


def _fugitives_feats(
    before: ScotlandState, after: ScotlandState, detectives: list[Seat]
) -> Iterator[tuple[Seat, str]]:
    if before.fugitive == after.fugitive:
        if before.revealed:
            yield FUGITIVE, "In plain sight"
    elif any(
        (before.squares[seat], after.squares[seat]) == (after.fugitive, before.fugitive)
        for seat in detectives
    ):
        yield FUGITIVE, "Ships in the night"
    if after.escaped:
        yield FUGITIVE, "Clean getaway"
        if len(detectives) == MAX_DETECTIVES:
            yield FUGITIVE, "Most wanted"
