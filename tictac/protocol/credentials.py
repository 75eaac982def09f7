"""Reads the arguments of CON, and passwords. No error repeats a word that could be a secret."""

import re
import unicodedata
from collections.abc import Collection

from tictac.protocol.arguments import Arguments
from tictac.protocol.commands import Connect
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import MAX_NAME, is_name, is_token

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 256
LONGEST_LABEL = 60
PASSWORD_DEADLINE = 30.0
"""Seconds within which the server answers REG, or any command that has a password."""
SECRET_OPTIONS = ("password=", "old=", "new=", "token=", "invite=", "reset=")
"""A word that starts like this is never taken for a cmdid, which every reply repeats."""

_CON_OPTIONS = ("token", "password", "reset", "device", "tab")
_is_tab = re.compile(r"[\w-]{0,32}", re.ASCII).fullmatch


def read_connect(words: list[str]) -> tuple[str, Connect]:
    """The cmdid and the command. In `CON ana`, one word is both the cmdid and the name."""
    starts = tuple(f"{name}=" for name in _CON_OPTIONS)
    first = next((n for n, it in enumerate(words) if it.lower().startswith(starts)), len(words))
    plain = words[:first]
    if not 1 <= len(plain) <= 2 or not is_name(plain[-1]):
        raise ProtocolError(
            f"Type CON and a name: one word of up to {MAX_NAME} letters, digits, _, - or .,"
            " starting with a letter or digit.",
            "bad_name",
        )
    if first == len(words):
        return plain[0], Connect(plain[-1])
    given = read_secrets(Arguments(words[first:], "", 0, ""), _CON_OPTIONS)
    token, password, reset = given.get("token"), given.get("password"), given.get("reset", "")
    if token is not None and not is_token(token := token.lower()):
        raise ProtocolError("A token is the word that CON or REG gave you after token=.")
    if token is not None and password is not None:
        raise ProtocolError("Give a token or a password, and not both.")
    if not _is_tab(tab := given.get("tab", "")):
        raise ProtocolError("tab is up to 32 letters and digits.")
    if reset:
        password = new_password(password or "")
    elif password is not None:
        password = old_password(password)
    label = device_label(given.get("device", ""))
    return plain[0], Connect(plain[-1], token or "", password or "", reset.lower(), label, tab)


def read_secrets(arguments: Arguments, known: Collection[str]) -> dict[str, str]:
    """Options that are among those `known`."""
    try:
        return arguments.options(known)
    except ProtocolError:
        names = ", ".join(f"{name}=" for name in known)
        quoting = 'A password with spaces or quotes is a JSON string, as in "my secret words".'
        raise ProtocolError(f"The options here are {names}, once each. {quoting}") from None


def old_password(text: str) -> str:
    """Keyboards compose accents differently, so a password counts in its normal form."""
    if not 1 <= len(text) <= LONGEST_PASSWORD:
        raise ProtocolError("That is not the password.", "bad_login")
    return unicodedata.normalize("NFKC", text)


def new_password(text: str) -> str:
    if not SHORTEST_PASSWORD <= len(text) <= LONGEST_PASSWORD:
        raise ProtocolError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    return old_password(text)


def device_label(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()[:LONGEST_LABEL]
