"""The state of a GoldChase match. Fields are stored by name: never change a stored name."""

from msgspec import Struct, field

from goldchase.maps import GoldMap
from tictac import Chance, Seat


class GoldPlayer(Struct, frozen=True, omit_defaults=True):
    """A player on cell `at`, who has taken `fools` fool's golds and may hold the real gold."""

    name: str
    at: int
    fools: int = 0
    holding: bool = False


class GoldState(Struct, frozen=True, omit_defaults=True):
    """The map, the gold and the players.

    Invariant: either one player is `holding`, or `real` is among `gold`.
    """

    map: GoldMap
    chance: Chance
    gold: tuple[int, ...]
    """The cells that hold gold, real or not, ascending."""
    real: int | None
    """The cell of the real gold; None while a player holds it."""
    players: dict[Seat, GoldPlayer] = field(default_factory=dict, name="diggers")
    """In seat order, and never changed in place. The field's stored name is `diggers`."""
    gateway: bool = False
    dropped: bool = False
    """Whether a player has ever left the match while holding the real gold."""
    winner: Seat | None = None
