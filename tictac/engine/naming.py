"""Writes the players' names into what a game shows, wherever it has used `name_of`."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from tictac.engine.state import MatchState
from tictac.rules.names import mentions_player, with_names

T = TypeVar("T")

_encode = msgspec.json.Encoder(enc_hook=str).encode


def named(value: T, match: MatchState) -> T:
    """The text, view or list with the names in it."""
    # Encoding is much quicker than a walk in Python, and most values name nobody.
    if not mentions_player(value if isinstance(value, str) else _encode(value).decode()):
        return value
    return cast(T, _named(value, {seat: it.name for seat, it in enumerate(match.seats) if it}))


def _named(value: Any, names: Mapping[int, str]) -> Any:
    if isinstance(value, str):
        return with_names(value, names)
    if not mentions_player(_encode(value).decode()):
        return value
    if isinstance(value, Struct):
        return replace(value, **_named(asdict(value), names))
    if isinstance(value, Mapping):
        return {key: _named(item, names) for key, item in value.items()}
    return [_named(item, names) for item in value]
