"""From a line to a command, or to an error that teaches."""

import re
from collections.abc import Callable, Container
from typing import cast

from tictac.protocol import arguments
from tictac.protocol import commands as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.lines import MAX_LINE
from tictac.protocol.manual import USAGE
from tictac.protocol.names import MAX_NAME, is_match_id, is_name, is_token
from tictac.protocol.text import Mode

MAX_ID = 64
DEFAULT_GAME = "tictactoe"

_BEFORE_LOGIN = frozenset({"CON", "HLP", "MOD", "PNG", "BYE"})
_OPTION_IDS = ("game=", "status=", "limit=", "after=", "clock=", "grace=", "private=")
_history_cursor = re.compile(r"([0-9]{1,9})\.([0-9]{1,15})").fullmatch
_plain_move = re.compile(rb"PLA \w{1,8} [a-z0-9]{1,24} [\w-]{1,64}(?: key=[\w-]{1,64})?").fullmatch
"""Most lines are such moves, which leave nothing to correct, to look up or to refuse."""
_words = re.compile(r"[^ \t]+").findall


class _IncompleteError(Exception):
    """An argument is missing, perhaps because the first was taken for the cmdid."""


class Parser:
    """Reads lines. `games` holds the names of the cluster's games, for better errors."""

    def __init__(self, games: Container[str], json_depth: int = 16) -> None:
        self._games = games
        self._json_depth = json_depth
        self._readers: dict[str, Callable[[list[str], str], cmd.Command]] = {
            "PLA": self._play,
            "NEW": _new,
            "ACC": _accept,
            "OBS": _observe,
            "MSG": _say,
            "LSG": _list_matches,
            "WHO": _list_players,
            "MOD": _set_mode,
            "QUE": _queue,
            "BOT": _seat_bot,
            "HIS": _history,
            "REM": lambda words, latest: cmd.Rematch(_only_match(words, latest)),
            "BGN": lambda words, latest: cmd.Begin(_only_match(words, latest)),
            "LEA": lambda words, latest: cmd.Leave(_only_match(words, latest)),
            "HLP": lambda words, _: cmd.Help(" ".join(words)),
            "GMS": lambda words, _: cmd.ListGames(" ".join(words).lower()),
            "STA": lambda *_: cmd.ListNodes(),
            "PNG": lambda *_: cmd.Ping(),
            "BYE": lambda *_: cmd.Bye(),
        }

    def parse(self, line: bytes, logged_in: bool, latest: str) -> tuple[str, cmd.Command] | None:
        """The cmdid and the command, or None for a line that needs no answer.

        `latest` is the match that `.` stands for.
        """
        if logged_in and _plain_move(line):
            words = line.decode().split()
            return words[1], cmd.Play(words[2], words[3], words[4][4:] if len(words) > 4 else "")
        words = _split(line)
        verb = words[0].upper() if words else "OK"
        if verb == "OK":
            return None
        try:
            if verb == "CON":
                return _connect(words[1:], logged_in)
            if verb not in self._readers:
                raise _unknown(logged_in)
            if not logged_in and verb not in _BEFORE_LOGIN:
                raise ProtocolError("Log in first: type CON and a name.", "not_connected")
            return self._with_id(verb, words, latest)
        except ProtocolError as error:
            error.cmdid = _cmdid(words)
            raise

    def _with_id(self, verb: str, words: list[str], latest: str) -> tuple[str, cmd.Command]:
        cmdid, rest = _cmdid(words), words[2:]
        if len(words) == 1 and verb in ("HLP", "BYE"):
            return cmdid, self._readers[verb](rest, latest)
        if len(words) > 1 and cmdid != words[1]:
            raise ProtocolError(f"A cmdid is at most {MAX_ID} bytes long.")
        if verb == "HLP" and not rest and (cmdid.upper() in USAGE or cmdid in self._games):
            return cmdid, cmd.Help(cmdid)
        try:
            if len(words) == 1 or self._is_argument(verb, cmdid, rest):
                raise _IncompleteError
            return cmdid, self._readers[verb](rest, latest)
        except _IncompleteError:
            raise self._teach(verb, words[1:]) from None

    def _is_argument(self, verb: str, cmdid: str, rest: list[str]) -> bool:
        """Whether what stands in the cmdid's place is plainly the first argument."""
        if verb in ("NEW", "QUE") and cmdid.lower() in self._games:
            return not rest or "=" in rest[0]
        if verb in ("NEW", "LSG"):
            return cmdid.startswith(_OPTION_IDS)
        names_match = "gameid" in USAGE[verb][0] and _is_match(cmdid)
        return names_match and not (rest and _is_match(rest[0]))

    def _teach(self, verb: str, given: list[str]) -> ProtocolError:
        usage = USAGE[verb][0]
        try:
            if "gameid" in usage and _starts_with_id(given):
                raise _IncompleteError
            self._readers[verb](given.copy(), ".")
        except (_IncompleteError, ProtocolError):
            return ProtocolError(f"Something is missing. The form is: {usage}")
        corrected = " ".join([verb, "1", *given])
        return ProtocolError(f"The form is {usage}, where id is any word. Try: {corrected}")

    def _play(self, words: list[str], latest: str) -> cmd.Play:
        if len(words) < 2:
            raise _IncompleteError
        match = _match(words[0], latest)
        key = arguments.move_key(words.pop()[4:]) if words[-1].startswith("key=") else ""
        move = " ".join(words[1:])
        if not move:
            raise ProtocolError(f"The move is missing. The form is: {USAGE['PLA'][0]}")
        if move[0] in "{[":
            return arguments.json_move(match, move, key, self._json_depth)
        return cmd.Play(match, move, key)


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
    try:
        return _cmdid([word.decode() for word in line.split(maxsplit=2)[:2]])
    except UnicodeDecodeError:
        return "-"


