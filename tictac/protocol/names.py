"""Player names, player ids, tokens and match ids: their forms, and how they are made."""

import re
import unicodedata
from collections.abc import Callable
from hashlib import blake2b

MAX_NAME = 24
START_ID_LENGTH = 8
"""The length of a start id: a random word that a node picks each time it starts."""
TOKEN_BYTES = 16
"""A token, the secret with which a player resumes, is this many random bytes in hex."""
ACCOUNT_TOKEN = "account-"
"""An account's token is a guest's with this before it, so no node can take it for a guest's."""

# There are no vowels, so that no id spells a word, and no characters that are easily confused.
_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
_MATCH_ID = re.compile(f"[{_ALPHABET}]{{{START_ID_LENGTH + 1},24}}")
_TOKEN = re.compile(f"({ACCOUNT_TOKEN})?[0-9a-f]{{{2 * TOKEN_BYTES}}}")


def is_name(name: str) -> bool:
    """Whether a player may be called this."""
    if not 1 <= len(name) <= MAX_NAME or not name[0].isalnum():
        return False
    return all(char.isalnum() or char in "_-." or _is_mark(char) for char in name)


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def fold(name: str) -> str:
    """The folded name: the form in which names are compared, without case or Unicode variants."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def is_token(token: str) -> bool:
    return _TOKEN.fullmatch(token) is not None


def player_id(token: str, name: str) -> str:
    """The public id that seats belong to. Only the token's holder can log in with it."""
    return blake2b(f"{token}:{fold(name)}".encode(), digest_size=12).hexdigest()


def random_word(choice: Callable[[str], str], length: int) -> str:
    """A word that is easy to type. `choice` picks one letter of a string at random."""
    return "".join(choice(_ALPHABET) for _ in range(length))


def match_id(start: str, count: int) -> str:
    """The id of the `count`th match that a node has created under the start id `start`."""
    digits = ""
    while count or not digits:
        count, digit = divmod(count, len(_ALPHABET))
        digits = _ALPHABET[digit] + digits
    return start + digits


def is_match_id(word: str) -> bool:
    return _MATCH_ID.fullmatch(word) is not None
