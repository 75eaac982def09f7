"""What one viewer may see of a match, in forms that every client can draw.

A colour is `#rrggbb`. Left empty, the client picks one, by seat where there is one. A picture is
the name of a file in the game's folder of pictures. Where it can't be shown, the text is.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from tictac.rules import filling
from tictac.rules.blanks import Blank
from tictac.rules.maps import Map
from tictac.rules.panels import Score, Table

CORE_FIELDS = frozenset(
    {"game", "seq", "status", "node", "players", "turn", "winner", "reason", "code", "event"}
)
"""Fields that the server writes into a state, and which a game's own fields may not be named."""
LOG_LINES = 50
"""How many of the last lines of a view's log are sent."""

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "T", "J", "Q", "K")


class Pos(Struct, frozen=True, omit_defaults=True, gc=False):
    """A cell of the board: column `x` and row `y`, from 0 at the top left."""

    x: int
    y: int
    z: int = 0


class Tile(Struct, frozen=True, omit_defaults=True):
    """How one kind of terrain looks: a character for terminals, and a colour."""

    glyph: str = " "
    color: str = ""
    label: str = ""
    picture: str = ""


class Board(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """A grid of cells."""

    cols: int
    rows: int
    style: Literal["lines", "checkered", "plain"] = "lines"
    first_number: int | None = None
    """The number of the top left cell, if moves name cells by number, row by row."""
    terrain: Sequence[str] = ()
    """One string a row, one character a cell; `tiles` says how each character looks."""
    tiles: Mapping[str, Tile] = {}
    col_names: Sequence[str] = ()
    """The columns' names from the left, if moves name columns."""
    row_names: Sequence[str] = ()
    """The rows' names from the top, if moves name rows."""
    far_seats: Sequence[int] = ()
    """The seats that sit at the top edge. Clients turn the board round for them."""
    intersections: bool = False
    """Whether pieces stand where the lines cross, as in go."""
    stars: Sequence[Pos] = ()
    """The intersections that carry a dot."""

    def cell_name(self, pos: Pos) -> str:
        """What a Pick calls a cell: its number, or its column's name and its row's, or `x,y`."""
        if self.first_number is not None:
            return str(self.first_number + pos.y * self.cols + pos.x)
        if self.col_names and self.row_names:
            return self.col_names[pos.x] + self.row_names[pos.y]
        return f"{pos.x},{pos.y}"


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
    span: Sequence[Pos] = ()
    """The other cells that it covers. Pieces that share a cell are stacked, the last on top."""
    count: int | None = None
    picture: str = ""


class Mark(Struct, frozen=True, omit_defaults=True):
    """A sign on a cell of the main board: the last move, an alert such as check, or its owner."""

    pos: Pos
    kind: str = "last"
    """`last`, `alert` or `owned`. Where no mark is `last`, clients mark the cells that changed."""
    color: str = ""
    label: str = ""
    """What a screen reader says of it."""


class Grid(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="grid"):
    """One of a view's `boards`: a grid with a name, and its pieces."""

    name: str
    board: Board
    pieces: Sequence[Piece] = ()


class Card(Struct, frozen=True, omit_defaults=True):
    """A card; `Card()` is one that lies face down."""

    label: str = ""
    color: str = ""
    id: str = ""
    text: str = ""
    """Smaller words under the label."""
    fill: str = ""
    """The colour of the card itself. `color` is that of its label."""
    faded: bool = False
    seat: int | None = None
    """Who played it, in a trick."""
    picture: str = ""
    face: str = ""
    """What `standard` and `die` set, so that clients draw the real thing: `QH`, or `die5`."""
    count: int | None = None
    """How many like cards this one stands for."""

    @classmethod
    def standard(cls, code: str, seat: int | None = None) -> "Card":
        """A card of the usual deck, from its rank and suit: `2C`, `10S`, `QH`. That is its id."""
        rank, suit = code[:-1].upper(), code[-1:].upper()
        if rank not in _RANKS or suit not in _SUITS:
            raise ValueError(f"{code!r} is not a rank and a suit, such as 2C, 10S or QH.")
        rank, color = rank.replace("T", "10"), "#c81e1e" if suit in "HD" else "#18181b"
        return cls(rank + _SUITS[suit], color, code, seat=seat, face=rank + suit)

    @classmethod
    def die(cls, value: int, id: str = "") -> "Card":
        """A die that shows this number. It lies in a zone, as a card does."""
        return cls(str(value), id=id, face=f"die{value}")


class Zone(Struct, frozen=True, omit_defaults=True):
    """A hand, a pile or a trick. With a seat, clients show it under that player's name."""

    name: str
    cards: Sequence[Card] = ()
    seat: int | None = None
    layout: Literal["hand", "pile", "row", "grid"] = "hand"
    """A hand's cards may overlap, and a row's don't. A pile shows its last card and its size."""
    cols: int = 5
    """How many cards lie side by side in a grid."""


class Action(Struct, frozen=True, omit_defaults=True):
    """A legal move: the text that plays it, and how a client may offer it."""

    move: str
    label: str = ""
    to: Pos | None = None
    """The cell to click."""
    origin: Pos | None = None
    """The cell that the move starts from, if it has one."""
    piece: str = ""
    """The id of the piece or card that the move plays."""
    keys: Sequence[str] = ()
    """Keys that play the move: characters, or `left`, `right`, `up`, `down` and `space`."""
    blanks: Mapping[str, Blank] = {}
    """What the player fills in, by name. Each is a word `{name}` in `move`, but not its first."""
    main: bool = False
    """Whether this is the move that the player most likely wants. Clients put it first."""
    place: str = ""
    """The id of the place or the link to click, on a Map."""
    board: str = ""
    """The name of the Grid that `to` and `origin` are on. By default, it is the main board."""
    picture: str = ""
    """Shown where moves share their cells, as promotions do, and the player must choose."""

    def __hash__(self) -> int:  # Programs keep actions in sets, and `blanks` has no hash.
        return hash((self.move, self.to, self.origin))

    def fill(self, **values: object) -> "Action":
        """This move with a value in each blank: text, a number, a list, or a dict of amounts.

        Raises ValueError, with a sentence that names the blank, if a value does not fit.
        """
        return replace(self, move=filling.with_values(self.move, self.blanks, values), blanks={})


class View(Struct, frozen=True):
    """What one viewer is shown of a state. Whatever is not put here stays secret."""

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
    """Like `status`, but for fields that never change. A viewer is sent them only on arriving."""
    boards: Sequence[Grid | Map] = ()
    """Boards beside `board`, or in its place."""
    scores: Sequence[Score] = ()
    tables: Sequence[Table] = ()
    log: Sequence[str] = ()
    """What has happened, oldest first."""
    marks: Sequence[Mark] = ()

    def __post_init__(self) -> None:
        if not (CORE_FIELDS.isdisjoint(self.status) and CORE_FIELDS.isdisjoint(self.fixed)):
            taken = sorted(CORE_FIELDS.intersection([*self.status, *self.fixed]))
            raise ValueError(f"The server writes {taken} itself; give your field another name.")
