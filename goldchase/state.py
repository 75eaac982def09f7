"""A match of GoldChase as a value. Stores keep it by field name: add, but never rename."""

from msgspec import Struct

from goldchase.maps import Map
from tictac import Chance, Seat


class Digger(Struct, frozen=True, omit_defaults=True):
    """A player, and what they have found."""

    name: str
    at: int
    fools: int = 0
    holding: bool = False


class Chase(Struct, frozen=True, omit_defaults=True):
    """Invariant: either one digger is holding, or `real` is among `gold`."""

    map: Map
    chance: Chance
    gold: tuple[int, ...]
    """Where gold lies, real or not, ascending."""
    real: int | None
    diggers: dict[Seat, Digger] = {}
    """In seat order. Replaced, never changed."""
    gateway: bool = False
    dropped: bool = False
    """Whether the real gold has ever been left behind."""
    winner: Seat | None = None