def _cmdid(words: list[str]) -> str:
    return words[1] if len(words) > 1 and len(words[1].encode()) <= MAX_ID else "-"


def _unknown(logged_in: bool) -> ProtocolError:
    if logged_in:
        return ProtocolError(f"The commands are {', '.join(USAGE)}. Type HLP.", "bad_command")
    return ProtocolError("To play, type CON and a name, as in CON ana. HLP helps.", "bad_command")


def _connect(words: list[str], logged_in: bool) -> tuple[str, cmd.Connect]:
    if logged_in:
        raise ProtocolError("You are logged in already.", "already_connected")
    token = words.pop()[6:].lower() if words and words[-1].startswith("token=") else None
    if not 1 <= len(words) <= 2 or not is_name(words[-1]):
        raise ProtocolError(
            f"Type CON and a name: one word of up to {MAX_NAME} letters, digits, _, - or .,"
            " starting with a letter or digit.",
            "bad_name",
        )
    if token is not None and not is_token(token):
        raise ProtocolError("A token is the 32 characters that CON gave you.")
    if len(words) == 2 and len(words[0].encode()) > MAX_ID:
        raise ProtocolError(f"A cmdid is at most {MAX_ID} bytes long.")
    return words[0], cmd.Connect(words[-1], token or "")


def _is_match(word: str) -> bool:
    return word == "." or is_match_id(word.lower())


def _starts_with_id(words: list[str]) -> bool:
    """Whether the cmdid is plainly there, so that what is missing is something else."""
    if not words or _is_match(words[0]):
        return False
    return words[0].isdigit() or any(map(_is_match, words[1:2]))


def _match(word: str, latest: str) -> str:
    if word != ".":
        return word.lower()
    if not latest:
        raise ProtocolError("A dot is your latest match, and you have none yet.", "no_such_match")
    return latest


def _match_and_options(words: list[str], latest: str) -> tuple[str, dict[str, str]]:
    if len(words) == 1 and "=" not in words[0]:
        return _match(words[0], latest), {}
    plain, options = arguments.split_options(words)
    if not plain:
        raise _IncompleteError
    if len(plain) > 1:
        raise ProtocolError(f"Only the gameid belongs here, not {plain[1]}.")
    return _match(plain[0], latest), options


