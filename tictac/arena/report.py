"""A contest's results, with ratings, as text for people and for programs."""

import contextlib
import csv
import io
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct, structs
from openskill.models import PlackettLuce

from tictac.client import Pairing, Standing, Tournament
from tictac.entrant.player import with_code
from tictac.entrant.process import LATE
from tictac.protocol.text import escape

_CUT_SHORT = {"unfinished": " at --match-time", "lost": ", as the server lost it"}
_LEFT = {"resign": "resigned", "timeout": LATE, "abandoned": "lost its connection"}
_LEFT |= {"absent": "was not connected", "removed": "was removed", "withdrawn": "withdrew"}


class Result(Struct, frozen=True):
    """The result of one match. `players` are in seat order. `replay` is "" if it never began."""

    number: int
    players: list[str]
    winners: list[str]
    reason: str
    forfeits: dict[str, str] = {}
    replay: str = ""


class BotStanding(Struct):
    """A row of the table. `lost` includes `forfeits`, and `sigma` is the rating's uncertainty."""

    rank: int
    bot: str
    points: float = 0.0
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeits: int = 0
    rating: float = 0.0
    sigma: float = 0.0
    replays: list[str] = []


@dataclass
class ContestResults:
    """`names` has a bot's name for each login, and `unloaded` the fault of any that can't load."""

    names: dict[str, str] = field(default_factory=dict)
    unloaded: dict[str, str] = field(default_factory=dict)
    _results: dict[int, Result] = field(default_factory=dict)

    def add(self, page: Tournament) -> list[Result]:
        """Take in the pairings that have changed, and return those results that are new."""
        logins = {it.name for it in page.standings}  # A remote bot may have one of our bots' names.
        self.names = {it: it if name in logins else name for it, name in self.names.items()}
        ended = [it for it in page.pairings if it.reason not in (None, "bye", "cancelled")]
        new = [it.number for it in ended if it.number not in self._results]
        self._results |= {it.number: self._result(it, page.code) for it in ended}
        return [self._results[number] for number in new]

    def all(self) -> list[Result]:
        return [self._results[number] for number in sorted(self._results)]

    def table(self, contest: Tournament) -> list[BotStanding]:
        """The server's standings, with ratings from the matches in the order of their numbers."""
        model, rows = PlackettLuce(), dict[str, BotStanding]()
        for it in contest.standings:
            bot, counts = self._name(it.name), (it.points, it.played, it.won, it.drawn, it.lost)
            rows[bot] = BotStanding(rank(contest, it), bot, *counts)
        ratings = {bot: model.rating() for bot in rows}
        for result in self.all():
            places = [(it not in result.winners) + (it in result.forfeits) for it in result.players]
            rated = model.rate([[ratings[bot]] for bot in result.players], ranks=[*places])
            for bot, (rating,) in zip(result.players, rated, strict=True):
                ratings[bot] = rating
                rows[bot].forfeits += bot in result.forfeits
                rows[bot].replays += [result.replay] if result.replay else []
        for bot, row in rows.items():
            row.rating, row.sigma = round(ratings[bot].mu, 2), round(ratings[bot].sigma, 2)
        return sorted(rows.values(), key=lambda row: (row.rank, -row.rating, row.bot))

    def _name(self, login: str) -> str:
        return self.names.get(login, login)

    def _result(self, it: Pairing, code: str) -> Result:
        left = {who: self.unloaded.get(who, _LEFT.get(why, why)) for who, why in it.left.items()}
        faults = (left | it.faults).items()
        forfeits = {self._name(who): why for who, why in faults if who not in it.winners}
        players, winners = (list(map(self._name, some)) for some in (it.players, it.winners))
        replay = with_code(it.match, code) if it.match else ""
        return Result(it.number, players, winners, it.reason or "", forfeits, replay)


def rank(contest: Tournament, row: Standing) -> int:
    """In a round robin, equal points share a rank. Other formats need the server's tie-breaks."""
    ahead = sum(other.points > row.points for other in contest.standings)
    return 1 + ahead if contest.format == "roundrobin" else row.rank


def describe(result: Result) -> str:
    """One line about a match. The bots' faults in it are escaped, since bots can write them."""
    verdict = f"{', '.join(result.winners)} won" if result.winners else "drawn"
    if result.reason in _CUT_SHORT:
        verdict += _CUT_SHORT[result.reason]
    elif len(result.forfeits) == len(result.players):
        verdict = "nobody won"
    faults = "".join(escape(f"; {name} {why}") for name, why in result.forfeits.items())
    return f"{result.replay or 'not played'}  {' v '.join(result.players)}: {verdict}{faults}"


def append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as stream:
        print(text, file=stream)


def write(file: str | None, content: bytes) -> None:
    if file:
        with contextlib.suppress(BrokenPipeError):  # The file is a pipe, such as /dev/stdout.
            Path(file).write_bytes(content)


def as_csv(table: list[BotStanding]) -> str:
    rows = [map(_cell, structs.astuple(row)) for row in table]
    csv.writer(text := io.StringIO()).writerows([BotStanding.__struct_fields__, *rows])
    return text.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading `'`."""
    value = " ".join(value) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value
