"""All that a thinking bot is told. It crosses a pipe to another process."""

from msgspec import Struct

from tictac.rules.view import Action, View


class Puzzle(Struct, frozen=True):
    """`state` is given only for a game that has declared that nothing in it is secret."""

    game: str
    seat: int
    view: View
    actions: list[Action]
    state: bytes | None = None


class Briefing(Struct, frozen=True):
    """How a thinking process finds the same games as its node."""

    files: list[str]
    settings: list[tuple[str, str, str]]
