"""Reading a move that is given as JSON, by position, by piece or as text."""

import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tictac.protocol.commands import MoveByPosition, Play
from tictac.protocol.errors import ProtocolError
from tictac.rules.view import Pos

MAX_KEY = 64

_brackets = re.compile(r'"(?:[^"\\]|\\.)*"?|[][{}]').findall
_closes_its_strings = re.compile(r'(?:[^"]|"(?:[^"\\]|\\.)*")*').fullmatch

_Coordinate = Annotated[int, Meta(ge=-(2**31), lt=2**31)]


class _Place(Struct):
    """A position in a JSON move."""

    x: _Coordinate
    y: _Coordinate | None = None
    z: _Coordinate | None = None


class _GenericMove(Struct):
    """A JSON move, as the client wrote it."""

    pos1: _Place | None = None
    pos2: _Place | None = None
    piece: str | int | None = msgspec.field(default=None, name="pieceID")
    match: str | None = msgspec.field(default=None, name="instanceID")
    play: Any = None
    key: str | int | None = None


_decode_move = msgspec.json.Decoder(_GenericMove).decode


def move_key(key: str) -> str:
    """Check a key, which a client adds to a move so that it can safely send it again."""
    if not 0 < len(key.encode()) <= MAX_KEY:
        raise ProtocolError(f"A key is 1 to {MAX_KEY} bytes long.")
    return key


def ends_in_json_string(text: str) -> bool:
    """Whether this is the start of a JSON move that breaks off inside a string."""
    return text.startswith("{") and not _closes_its_strings(text)


def json_move(match: str, text: str, key: str, max_depth: int) -> Play:
    """The command for a JSON move. A `key` from the command line wins over one in the JSON."""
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
        return Play(match, play, key, MoveByPosition(_pos(move.pos1), _pos(move.pos2), piece))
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
