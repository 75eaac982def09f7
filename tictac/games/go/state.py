"""The state of a match of go, and its bytes in the store."""

import struct
from collections.abc import Iterator
from hashlib import blake2b
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from tictac import Seat
from tictac.games.go.handicap import handicap_stones
from tictac.games.go.options import GoOptions
from tictac.games.go.points import LARGEST, STRIDE, Point, Points, whole_board

BLACK, WHITE = 0, 1
COLORS = ("Black", "White")
PASS = LARGEST * STRIDE
"""Stands for the point of a move that places no stone."""

_SET_BYTES = (LARGEST * STRIDE + 7) // 8
_DIGEST_BYTES = 6
_ENTRY = struct.Struct(f">HH{_DIGEST_BYTES}s")
"""A move in `history`: its point, how many it captured, and a digest of the board before it."""


class PastMove(NamedTuple):
    number: int
    """From 1."""
    seat: Seat
    point: Point
    captured: int


class GoState(Struct, frozen=True):
    """A match. Each pair has Black's value and then White's."""

    options: GoOptions
    stones: tuple[Points, Points]
    history: bytes = b""
    """The moves so far, passes included. The players always alternate."""
    cleared: Points = 0
    """Where a stone was ever captured. Only a move there can repeat a position."""
    prisoners: tuple[int, int] = (0, 0)
    """How many stones each side has captured."""
    stage: Literal["play", "counting", "over"] = "play"
    resumptions: tuple[tuple[int, Seat], ...] = ()
    """Each time that play was resumed: after how many moves, and by whom."""
    dead: Points = 0
    toggles: tuple[tuple[Seat, Point], ...] = ()
    """Who has marked or unmarked the group at which point, in this count."""
    accepted: tuple[Seat, ...] = ()

    @property
    def board(self) -> Points:
        return whole_board(self.options.size)

    @property
    def occupied(self) -> Points:
        return self.stones[BLACK] | self.stones[WHITE]

    @property
    def move_count(self) -> int:
        return len(self.history) // _ENTRY.size

    @property
    def mover(self) -> Seat:
        """Whose move it is, or will be if play is resumed."""
        return self._seat_after(self.move_count)

    @property
    def resumed_at(self) -> int:
        """How many moves had been made when play was last resumed."""
        return self.resumptions[-1][0] if self.resumptions else 0

    @property
    def last_move(self) -> PastMove | None:
        return next(self.moves(since=max(0, self.move_count - 1)), None)

    @property
    def follows_pass(self) -> bool:
        """Whether a pass now would be the second in a row."""
        last = self.last_move
        return last is not None and last.point == PASS and last.number > self.resumed_at

    def moves(self, since: int = 0) -> Iterator[PastMove]:
        """The moves after the first `since`."""
        entries = _ENTRY.iter_unpack(self.history[since * _ENTRY.size :])
        for before, (point, captured, _) in enumerate(entries, since):
            yield PastMove(before + 1, self._seat_after(before), point, captured)

    def history_with(self, point: Point, captured: int) -> bytes:
        return self.history + _ENTRY.pack(point, captured, _digest(self.stones))

    def moves_before(self, stones: tuple[Points, Points]) -> int | None:
        """After how many moves the board last looked like this, if it ever did."""
        found = self.history.rfind(_digest(stones))
        return None if found < 0 else found // _ENTRY.size

    def _seat_after(self, moves: int) -> Seat:
        return (moves + (self.options.handicap > 1)) % 2


def opening_state(options: GoOptions) -> GoState:
    return GoState(options, (handicap_stones(options.size, options.handicap), 0))


def _digest(stones: tuple[Points, Points]) -> bytes:
    return blake2b(
        _packed(stones[BLACK]) + _packed(stones[WHITE]), digest_size=_DIGEST_BYTES
    ).digest()


class _StoredGo(Struct, frozen=True, array_like=True):
    """All but the history. What changes most often comes first."""

    black: bytes
    white: bytes
    prisoners: tuple[int, int]
    cleared: bytes
    stage: Literal["play", "counting", "over"]
    accepted: tuple[Seat, ...]
    dead: bytes
    toggles: tuple[tuple[Seat, Point], ...]
    resumptions: tuple[tuple[int, Seat], ...]
    options: GoOptions


def to_bytes(state: GoState) -> bytes:
    """The history, the rest, and the length of the rest.

    The store keeps only what lies between the first change and the last, so nothing that changes
    may come before the history, not even its length.
    """
    rest = msgspec.msgpack.encode(
        _StoredGo(
            _packed(state.stones[BLACK]),
            _packed(state.stones[WHITE]),
            state.prisoners,
            _packed(state.cleared),
            state.stage,
            state.accepted,
            _packed(state.dead),
            state.toggles,
            state.resumptions,
            state.options,
        )
    )
    return state.history + rest + len(rest).to_bytes(2)


def from_bytes(data: bytes) -> GoState:
    split = len(data) - 2 - int.from_bytes(data[-2:])
    rest = msgspec.msgpack.decode(data[split:-2], type=_StoredGo)
    return GoState(
        rest.options,
        (int.from_bytes(rest.black), int.from_bytes(rest.white)),
        data[:split],
        int.from_bytes(rest.cleared),
        rest.prisoners,
        rest.stage,
        rest.resumptions,
        int.from_bytes(rest.dead),
        rest.toggles,
        rest.accepted,
    )


def _packed(points: Points) -> bytes:
    return points.to_bytes(_SET_BYTES)
