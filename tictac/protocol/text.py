"""Writes values for the protocol, escaped so that none can break a line or control a terminal."""

import json
import re
from collections.abc import Mapping
from typing import Any, Final, Literal, TypeAlias

import msgspec

Mode: TypeAlias = Literal["text", "json", "board"]

# C0, DEL, C1, the line and paragraph separators, and the bidirectional controls.
_CONTROLS: Final = r"\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
_control: Final = re.compile(f"[{_CONTROLS}]")
_needs_quotes: Final = re.compile(f'[\\s"{_CONTROLS}]').search
_punctuation: Final = re.compile(rb"\xe2[\x80\x81]").search
_encode_json: Final = msgspec.json.Encoder().encode
_ADVICE: Final = {
    "offered": "OFR 1 {match} {offer} agrees, and DEC 1 {match} declines.",
    "challenged": "ACC 1 {match} accepts, and DEC 1 {match} declines.",
    "paired": "Your match of round {round} begins. Move with: PLA 1 {match} MOVE",
    "bye": "You have no opponent in round {round}. TRN 1 show {tournament} shows the others.",
    "leftOut": "You are left out of the next rounds. TRN 1 join {tournament} brings you back.",
    "removed": "The organiser has removed you from tournament {tournament}.",
    "tournamentFinished": "The tournament is over. TRN 1 show {tournament} shows how it ended.",
}
"""What `board` mode adds to the events that a person has to answer or understand."""


def escape(text: str) -> str:
    """The text with every control character spelt out as `\\uXXXX`."""
    return _control.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def to_json(value: object) -> str:
    """One line of JSON, free of control characters."""
    data = _encode_json(value)
    return escape(data.decode()) if _may_have_controls(data) else data.decode()


def _may_have_controls(json_text: bytes) -> bool:
    """Far quicker than a search. The encoder has escaped C0, and the rest start in few ways."""
    if 0x7F in json_text:
        return True
    if json_text.isascii():
        return False
    if 0xC2 in json_text or 0xD8 in json_text:
        return True
    return (0x80 in json_text or 0x81 in json_text) and _punctuation(json_text) is not None


def to_word(value: object) -> str:
    """A field's value: bare if it can be, and otherwise a JSON string."""
    text = value if type(value) is str else _to_text(value)
    plain = text.isprintable() and " " not in text and '"' not in text  # Quicker than a search.
    if text and (plain or not _needs_quotes(text)):
        return text
    return escape(json.dumps(text, ensure_ascii=False))


def to_fields(fields: Mapping[Any, Any]) -> str:
    """` key=value` for each field, the leading space included."""
    text = ""
    for key, value in fields.items():
        text = f"{text} {key}={to_word(value)}"
    return text


def to_event(mode: Mode, match: str, event: str, fields: Mapping[str, Any]) -> str:
    """The payload of an update that carries no state."""
    if mode == "json":
        return to_json({"event": event, "instanceID": None if match == "-" else match, **fields})
    text = f"event={event}{to_fields(fields)}"
    if mode == "board" and event in _ADVICE:
        return text + to_comments([_ADVICE[event].format(match=match, **fields)])
    return text


def to_comments(lines: list[str]) -> str:
    """Lines for people, to follow a payload in `board` mode."""
    return "".join(f"\r\n# {escape(line)}".rstrip(" ") for line in lines)


def _to_text(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{_to_text(item)}" for key, item in value.items()) or "-"
    if isinstance(value, list | tuple):
        return ",".join(map(_to_text, value)) or "-"
    return str(value)
