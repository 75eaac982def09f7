"""Reading the values that follow a verb."""

import re
from collections.abc import Collection
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tictac.protocol.commands import Play, Pointing
from tictac.protocol.errors import ProtocolError
from tictac.rules.view import Pos

MAX_KEY = 64
MAX_PAGE = 1000
MAX_SECONDS = 30 * 24 * 3600

_argument = re.compile(r'[^ ="]+="(?:[^"\\]|\\.)*"(?= |$)|[^ ]+').findall
_number = re.compile(r"[0-9]{1,10}(\.[0-9]{1,6})?").fullmatch
_brackets = re.compile(r'"(?:[^"\\]|\\.)*"?|[][{}]').findall

_Coordinate = Annotated[int, Meta(ge=-(2**31), lt=2**31)]


class _Place(Struct):
    x: _Coordinate
    y: _Coordinate | None = None
    z: _Coordinate | None = None


class _GenericMove(Struct):
    pos1: _Place | None = None
    pos2: _Place | None = None
    piece: str | int | None = msgspec.field(default=None, name="pieceID")
    match: str | None = msgspec.field(default=None, name="instanceID")
    play: Any = None
    key: str | int | None = None


_decode_move = msgspec.json.Decoder(_GenericMove).decode


def split_options(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """The plain words, and the `key=value` ones, whose values may be JSON strings."""
    plain: list[str] = []
    options: dict[str, str] = {}
    for word in _argument(" ".join(words)) if words else ():
        key, equals, value = word.partition("=")
        if not equals:
            plain.append(word)
        elif not key or key.lower() in options:
            raise ProtocolError(f"{word} needs a name of its own before the = sign.")
        else:
            options[key.lower()] = _unquote(value) if value.startswith('"') else value
    return plain, options


def only(options: dict[str, str], known: Collection[str]) -> None:
    """Refuse options that the command does not have."""
    for key in options:
        if key not in known:
            raise ProtocolError(f"There is no option called {key} here.")


def seconds(name: str, value: str | None) -> float | None:
    if value is None:
        return None
    if not _number(value) or float(value) > MAX_SECONDS:
        raise ProtocolError(f"{name} is a number of seconds, from 0 to {MAX_SECONDS}.")
    return float(value)


def page_size(value: str | None) -> int:
    """How many entries to list. More than the most is read as the most."""
    if value is None:
        return 100
    if not _number(value) or "." in value or int(value) < 1:
        raise ProtocolError(f"limit is a whole number from 1 to {MAX_PAGE}.")
    return min(int(value), MAX_PAGE)


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    if value.lower() not in choices:
        raise ProtocolError(f"{name} is one of {', '.join(choices)}.")
    return value.lower()


def move_key(key: str) -> str:
    if not 0 < len(key.encode()) <= MAX_KEY:
        raise ProtocolError(f"A key is 1 to {MAX_KEY} bytes long.")
    return key


def json_move(match: str, text: str, key: str, max_depth: int) -> Play:
    """A move in the generic JSON form."""
    if _depth(text) > max_depth:
        raise ProtocolError(f"That JSON is nested more than {max_depth} deep.")
    try:
        move = _decode_move(text)
    except msgspec.DecodeError as error:
        raise ProtocolError(f"That is not a JSON move: {error}.") from None
    if move.match and move.match.lower() != match:
        raise ProtocolError("instanceID names another match than the command does.")
    if not key and move.key is not None:
        key = move_key(str(move.key))
    play = str(move.play) if type(move.play) in (str, int) else ""
    piece = "" if move.piece is None else str(move.piece)
    if move.pos1 is not None or (piece and not play):
        return Play(match, play, key, Pointing(_pos(move.pos1), _pos(move.pos2), piece))
    if not play:
        raise ProtocolError('A JSON move needs pos1, such as {"pos1":{"x":0,"y":0}}, or play.')
    return Play(match, play, key)


def _pos(place: _Place | None) -> Pos | None:
    return None if place is None else Pos(place.x, place.y or 0, place.z or 0)


def _depth(text: str) -> int:
    depth = deepest = 0
    for token in _brackets(text):
        depth += (token in "[{") - (token in "]}")
        deepest = max(deepest, depth)
    return deepest


def _unquote(value: str) -> str:
    try:
        return msgspec.json.decode(value, type=str)
    except msgspec.DecodeError:
        raise ProtocolError(f"{value} starts with a quote, but is not a JSON string.") from None
