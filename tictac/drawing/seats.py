"""How a drawing tells the seats apart: by colour in the terminal, and by symbol on telnet."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tictac.drawing.colors import NEUTRAL
from tictac.rules.panels import Team

SYMBOLS = "@$%&*=~^"


@dataclass(frozen=True)
class Seating:
    """The players' names by seat and, for a drawing in colour, their colours."""

    names: Mapping[int, str]
    colors: Mapping[int, str] | None = None

    @property
    def colored(self) -> bool:
        return self.colors is not None

    def name(self, seat: int) -> str:
        return self.names.get(seat, f"Player {seat + 1}")

    def color(self, seat: int | None) -> str:
        return NEUTRAL if seat is None else (self.colors or {}).get(seat, NEUTRAL)


def symbol(seat: int) -> str:
    """What marks a seat's things where there is no colour."""
    return SYMBOLS[seat] if 0 <= seat < len(SYMBOLS) else chr(ord("a") + seat % 26)


def team_of(teams: Sequence[Team], seats: Collection[int | None]) -> Team | None:
    """The team that has all these seats, if there are any."""
    return next((it for it in teams if seats and set(seats) <= set(it.seats)), None)


def side_of(seat: int, teams: Sequence[Team], role: str) -> str:
    """A player's team and role, in words."""
    team = team_of(teams, [seat])
    return role if team is None or team.name in role else f"{team.name} {role}".rstrip()
