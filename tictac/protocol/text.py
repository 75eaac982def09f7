"""Writing values so that they stay text, whoever wrote them."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import msgspec

Mode: TypeAlias = Literal["text", "json", "board"]

# C0, DEL, C1, the line and paragraph separators, and the bidirectional controls.
_CONTROLS = r"\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
_control = re.compile(f"[{_CONTROLS}]")
_needs_quotes = re.compile(f'[\\s"{_CONTROLS}]').search
_encode_json = msgspec.json.Encoder().encode


def escape(text: str) -> str:
    """The text with every control character spelt out as `\\uXXXX`."""
    return _control.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def to_json(value: object) -> str:
    """One line of JSON, free of control characters."""
    return escape(_encode_json(value).decode())


def to_word(value: object) -> str:
    """A field's value: bare if it can be, and otherwise a JSON string."""
    text = value if type(value) is str else _spell(value)
    plain = text.isprintable() and " " not in text and '"' not in text  # Quicker than a search.
    if text and (plain or not _needs_quotes(text)):
        return text
    return escape(json.dumps(text, ensure_ascii=False))


def to_fields(fields: Mapping[str, Any]) -> str:
    """` key=value` for each field, the leading space included."""
    text = ""
    for key, value in fields.items():
        text += f" {key}={to_word(value)}"
    return text


def to_event(mode: Mode, match: str, event: str, fields: Mapping[str, Any]) -> str:
    """The payload of an update that carries no state."""
    if mode == "json":
        return to_json({"event": event, "instanceID": None if match == "-" else match, **fields})
    return f"event={event}{to_fields(fields)}"


def to_comments(lines: list[str]) -> str:
    """Lines for people, to follow a payload in `board` mode."""
    return "".join(f"\r\n# {escape(line)}".rstrip(" ") for line in lines)


def _spell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{_spell(item)}" for key, item in value.items()) or "-"
    if isinstance(value, list | tuple):
        return ",".join(map(_spell, value)) or "-"
    return str(value)
