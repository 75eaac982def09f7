"""Writes a command's arguments so that none can end the line or be read as another argument."""

import re
from collections.abc import Mapping

from tictac.client.errors import Refused
from tictac.protocol.text import to_word

_controls = re.compile(r"[\x00-\x1f\x7f]")
_word = re.compile(r"[^\s\x00-\x1f\x7f=]+").fullmatch


def word(text: str, code: str = "bad_argument") -> str:
    """The text, if it is one plain word."""
    if not _word(text):
        raise Refused(code, f"{text!r} must be one word, with no spaces and no = sign.")
    return text


def free_text(text: str) -> str:
    """Line endings and the other control characters become spaces."""
    return _controls.sub(" ", text)


def chat(text: str, to: str | None) -> str:
    """What follows the match in MSG."""
    text = free_text(text).strip()
    if to is not None:
        return f"to={word(to)} {text}"
    # A no-break space keeps the text from being read as an addressee.
    return f"\u00a0{text}" if text.startswith("to=") else text


def options(values: Mapping[str, object]) -> list[str]:
    """`key=value` for each value but None. Spaces are escaped, as the server joins runs of them."""
    return [
        f"{word(key)}={to_word(value)}".replace("  ", " \\u0020")
        for key, value in values.items()
        if value is not None
    ]


def remark(text: str) -> list[str]:
    """Free text that ends a command, as no words or one. None of it can be read as an option."""
    if not (text := free_text(text).strip()):
        return []
    return [f"\u00a0 {text}" if "=" in text.split()[0] else text]
