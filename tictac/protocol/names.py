"""Names of players and matches, and the secrets behind them."""

import re
import secrets
import unicodedata
from hashlib import blake2b

MAX_NAME = 24
START_ID_LENGTH = 8

# No vowels, so no words, and nothing that is easily misread.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
_MATCH_ID = re.compile(f"[{_ALPHABET}]{{{START_ID_LENGTH + 1},24}}")
_TOKEN = re.compile("[0-9a-f]{32}")


def is_name(name: str) -> bool:
    """Whether a player may be called this."""
    if not 1 <= len(name) <= MAX_NAME or not name[0].isalnum():
        return False
    return all(char.isalnum() or char in "_-." or _is_mark(char) for char in name)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def fold(name: str) -> str:
    """The form in which two names are compared."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def new_token() -> str:
    """The secret with which a player resumes."""
    return secrets.token_hex(16)


def is_token(token: str) -> bool:
    return _TOKEN.fullmatch(token) is not None


def player_id(token: str, name: str) -> str:
    """The public id that seats belong to. Only the token's holder can log in with it."""
    return blake2b(f"{token}:{fold(name)}".encode(), digest_size=12).hexdigest()


def random_word(length: int) -> str:
    """Something unguessable and easy to type."""
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def match_id(start: str, count: int) -> str:
    """The id of the `count`th match made since the node start called `start`."""
    digits = ""
    while count or not digits:
        count, digit = divmod(count, len(_ALPHABET))
        digits = _ALPHABET[digit] + digits
    return start + digits


def is_match_id(word: str) -> bool:
    return _MATCH_ID.fullmatch(word) is not None
