"""Reads `roles`, `teams`, `pictures` and `bot_levels`, which Game gained after its first release.

An earlier game may use those names for things of its own. What does not have the form that Game
describes is taken for such a thing, and left alone.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, Final

from tictac.rules.game import AnyGame, Game
from tictac.rules.panels import Team

_NO_ROLES: Final = Game.roles


def roles_of(game: AnyGame) -> Mapping[str, int]:
    """The roles that players choose from. Together they have room for `max_seats` players."""
    roles: Any = game.roles
    if roles is _NO_ROLES or not isinstance(roles, Mapping):
        return _NO_ROLES
    counted = all(type(it) is str and type(most) is int and most > 0 for it, most in roles.items())
    return roles if counted and sum(roles.values()) >= game.max_seats else _NO_ROLES


def has_unfit_roles(game: AnyGame) -> bool:
    """Whether `roles` lists something that is not offered, perhaps by the author's mistake."""
    return isinstance(game.roles, Collection) and len(game.roles) > 0 and not roles_of(game)


def teams_of(game: AnyGame, state: Any) -> Sequence[Team]:
    """Who plays together."""
    if declares_teams(game):
        return game.teams(state)
    try:
        found = list(game.teams(state))
    except Exception:
        return ()
    return found if all(isinstance(it, Team) for it in found) else ()


def declares_teams(game: AnyGame) -> bool:
    """Whether `teams` is surely meant to return Teams, so that a fault in it is the game's.

    It is if its module has imported Team, or if `tictac check` has wrapped it.
    """
    teams: Any = game.teams
    return getattr(teams, "__globals__", {}).get("Team") is Team or isinstance(teams, partial)


def pictures_of(game: AnyGame) -> str:
    """The folder of the game's pictures, or "" if it has none."""
    return game.pictures if isinstance(game.pictures, str) else ""


def searches_at_levels(game: AnyGame) -> bool:
    """Whether the game has a search of its own, which may be given the true state."""
    return bool(game.open_information) and type(game).search_at_level is not Game.search_at_level


def bot_levels_of(game: AnyGame) -> list[str]:
    """The game's own levels for a bot."""
    return list(game.bot_levels) if searches_at_levels(game) else []


def is_added_game(game: AnyGame) -> bool:
    """Whether this is the built-in chess or go, which the first release lacked.

    A user's own game may therefore have the same name.
    """
    return type(game).__module__.startswith(("tictac.games.chess.", "tictac.games.go."))
