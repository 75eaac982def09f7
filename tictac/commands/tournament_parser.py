"""Reads the arguments of TRN."""

import re
from collections.abc import Callable, Collection
from datetime import datetime
from typing import cast

from msgspec.structs import replace

from tictac.commands.create import new_from
from tictac.protocol.arguments import (
    BAD_CURSOR,
    MAX_PAGE,
    Arguments,
    IncompleteError,
    game_name,
    is_yes,
    one_of,
    only_known,
    page_size,
    seconds,
)
from tictac.protocol.club import tournaments as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.names import fold
from tictac.protocol.terms import read_terms
from tictac.tournaments.replies import MEDIA_TYPES

FORMS = {
    "new": "GAME format=roundrobin|swiss|knockout [rounds=N] [option=value]",
    "list": "[phase=P] [game=G] [organiser=NAME] [mine=yes] [limit=N] [after=C]",
    "show": "TID [top=N] [limit=N] [after=C]",
    "join": "TID [code=C]",
    "leave": "TID",
    "start": "TID",
    "remove": "TID NAME",
    "result": "TID MATCH NAME|draw|none",
    "end": "TID",
    "export": "TID csv|json|pgn [after=C]",
    "fault": "TID MATCH text=T",
}
LONGEST_NAME, LONGEST_FAULT = 60, 200
_PLAIN: dict[str, Callable[[str, str], cmd.AskedOfDirector]] = {
    "join": cmd.JoinTournament,
    "leave": cmd.LeaveTournament,
    "start": cmd.StartTournament,
    "end": cmd.EndTournament,
}
_WORDS = {"list": 0, "remove": 2, "result": 3, "export": 2, "fault": 2}
"""How many plain words follow each action, where that is not one."""
_OPTIONS = {"show": ("top", "limit", "after"), "export": ("after",), "fault": ("text",)}
_FOR_ONE_PLAYER = ("match.seat", "match.for", "match.expires", "match.role")
_digits = re.compile(r"[0-9]{1,19}").fullmatch


def parse(
    arguments: Arguments,
) -> cmd.NewTournament | cmd.ListTournaments | cmd.ExportTournament | cmd.AskedOfDirector:
    plain, options = arguments.split()
    if not plain or plain[0].lower() not in FORMS:
        raise IncompleteError
    action, words = plain[0].lower(), plain[1:]
    if len(words) != _WORDS.get(action, 1):
        hint = ' Put a value that has spaces in quotes: name="…".' * (
            len(words) > 1 and bool(options)
        )
        raise ProtocolError(f"The form is TRN id {action} {FORMS[action]}.{hint}")
    if action == "new":
        return _new(words[0], options)
    if action == "list":
        return _list(options)
    only_known(options, ("code", *_OPTIONS.get(action, ())))
    if not (words[0].isascii() and words[0].isalnum()):
        raise ProtocolError("There is no such tournament.", "no_such_tournament")
    return _about_one(action, words[0].lower()[:24], words[1:], options, arguments)


def _about_one(
    action: str, tournament: str, words: list[str], options: dict[str, str], arguments: Arguments
) -> cmd.ExportTournament | cmd.AskedOfDirector:
    code, after = options.get("code", "").lower(), _cursor(options.get("after"), 0)
    match action:
        case "show":
            limit = page_size(options["limit"]) if "limit" in options else MAX_PAGE
            return cmd.ShowTournament(
                tournament, code, after, limit, _whole(options, "top", 0, 9999)
            )
        case "remove":
            return cmd.RemoveEntrant(tournament, code, words[0])
        case "result":
            verdict = words[1].lower()
            winners = (
                () if verdict in ("draw", "none") else tuple(filter(None, words[1].split(",")))
            )
            if not winners and verdict not in ("draw", "none"):
                raise ProtocolError(
                    "Name the winners, with commas between them, or say draw or none."
                )
            return cmd.CorrectResult(
                tournament, code, words[0].lower()[:24], winners, verdict == "draw"
            )
        case "export":
            kind = one_of("The file's format", words[0], MEDIA_TYPES)
            return cmd.ExportTournament(tournament, code, kind, after)
        case "fault":
            text = options.get("text", "")[:LONGEST_FAULT].encode(errors="replace").decode()
            return cmd.ReportFault(tournament, code, arguments.match(words[0]), text or "failed")
    return _PLAIN[action](tournament, code)


