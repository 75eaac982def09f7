"""The figures beside a board: scores, teams and small tables."""

from collections.abc import Sequence

from msgspec import Struct


class Score(Struct, frozen=True, omit_defaults=True):
    """A score or a counter: of one seat or, with no seat, of the whole match."""

    label: str
    value: int | float | str
    seat: int | None = None
    color: str = ""


class Team(Struct, frozen=True, omit_defaults=True):
    """Seats that play together."""

    name: str
    seats: Sequence[int]
    color: str = ""


class Table(Struct, frozen=True, omit_defaults=True):
    """A small table, such as a list of prices. `columns` are its headings, if it has any."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[int | float | str]]
