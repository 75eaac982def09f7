"""Turns a line into a command, by the verb table, or into an error that shows the right form."""

import re
from collections.abc import Container
from typing import Final

from tictac.protocol.arguments import Arguments, IncompleteError
from tictac.protocol.commands import Command, Connect, Help, MatchCommand, Play
from tictac.protocol.credentials import SECRET_OPTIONS, SHORTEST_PASSWORD, read_connect
from tictac.protocol.errors import ProtocolError
from tictac.protocol.lines import MAX_LINE
from tictac.protocol.names import is_match_id
from tictac.protocol.verbs import Verb, VerbTable, by_word

MAX_ID: Final = 64
"""The longest cmdid, in bytes."""

_OPTION_IDS: Final = ("game=", "status=", "limit=", "after=", "clock=", "grace=", "private=")
_SEARCH_IDS: Final = ("player=", "result=", "until=", *_OPTION_IDS)
_ACTIONS: Final = {"LOB": ("off",), "ACT": ("logout", "export", "delete")}
_plain_move: Final = re.compile(
    rb"PLA \w{1,8} [a-z0-9]{1,24} [\w-]{1,64}(?: key=[\w-]{1,64})?"
).fullmatch
"""Matches the commonest line, a move that needs no checking, so that it skips the full parser."""
_words: Final = re.compile(r"[^ \t]+").findall
_blanks: Final = re.compile(r"[ \t]+")
_with_quoted_values: Final = re.compile(r'[^ \t="]+="(?:[^"\\]|\\.)*"(?=[ \t]|$)|[^ \t]+').findall
"""Like `_words`, but a JSON string keeps its runs of spaces, as a password must."""
_TAKE_SECRETS: Final = ("CON", "REG", "PWD", "ACT")


class Parser:
    """Parses lines. It knows the names of `games`, to notice one that is typed as a cmdid."""

    def __init__(self, verbs: VerbTable, games: Container[str], json_depth: int = 16) -> None:
        self.verbs = verbs
        self._by_word = by_word(verbs)
        self._games = games
        self._json_depth = json_depth

    def parse(self, line: bytes, logged_in: bool, latest: str) -> tuple[str, Command] | None:
        """The cmdid and the command, or None for a line that needs no answer.

        `latest` is the match that `.` stands for.
        """
        if logged_in and _plain_move(line):
            words = line.decode().split()
            return words[1], Play(words[2], words[3], words[4][4:] if len(words) > 4 else "")
        words = _split(line)
        word = words[0].upper() if words else "OK"
        if word in _TAKE_SECRETS and len(words) > 2:  # The cmdid is one word, whatever its quotes.
            words[2:] = _with_quoted_values(_blanks.split(line.decode().lstrip(" \t"), 2)[2])
        if word == "OK":
            return None
        try:
            if (verb := self._by_word.get(word)) is None:
                raise self._unknown(logged_in)
            if not logged_in and verb.needs_login:
                raise ProtocolError("Log in first: type CON and a name.", "not_connected")
            if verb.command is Connect:  # In `CON ana`, one word is both the cmdid and the name.
                return _connect(words[1:], logged_in)
            return _cmdid(words), self._command(verb, words, latest)
        except ProtocolError as error:
            may_be_secret = word in _TAKE_SECRETS or verb is None
            error.cmdid = "-" if may_be_secret and _lacks_id(words) else _cmdid(words)
            raise

    def verb_of(self, line: bytes) -> Verb:
        """The verb of a line that can't be parsed. One with no known verb counts as HLP."""
        word = b"".join(line.split(maxsplit=1)[:1]).decode(errors="replace").upper()
        return self._by_word.get(word, self.verbs[Help])

    def _command(self, verb: Verb, words: list[str], latest: str) -> Command:
        cmdid, rest = _cmdid(words), words[2:]
        if verb.word in _TAKE_SECRETS and _lacks_id(words):
            raise ProtocolError(f"The form is {verb.usage}, where id is any word, such as 1.")
        if len(words) > 1 and cmdid != words[1]:
            raise ProtocolError(f"A cmdid is at most {MAX_ID} bytes long.")
        if verb.command is Help and not rest and self._is_topic(cmdid):
            return self._read(verb, [cmdid], latest)
        try:
            if (len(words) == 1 and verb.needs_id) or self._is_argument(verb, cmdid, rest):
                raise IncompleteError
            return self._read(verb, rest, latest)
        except IncompleteError:
            raise self._usage_error(verb, words[1:]) from None

    def _read(self, verb: Verb, words: list[str], latest: str) -> Command:
        arguments = Arguments(words, latest, self._json_depth, verb.usage)
        if verb.parse is not None:
            return verb.parse(arguments)
        if issubclass(verb.command, MatchCommand):
            return verb.command(arguments.match_and_options(())[0])
        return verb.command()

    def _is_topic(self, word: str) -> bool:
        return word.upper() in self._by_word or word in self._games or word == "club"

    def _is_argument(self, verb: Verb, cmdid: str, rest: list[str]) -> bool:
        """Whether the word in the cmdid's place is clearly the first argument."""
        if "id [game]" in verb.usage and cmdid.lower() in self._games:
            return not rest or "=" in rest[0]
        if cmdid.lower() in _ACTIONS.get(verb.word, ()):
            return not rest
        if (verb.word, cmdid.lower()) == ("MSG", "lobby"):
            return not (rest and (_is_match(rest[0]) or rest[0].lower() == "lobby"))
        if verb.usage.startswith(("NEW", "LSG")):
            return cmdid.startswith(_OPTION_IDS)
        if verb.word == "ARC":
            return cmdid.startswith(_SEARCH_IDS)
        names_match = issubclass(verb.command, MatchCommand) and _is_match(cmdid)
        return names_match and not (rest and _is_match(rest[0]))

    def _usage_error(self, verb: Verb, given: list[str]) -> ProtocolError:
        """The error for an incomplete command. If only the cmdid is missing, it shows the fix."""
        try:
            if issubclass(verb.command, MatchCommand) and _starts_with_id(given):
                raise IncompleteError
            self._read(verb, given.copy(), ".")
            if verb.word in _TAKE_SECRETS and "=" in "".join(given):
                raise IncompleteError
        except (IncompleteError, ProtocolError):
            return ProtocolError(f"Something is missing. The form is: {verb.usage}")
        corrected = " ".join([verb.word, "1", *given])
        return ProtocolError(f"The form is {verb.usage}, where id is any word. Try: {corrected}")

    def _unknown(self, logged_in: bool) -> ProtocolError:
        sentence = "To play, type CON and a name, as in CON ana. HLP helps."
        if logged_in:
            sentence = f"The commands are {', '.join(self._by_word)}. Type HLP."
        return ProtocolError(sentence, "bad_command")


