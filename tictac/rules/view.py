"""What one viewer may see of a match, in forms that every client can draw.

A colour is `#rrggbb`. Left empty, the client picks one, by seat where there is one.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

CORE_FIELDS = frozenset(
    {"game", "seq", "status", "node", "players", "turn", "winner", "reason", "code", "event"}
)


class Pos(Struct, frozen=True, omit_defaults=True, gc=False):
    """Column and row, from 0 at the top left."""

    x: int
    y: int
    z: int = 0


class Tile(Struct, frozen=True, omit_defaults=True):
    """How one kind of terrain looks: a character for terminals, and a colour."""

    glyph: str = " "
    color: str = ""


class Board(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """A grid, which stays the same for the whole match."""

    cols: int
    rows: int
    style: Literal["lines", "checkered", "plain"] = "lines"
    first_number: int | None = None
    """If moves name cells by number, row by row: the top left one's."""
    terrain: Sequence[str] = ()
    """One string a row, one character a cell; `tiles` says how each character looks."""
    tiles: Mapping[str, Tile] = {}
    col_names: Sequence[str] = ()
    """If moves name columns: their names, from the left."""
    row_names: Sequence[str] = ()
    """If moves name rows: their names, from the top."""


class Piece(Struct, frozen=True, omit_defaults=True):
    """Something on the board. Its id stays the same when it moves."""

    id: str
    pos: Pos
    glyph: str
    seat: int | None = None
    color: str = ""
    label: str = ""
    shape: Literal["glyph", "disc"] = "glyph"
    faded: bool = False


class Card(Struct, frozen=True, omit_defaults=True):
    """A card; `Card()` is one that lies face down."""

    label: str = ""
    color: str = ""
    id: str = ""


class Zone(Struct, frozen=True, omit_defaults=True):
    """A hand, a pile or a trick. With a seat, clients show it under that player's name."""

    name: str
    cards: Sequence[Card] = ()
    seat: int | None = None


class Action(Struct, frozen=True, omit_defaults=True):
    """A legal move: the text that plays it, and how a client may offer it."""

    move: str
    label: str = ""
    to: Pos | None = None
    """The cell to click."""
    origin: Pos | None = None
    """The cell that the move starts from, if it has one."""
    piece: str = ""
    """The id of the piece or card that it plays."""
    keys: Sequence[str] = ()
    """Keys that play it: characters, or `left`, `right`, `up`, `down` and `space`."""


class View(Struct, frozen=True):
    """All that leaves a match. Whatever is not put here stays secret."""

    status: Mapping[str, Any] = {}
    """The game's own fields: text, numbers, None, and lists or dicts of those."""
    board: Board | None = None
    pieces: Sequence[Piece] = ()
    zones: Sequence[Zone] = ()
    caption: str = ""
    """One line for a person, such as the round or what to do next."""
    text: str = ""
    """A picture in fixed-width text, for games that have no board to draw."""
    fixed: Mapping[str, Any] = {}
    """Like `status`, but never changing, so sent only on arriving at the match."""

    def __post_init__(self) -> None:
        if not (CORE_FIELDS.isdisjoint(self.status) and CORE_FIELDS.isdisjoint(self.fixed)):
            taken = sorted(CORE_FIELDS.intersection([*self.status, *self.fixed]))
            raise ValueError(f"The server writes {taken} itself; give your field another name.")
