"""A contest's results and its bots' logs, as text for people and for programs."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tictac.arena.standings import Result, Standing
from tictac.protocol.text import escape


def describe(result: Result) -> str:
    """One line. It quotes bots, so it is escaped."""
    verdict = f"{', '.join(result.winners)} won" if result.winners else "drawn"
    if result.reason in ("unfinished", "lost"):
        verdict += {"unfinished": " at --match-time", "lost": ", as the server lost it"}[
            result.reason
        ]
    elif len(result.forfeits) == len(result.players):
        verdict = "nobody won"
    faults = "".join(f"; {fault_line(name, why)}" for name, why in result.forfeits.items())
    return f"{result.replay or 'not played'}  {' v '.join(result.players)}: {verdict}{faults}"


def fault_line(name: str, why: str) -> str:
    return escape(f"{name} {why:.200}")


def log_entry(match: str, fault: str, output: str) -> str:
    """What a bot printed in one match, made safe for a terminal."""
    heading = f"== {f'Match {match}' if match else 'Before a match'}{': ' * bool(fault)}{fault}"
    return "\n".join(escape(line.expandtabs()) for line in [heading, *output.splitlines()])


def append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as stream:
        print(text, file=stream)


def as_json(game: str, seed: int, table: Sequence[Standing], results: Sequence[Result]) -> str:
    matches = sorted(results, key=lambda result: result.number)
    whole = {"game": game, "seed": seed, "standings": table, "matches": matches}
    return msgspec.json.format(msgspec.json.encode(whole)).decode() + "\n"


def as_csv(table: Sequence[Standing]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Standing.__struct_fields__)
    writer.writerows(map(_cell, msgspec.structs.astuple(row)) for row in table)
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet takes text that starts with one of these signs for a formula."""
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
