"""Maps: places that lie anywhere, the links between them, and the markers on both."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct


class Place(Struct, frozen=True, omit_defaults=True):
    """A place, with its centre at `x` to the right and `y` downwards, in any unit.

    Its id is one word, which players type. A `hex` has a corner at the top, and its corners lie 1
    from its centre. A `dot` is a crossing that is drawn small, and any other is sized to fit.
    """

    id: str
    x: float
    y: float
    label: str = ""
    color: str = ""
    shape: Literal["circle", "square", "hex", "dot"] = "circle"
    badge: str = ""
    """A number or a few letters that stand out, in the middle."""
    picture: str = ""


class Link(Struct, frozen=True, omit_defaults=True):
    """A line between the places `a` and `b`. With an id, it can be picked."""

    a: str
    b: str
    id: str = ""
    seat: int | None = None
    """Who holds it. A link that is held is drawn thick, in that seat's colour."""
    color: str = ""
    label: str = ""


class Marker(Struct, frozen=True, omit_defaults=True):
    """Something that stands `at` a place or a link. Its id stays the same when it moves."""

    id: str
    at: str
    glyph: str
    seat: int | None = None
    color: str = ""
    label: str = ""
    shape: Literal["disc", "square", "house", "tower", "pawn", "glyph"] = "disc"
    faded: bool = False
    count: int | None = None
    picture: str = ""


class Map(Struct, frozen=True, omit_defaults=True, rename="camel", tag_field="kind", tag="map"):
    """One of a view's `boards`."""

    name: str
    places: Sequence[Place]
    links: Sequence[Link] = ()
    markers: Sequence[Marker] = ()
    color: str = ""
    """The colour of the background."""
    picture: str = ""
    """A picture that is stretched behind the places. `size` says how far."""
    replaces_board: bool = False
    """Whether this is drawn in place of the view's `board`, which is then for programs alone."""
    size: tuple[float, float] | None = None
    """A width and a height, in the places' unit. The picture covers from 0, 0 to that point."""
