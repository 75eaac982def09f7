"""Finds leaks in views and legal moves: `resample_hidden` must leave them as they are."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tictac.engine.naming import named
from tictac.engine.state import MatchState
from tictac.rules.added_names import teams_of
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat
from tictac.rules.sampling import parts_of
from tictac.rules.view import LOG_LINES
from tictac.testing.faults import Fault, brief

ADVICE = "Leave the secret out or, if it is meant to be known, have resample_hidden keep it."


def resampled(
    game: AnyGame, match: MatchState, viewer: Seat | None, new_chance: Callable[[], Chance]
) -> MatchState:
    return replace(match, state=game.resample_hidden(match.state, viewer, new_chance()))


def shown(game: AnyGame, match: MatchState, viewer: Seat | None) -> dict[str, Any]:
    """All that a viewer is sent of a state, by the rule that gives it."""
    state, is_playing = match.state, match.phase == "playing"
    view = game.view(state, None if game.open_information else viewer)
    turn = game.turn(state) if is_playing else None
    actions = game.legal_moves(state, viewer) if viewer is not None and viewer in match.turn else ()
    return {
        "view": replace(view, log=view.log[-LOG_LINES:]),
        "legal_moves": list(actions),
        "turn": turn and list(turn),
        "teams": list(teams_of(game, state)) if is_playing else [],
    }


def leak(match: MatchState, viewer: Seat | None, true: Any, sampled: Any) -> Fault | None:
    """The fault, if what is `shown` of the true state and of a sample differ."""
    if (found := difference(true, sampled)) is None:
        return None
    field, one, other = named(list(found), match)
    detail = (
        f"{field[1:]} tells {called(match, viewer)} a secret. It is\n    {brief(one)}\n"
        f"and after resample_hidden it is\n    {brief(other)}\n{ADVICE}"
    )
    return Fault("leaks", detail, re.sub(r"\[.*?\]", "", field))


def difference(one: Any, other: Any, field: str = "") -> tuple[str, Any, Any] | None:
    """The first field in which two values differ, with both its values.

    A list and a tuple are sent alike, and the order of a dict's keys means nothing.
    """
    if one == other or (one in ([], ()) and other in ([], ())):
        return None
    ours, theirs = parts_of(one), parts_of(other)
    if not ours or ours.keys() != theirs.keys():
        return field, one, other
    for key, part in ours.items():
        step = f".{key}" if str(key).isidentifier() else f"[{key!r}]"
        if found := difference(part, theirs[key], field + step):
            return found
    return None


def called(match: MatchState, viewer: Seat | None) -> str:
    return "an observer" if viewer is None else match.player(viewer).name
