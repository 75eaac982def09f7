"""Samples of a state: what it could be, for all that one seat knows."""

import copy
import dataclasses
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Game, Seat

_PLAIN = frozenset({str, int, float, bool, bytes, type(None)})


def can_resample(game: AnyGame) -> bool:
    return type(game).resample_hidden is not Game.resample_hidden


def sample(game: AnyGame, state: Any, seat: Seat, new_chance: Callable[[], Chance]) -> Any:
    """A resampled state that foretells no draw, even if the game has left its Chance in it."""
    return with_chance(game.resample_hidden(state, seat, new_chance()), new_chance)


def with_chance(value: Any, new_chance: Callable[[], Chance]) -> Any:
    """The value with each Chance in it replaced. The parts that have none are not copied."""
    if isinstance(value, Chance):
        return new_chance()
    changed = {
        key: new
        for key, part in parts_of(value).items()
        if type(part) not in _PLAIN and (new := with_chance(part, new_chance)) is not part
    }
    if not changed:
        return value
    if isinstance(value, Struct):
        return replace(value, **changed)
    if isinstance(value, tuple):
        items = [changed.get(at, part) for at, part in enumerate(value)]
        return getattr(value, "_make", tuple)(items)
    value = copy.copy(value)
    for key, part in changed.items():
        if isinstance(value, dict | list):
            value[key] = part
        else:
            object.__setattr__(value, key, part)  # It may be frozen.
    return value


def parts_of(value: Any) -> dict[Any, Any]:
    """What a dict, a sequence or a record holds, by key, index or field. Any other has nothing."""
    if isinstance(value, dict):
        return value
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    if isinstance(value, Struct):
        return asdict(value)
    if dataclasses.is_dataclass(value):
        return {it.name: getattr(value, it.name) for it in dataclasses.fields(value)}
    return {}
