"""Reading the values that follow a verb."""

import re
from collections.abc import Collection

import msgspec
from msgspec import Struct

from tictac.protocol.errors import ProtocolError

MAX_PAGE = 1000
MAX_SECONDS = 30 * 24 * 3600
BAD_CURSOR = "after is what next= said on the page before."

_argument = re.compile(r'[^ ="]+="(?:[^"\\]|\\.)*"(?= |$)|[^ ]+').findall
_number = re.compile(r"[0-9]{1,10}(\.[0-9]{1,6})?").fullmatch


class IncompleteError(Exception):
    """An argument is missing, perhaps because the first one was taken for the cmdid."""


class Arguments(Struct, gc=False):
    """The words after a command's cmdid, and the methods that verbs share for reading them."""

    words: list[str]
    latest: str
    """The match that `.` stands for."""
    json_depth: int
    usage: str
    """The verb's form, for error messages."""

    def match(self, word: str) -> str:
        """The match id that a word means."""
        if word != ".":
            return word.lower()
        if self.latest:
            return self.latest
        raise ProtocolError("A dot is your latest match, and you have none yet.", "no_such_match")

    def split(self) -> tuple[list[str], dict[str, str]]:
        """The plain words, and the `key=value` ones, whose values may be JSON strings."""
        plain: list[str] = []
        options: dict[str, str] = {}
        for word in _argument(" ".join(self.words)):
            key, equals, value = word.partition("=")
            if not equals:
                plain.append(word)
            elif not key or key.lower() in options:
                raise ProtocolError(f"{word} needs a name of its own before the = sign.")
            else:
                options[key.lower()] = _unquote(value) if value.startswith('"') else value
        return plain, options

    def match_and_options(self, known: Collection[str] | None) -> tuple[str, dict[str, str]]:
        """A gameid, and its options. They must be among those `known`, unless that is None."""
        if len(self.words) == 1 and "=" not in self.words[0]:
            return self.match(self.words[0]), {}
        plain, options = self.split()
        if not plain:
            raise IncompleteError
        if len(plain) > 1:
            raise ProtocolError(f"Only the gameid belongs here, not {plain[1]}.")
        return self.match(plain[0]), only_known(options, known)

    def options(self, known: Collection[str]) -> dict[str, str]:
        """Options that are among those `known`, with no plain word beside them."""
        plain, options = self.split()
        if plain:
            raise ProtocolError(f"{plain[0]} needs a name before it: {'=, '.join(known)}=.")
        return only_known(options, known)


def only_known(options: dict[str, str], known: Collection[str] | None) -> dict[str, str]:
    """The options. They must be among those `known`, unless that is None."""
    for key in options:
        if known is not None and key not in known:
            raise ProtocolError(f"There is no option called {key} here.")
    return options


def seconds(name: str, value: str | None) -> float | None:
    if value is None:
        return None
    if not _number(value) or float(value) > MAX_SECONDS:
        raise ProtocolError(f"{name} is a number of seconds, from 0 to {MAX_SECONDS}.")
    return float(value)


def page_size(value: str | None) -> int:
    """How many entries to list. A larger number than MAX_PAGE is read as MAX_PAGE."""
    if value is None:
        return 100
    if not _number(value) or "." in value or int(value) < 1:
        raise ProtocolError(f"limit is a whole number from 1 to {MAX_PAGE}.")
    return min(int(value), MAX_PAGE)


def game_name(word: str) -> str:
    """A game to look for in the records, where it need not be an installed one."""
    if not word.isprintable():
        raise ProtocolError("There is no such game. GMS 1 lists them.", "no_such_game")
    return word.lower()


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    if value.lower() not in choices:
        raise ProtocolError(f"{name} is one of {', '.join(choices)}.")
    return value.lower()


def is_yes(name: str, value: str) -> bool:
    return one_of(name, value, ("yes", "no")) == "yes"


def _unquote(value: str) -> str:
    try:
        return msgspec.json.decode(value, type=str)
    except msgspec.DecodeError:
        raise ProtocolError(f"{value} starts with a quote, but is not a JSON string.") from None