def _list(options: dict[str, str]) -> cmd.ListTournaments:
    only_known(options, ("phase", "game", "organiser", "mine", "limit", "after"))
    phase = options.get("phase", "")
    if not options.get("organiser", "").isprintable():
        raise ProtocolError("organiser is a player's name.")
    return cmd.ListTournaments(
        phase and one_of("phase", phase, ("waiting", "playing", "finished")),
        game_name(options.get("game", "")),
        fold(options.get("organiser", "")),
        is_yes("mine", options.get("mine", "no")),
        page_size(options.get("limit")),
        _cursor(options.get("after"), 1 << 62),
    )


def _new(game: str, options: dict[str, str]) -> cmd.NewTournament:
    """Other options are NEW's. `game.KEY` reaches a game's option that has one of these names."""
    spelt = options.pop("format", "").replace("-", "").replace("_", "").replace(" ", "")
    kind = cast(cmd.Format, one_of("format", spelt, ("roundrobin", "swiss", "knockout")))
    start, delay = _start(options.pop("start", None))
    name = " ".join(options.pop("name", "").split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise ProtocolError(f"name is at most {LONGEST_NAME} characters, all of them printable.")
    usual = "buchholz" if kind == "swiss" else "sonneborn"
    tiebreak = one_of("tiebreak", options.pop("tiebreak", usual), ("buchholz", "sonneborn"))
    replays = _whole(options, "replays", 0, 20)
    rules = cmd.TournamentRules(
        new_from(game, {}),
        kind,
        name,
        rounds=_whole(options, "rounds", 1, 2000) or 0,
        seats=_whole(options, "seats", 2, 1000) or 0,
        pause=seconds("pause", options.pop("pause", None)) or 0,
        late=is_yes("late", options.pop("late", "yes")),
        tiebreak=cast(cmd.Tiebreak, tiebreak),
        replays=2 if replays is None else replays,
        tables=_whole(options, "tables", 1, 1_000_000) or 0,
        cutoff=seconds("cutoff", options.pop("cutoff", None)) or 0,
        patience=seconds("patience", options.pop("patience", None)),
        free_pace=one_of("pace", options.pop("pace", "rounds"), ("rounds", "free")) == "free",
        lots=_whole(options, "lots", 0, 1 << 63),
        seed=_whole(options, "seed", 0, 1 << 63),
    )
    _check(rules, options)
    new = new_from(game, options)
    terms, own = (
        read_terms(new.options),
        {k.removeprefix("game."): v for k, v in new.options.items()},
    )
    if any("." in key[5:] for key in new.options if key.startswith("game.")):
        raise ProtocolError("What follows game. is one of the game's own options.")
    rules = replace(rules, new=replace(new, options=own), rated=terms.rated, slow=terms.slow)
    return cmd.NewTournament(new.game, rules, start, delay)


def _check(rules: cmd.TournamentRules, options: Collection[str]) -> None:
    if rules.format == "knockout" and rules.rounds:
        raise ProtocolError(
            "A knockout has as many rounds as its entrants need, so leave rounds out."
        )
    if rules.free_pace and (rules.format != "roundrobin" or rules.pause):
        raise ProtocolError("pace=free is for a round robin with no pause.")
    for option in _FOR_ONE_PLAYER:
        if option in options:
            raise ProtocolError(f"The server seats a tournament's players, so leave {option} out.")


def _start(value: str | None) -> tuple[int, float]:
    """A time in milliseconds since 1970, or else a delay in seconds."""
    if value is None or "-" not in value:
        if (delay := seconds("start", value and value.removeprefix("+"))) == 0:
            raise ProtocolError(
                "With start=0, nobody could enter. Leave it out, and use TRN start."
            )
        return 0, delay or 0
    try:
        when = datetime.fromisoformat(value.upper())
    except ValueError:
        when = None
    if when is None or when.tzinfo is None:
        raise ProtocolError(
            "start is seconds from now, or a time with its zone: 2027-01-31T19:30+01:00."
        )
    return max(1, round(when.timestamp() * 1000)), 0


def _whole(options: dict[str, str], name: str, least: int, most: int) -> int | None:
    """Take a whole number out of the options."""
    if (value := options.pop(name, None)) is None:
        return None
    if not (_digits(value) and least <= int(value) <= most):
        raise ProtocolError(f"{name} is a whole number from {least} to {most}.")
    return int(value)


def _cursor(value: str | None, usual: int) -> int:
    if value and not (_digits(value) and int(value) <= 1 << 62):
        raise ProtocolError(BAD_CURSOR)
    return int(value) if value else usual
