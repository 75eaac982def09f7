"""Reads a game's stored state under today's rules, and compares it with a replayed one.

Equal states need not have equal bytes: a set is encoded in an order that differs between processes.
"""

from collections.abc import Iterable
from typing import Any

import msgspec

from tictac.engine.replay import ReplayError
from tictac.rules.game import AnyGame, Game

CHANGED_SHAPE = "its state no longer fits the rules, which need a new version and migrate_state"


def read(game: AnyGame, version: int, data: bytes) -> Any:
    """Today's state from the bytes that a version stored. Raises ReplayError if there is none."""
    if version != game.version:
        return _migrate(game, version, data)
    try:
        state = game.decode(data)
        # Decoding passes over a field that was renamed or removed, which would lose its value.
        # Only in a format of the game's own can that not be checked.
        whole = _plain(game, data) is data or _holds(game, state, data)
    except Exception as error:
        raise ReplayError(CHANGED_SHAPE) from error
    if not whole:
        raise ReplayError(CHANGED_SHAPE)
    return state


def confirm(game: AnyGame, replayed: Any, data: bytes) -> tuple[Any, bool]:
    """The state that `data` records, and whether a replay that gave `replayed` agrees with it."""
    encoded = game.encode(replayed)
    if encoded == data:
        return replayed, True
    try:
        stored = read(game, game.version, data)
    except ReplayError:
        # A game whose states never come back whole from the store still works by replay.
        if _holds(game, replayed, data):
            return replayed, True
        raise
    if stored == replayed:
        return stored, True
    if stored == game.decode(encoded):
        return replayed, True
    has_no_equality = stored != game.decode(data)
    return stored, has_no_equality and _holds(game, replayed, data)


def check_version(game: AnyGame, version: int) -> None:
    """Raise ReplayError if the game can't take states from that version."""
    versions = f"it follows version {version} of the rules, not {game.version}"
    if version > game.version:
        raise ReplayError(f"{versions}, and can't go back to an earlier version")
    if version < game.version and type(game).migrate_state is Game.migrate_state:
        raise ReplayError(f"{versions}, and {game.name} has no migrate_state")


def _migrate(game: AnyGame, version: int, data: bytes) -> Any:
    check_version(game, version)
    migration = f"migrate_state from version {version} to {game.version}"
    try:
        state = game.migrate_state(version, _plain(game, data))
    except Exception as error:
        raise ReplayError(f"{migration} raised {type(error).__name__}") from error
    wrong = f"{migration} returned a {type(state).__name__} that is not a state of {game.name}"
    try:
        # This also turns the lists and dicts in it into the tuples and classes that it declares.
        stored = game.decode(game.encode(state))
    except Exception as error:
        raise ReplayError(wrong) from error
    if type(stored) is not type(state):
        raise ReplayError(wrong)
    given, kept = (_plain(game, game.encode(it)) for it in (state, stored))
    if (field := _dropped_field(given, kept)) is not None:
        raise ReplayError(f"{migration} kept the field {field}, which {game.name} no longer has")
    return stored


def _dropped_field(given: Any, kept: Any) -> str | None:
    """A field of a dict that decoding has passed over, because its class has no such field."""
    pairs: Iterable[tuple[Any, Any]] = ()
    if isinstance(given, dict) and isinstance(kept, dict):
        if lost := [key for key in given if key not in kept and str(key).isidentifier()]:
            return str(lost[0])
        pairs = ((value, kept.get(key)) for key, value in given.items())
    elif isinstance(given, list) and isinstance(kept, list):
        pairs = zip(given, kept, strict=False)
    return next(filter(None, (_dropped_field(*pair) for pair in pairs)), None)


def _plain(game: AnyGame, data: bytes) -> Any:
    """The data as dicts and lists, or the bytes themselves if they are in the game's own format."""
    readers: list[Any] = [msgspec.msgpack.decode, msgspec.json.decode]
    # A single digit is valid in both formats, and only a game's own `encode` writes JSON.
    for reader in readers if type(game).encode is Game.encode else reversed(readers):
        try:
            return reader(data)
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue
    return data


def _holds(game: AnyGame, state: Any, data: bytes) -> bool:
    """Whether the state has every value that the data has, though perhaps in another order."""
    encoded = game.encode(state)
    return encoded == data or _contains(_plain(game, encoded), _plain(game, data))


def _contains(value: Any, stored: Any) -> bool:
    if isinstance(stored, dict) and isinstance(value, dict):
        return all(key in value and _contains(value[key], it) for key, it in stored.items())
    if isinstance(stored, list) and isinstance(value, list):
        return len(stored) == len(value) and (
            all(map(_contains, value, stored))
            or all(map(_contains, sorted(value, key=_order), sorted(stored, key=_order)))
        )
    return bool(value == stored) or repr(value) == repr(stored)  # NaN equals nothing.


def _order(value: Any) -> str:
    """A sort key that does not depend on the order of anything within the value."""
    if isinstance(value, dict):
        return str([_order(it) for it in value.values()])
    return str(sorted(map(_order, value))) if isinstance(value, list) else repr(value)