def _only_match(words: list[str], latest: str) -> str:
    match, options = _match_and_options(words, latest)
    arguments.only(options, ())
    return match


def _only_options(words: list[str], known: tuple[str, ...]) -> dict[str, str]:
    plain, options = arguments.split_options(words)
    if plain:
        raise ProtocolError(f"{plain[0]} needs a name before it: {'=, '.join(known)}=.")
    arguments.only(options, known)
    return options


def _new(words: list[str], _: str) -> cmd.New:
    if not words:
        return cmd.New(DEFAULT_GAME)
    plain, options = arguments.split_options(words)
    if len(plain) > 1:
        raise ProtocolError(f"Name one game. The form is: {USAGE['NEW'][0]}")
    return cmd.New(
        plain[0].lower() if plain else DEFAULT_GAME,
        arguments.seconds("clock", options.pop("clock", None)),
        arguments.seconds("grace", options.pop("grace", None)),
        arguments.one_of("private", options.pop("private", "no"), ("yes", "no")) == "yes",
        options,
    )


def _accept(words: list[str], latest: str) -> cmd.Accept:
    match, options = _match_and_options(words, latest)
    return cmd.Accept(match, options.pop("code", "").lower(), options)


def _observe(words: list[str], latest: str) -> cmd.Observe:
    match, options = _match_and_options(words, latest)
    arguments.only(options, ("code",))
    return cmd.Observe(match, options.get("code", "").lower())


def _queue(words: list[str], _: str) -> cmd.Queue:
    if len(words) > 1 or "=" in "".join(words):
        raise ProtocolError(f"Name one game, and no options. The form is: {USAGE['QUE'][0]}")
    return cmd.Queue(cmd.New(words[0].lower() if words else DEFAULT_GAME))


def _seat_bot(words: list[str], latest: str) -> cmd.SeatBot:
    match, options = _match_and_options(words, latest)
    arguments.only(options, ("level",))
    level = arguments.one_of("level", options.get("level", "strong"), ("random", "strong"))
    return cmd.SeatBot(match, level)


def _history(words: list[str], latest: str) -> cmd.History:
    match, options = _match_and_options(words, latest)
    arguments.only(options, ("code", "limit", "after"))
    code, limit = options.get("code", "").lower(), arguments.page_size(options.get("limit"))
    if "after" not in options:
        return cmd.History(match, code, limit)
    if (place := _history_cursor(options["after"])) is None:
        raise ProtocolError("after is what next= said on the page before.")
    return cmd.History(match, code, limit, int(place[1]), int(place[2]))


def _say(words: list[str], latest: str) -> cmd.Say:
    addressed = len(words) > 1 and words[1].startswith("to=")
    text = " ".join(words[2 if addressed else 1 :])
    if not text:
        raise _IncompleteError
    if words[1] == "to=":
        raise ProtocolError("to= needs a name.")
    return cmd.Say(_match(words[0], latest), text, words[1][3:] if addressed else "")


def _list_matches(words: list[str], _: str) -> cmd.ListMatches:
    options = _only_options(words, ("game", "status", "limit", "after"))
    status, after = options.get("status"), options.get("after", "").lower()
    if after and (after[0] not in "01" or not is_match_id(after[1:])):
        raise ProtocolError("after is what next= said on the page before.")
    return cmd.ListMatches(
        options.get("game", "").lower(),
        ""
        if status is None
        else arguments.one_of("status", status, ("waiting", "playing", "open")),
        arguments.page_size(options.get("limit")),
        after,
    )


def _list_players(words: list[str], _: str) -> cmd.ListPlayers:
    options = _only_options(words, ("limit", "after"))
    return cmd.ListPlayers(arguments.page_size(options.get("limit")), options.get("after", ""))


def _set_mode(words: list[str], _: str) -> cmd.SetMode:
    if not words:
        raise _IncompleteError
    mode = arguments.one_of("The mode", " ".join(words), ("text", "json", "board"))
    return cmd.SetMode(cast(Mode, mode))