def _split(line: bytes) -> list[str]:
    if len(line) > MAX_LINE:
        raise ProtocolError(f"A line is at most {MAX_LINE} bytes.", "too_long", _salvage_id(line))
    try:
        text = line.decode()
    except UnicodeDecodeError:
        raise ProtocolError("That line is not UTF-8.", "bad_command", _salvage_id(line)) from None
    # str.split is quicker, but also splits at some controls and at other scripts' spaces.
    return text.split() if text.isprintable() else _words(text)


def _salvage_id(line: bytes) -> str:
    """The cmdid of a line that can't be read as a whole."""
    try:
        words = [word.decode() for word in line.split(maxsplit=2)[:2]]
    except UnicodeDecodeError:
        return "-"
    return "-" if _lacks_id(words) else _cmdid(words)


def _cmdid(words: list[str]) -> str:
    return words[1] if len(words) > 1 and len(words[1].encode()) <= MAX_ID else "-"


def _lacks_id(words: list[str]) -> bool:
    """Whether the word in the cmdid's place may be a secret."""
    if len(words) < 2:
        return False
    has_options = any(it.lower().startswith((*SECRET_OPTIONS, "bot=")) for it in words[2:])
    is_bare = words[0].upper() in ("REG", "PWD") and not has_options
    return words[1].lower().startswith(SECRET_OPTIONS) or (
        is_bare and len(words[1]) >= SHORTEST_PASSWORD
    )


def _connect(words: list[str], logged_in: bool) -> tuple[str, Connect]:
    if logged_in:
        raise ProtocolError("You are logged in already.", "already_connected")
    cmdid, command = read_connect(words)
    if len(cmdid.encode()) > MAX_ID and cmdid != command.name:
        raise ProtocolError(f"A cmdid is at most {MAX_ID} bytes long.")
    return cmdid, command


def _is_match(word: str) -> bool:
    return word == "." or is_match_id(word.lower())


def _starts_with_id(words: list[str]) -> bool:
    """Whether the cmdid is clearly there, so that something else must be missing."""
    if not words or _is_match(words[0]):
        return False
    return words[0].isdigit() or any(map(_is_match, words[1:2]))
