"""Mistake, and the mistakes in a game's options, roles and teams."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from tictac.rules.added_names import has_unfit_roles
from tictac.rules.game import AnyGame, Seat
from tictac.rules.options import Option
from tictac.rules.panels import Team

T = TypeVar("T")

_is_color = re.compile("(#[0-9a-fA-F]{6})?").fullmatch


class Mistake(NamedTuple):
    """Something that has the right type, but that clients can't use. `kind` groups its repeats."""

    kind: str
    sentence: str
    is_fault: bool = True
    """Otherwise it is a warning, because the first release let it pass."""


def in_attributes(game: AnyGame) -> Iterator[Mistake]:
    for name, option in game.options.items():
        if isinstance(option, Option) and option.read(str(option.default)) is None:
            allowed = "one of its choices" if option.kind == "choice" else option.allowed
            yield Mistake(
                "default", f"the default of the option {name} is {option.default!r}, not {allowed}."
            )
    if has_unfit_roles(game):
        sentence = "roles must have room for one in each, and for max_seats in all, to be offered."
        yield Mistake("roles", sentence, is_fault=False)


def in_teams(teams: Sequence[Team], seats: int) -> Iterator[Mistake]:
    for team in teams:
        yield from bad_color(f"the team {team.name!r}", team.color)
        for seat in team.seats:
            yield from unknown_seat(f"the team {team.name!r}", seat, seats)
    for seat in repeated(seat for team in teams for seat in team.seats):
        yield Mistake("two teams", f"teams lists seat {seat} twice.")


def bad_color(what: str, color: str, is_fault: bool = True) -> Iterator[Mistake]:
    if not _is_color(color):
        yield Mistake("colour", f"{what} has the colour {color!r}. A colour is #rrggbb.", is_fault)


def unknown_seat(what: str, seat: Seat | None, seats: int) -> Iterator[Mistake]:
    if seat is not None and not 0 <= seat < seats:
        yield Mistake("seat", f"{what} has seat {seat}, but the seats are 0 to {seats - 1}.")


def repeated(items: Iterable[T]) -> list[T]:
    return [item for item, count in Counter(items).items() if count > 1]
