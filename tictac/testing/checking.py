"""Seeded random matches, in search of faults."""

import contextlib
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent

from tictac.matches import referee
from tictac.matches.obeying import QUIT_WORDS
from tictac.matches.table import Player
from tictac.rules.game import AnyGame, Pacing, Setup
from tictac.rules.refusal import Refusal
from tictac.store.events import Played
from tictac.testing import restarting
from tictac.testing.faults import Fault
from tictac.testing.table import IMPURE, JOINS, TOO_LATE, FakeTable, names
from tictac.testing.watching import patience

MATCHES = 100
ENOUGH_MOVES = 4000
"""Unless a number of matches is asked for, no more are begun after this many moves."""
MAX_MOVES = 10_000
FREE_MOVES = 200
"""A game without turns need not end, so its matches are left after this many moves."""
SLOW = 0.05
TRIED = 5
"""How many of the moves that are listed, but not played, are tried at each turn."""
SHOWN = 200
TYPOS = ("0", "-1", "99999", "x", "a9", "1 2 3", "1,1", "²", "é")


@dataclass(frozen=True)
class Trial:
    """How to check. Match number n has the seed `seed` + n."""

    matches: int | None = None
    seed: int = 0
    options: Mapping[str, str] = field(default_factory=dict)
    max_moves: int = MAX_MOVES
    slow: float = SLOW


@dataclass(frozen=True)
class Finding:
    """A fault, with the call that makes its table and the script that leads to it."""

    fault: Fault
    seed: int
    table: str
    script: list[str]

    def __str__(self) -> str:
        lines = "".join(f"    {line}\n" for line in self.script[-SHOWN:])
        if len(self.script) > SHOWN:
            last = "".join(lines.splitlines(keepends=True)[-10:]).rstrip()
            return f"{self.fault}\nSeed {self.seed} has {len(self.script)} moves, ending:\n{last}"
        raw = "r" * ("\\" in lines)
        call = f'{self.table}.expect({raw}"""\n{lines}""")' if lines else self.table
        return f"{self.fault}\nTo see it again (seed {self.seed}):\n{indent(call, '    ')}"


@dataclass
class Report:
    matches: int = 0
    moves: int = 0
    findings: list[Finding] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        """Of those that show one fault, the shortest is kept."""
        for at, earlier in enumerate(self.findings):
            if (earlier.fault.kind, earlier.fault.place) == (
                finding.fault.kind,
                finding.fault.place,
            ):
                self.findings[at] = min(earlier, finding, key=lambda it: len(it.script))
                return
        self.findings.append(finding)


def check(
    game: AnyGame,
    *,
    matches: int | None = None,
    seed: int = 0,
    options: Mapping[str, str] | None = None,
    max_moves: int = MAX_MOVES,
    slow: float = SLOW,
) -> None:
    """Do what `tictac check` does, and raise AssertionError with all that it finds."""
    __tracebackhide__ = True
    if findings := examine(game, Trial(matches, seed, options or {}, max_moves, slow)).findings:
        raise AssertionError("\n\n".join(map(str, findings)))


def examine(game: AnyGame, trial: Trial) -> Report:
    """Play the matches, and then replay those that went well in another process."""
    report, frozen, sound = Report(), restarting.freeze(game), []
    for seed in range(trial.seed, trial.seed + (trial.matches or MATCHES)):
        match = _RandomMatch(game, trial, seed)
        try:
            match.play()
            sound.append(match)
        except Fault as fault:
            report.add(match.finding(fault))
        report.matches, report.moves = report.matches + 1, report.moves + len(match.script)
        takes_long = any(it.fault.kind == "slow" for it in report.findings)
        if takes_long or (trial.matches is None and report.moves >= ENOUGH_MOVES):
            break
    del sound[MATCHES:]
    records = [restarting.record(game, it.table._opening, it.table._log) for it in sound]
    if frozen and records and (found := restarting.first_difference(frozen, records)):
        match, detail = (
            sound[found[0]],
            "after a restart, the last of these steps has another result.",
        )
        del match.script[max(0, len(match.script) - len(match.table._log) + found[1]) :]
        advice = f"Sort a set before you go through it. {IMPURE}"
        report.add(match.finding(Fault("diverges", f"{detail}\n{advice}")))
    return report


class _RandomMatch:
    """People come late where they may. In one match of four they also leave and run out of time.

    Invariant: `script` has a line for each change since the match began, and at most one more
    for the step that is being tried.
    """

    table: FakeTable

    def __init__(self, game: AnyGame, trial: Trial, seed: int) -> None:
        self.script: list[str] = []
        self._game, self._trial, self._seed = game, trial, seed
        self._random = random.Random(seed)
        self._players = names(game.min_seats)

    def play(self) -> None:
        game, trial = self._game, self._trial
        self._players = names(self._random.randint(game.min_seats, self._capacity()))
        self.table = FakeTable(
            game, self._players, seed=self._seed, options=trial.options, slow=trial.slow
        )
        free = game.pacing is Pacing.FREE
        while not self.table.finished and not (free and len(self.script) >= FREE_MOVES):
            if len(self.script) >= trial.max_moves:
                raise Fault("endless", f"a match was not over after {trial.max_moves} moves.")
            if not (self._random.random() < 0.1 and self._disturb()):
                self._move()

    def finding(self, fault: Fault) -> Finding:
        given = [f"{type(self._game).__name__}()", repr(self._players), f"seed={self._seed}"]
        given += [f"options={dict(self._trial.options)}"] * bool(self._trial.options)
        given += [f"slow={self._trial.slow}"] * (fault.kind == "slow")
        return Finding(fault, self._seed, f"FakeTable({', '.join(given)})", self.script)

    def _capacity(self) -> int:
        game, setup = self._game, Setup(self._trial.options)
        if game.min_seats < game.max_seats:
            # FakeTable meets the same trouble, if there is any, and reports it.
            with contextlib.suppress(Exception), patience():
                table = referee.create(game, "m", Player("", ""), setup)
                return game.min_seats if isinstance(table, Refusal) else len(table.seats)
        return game.min_seats

    def _move(self) -> None:
        offers = {name: moves for name in self.table.turn if (moves := self.table.legal(name))}
        if not offers:
            detail = "nobody has a legal move, yet outcome gives None. Is a draw or a pass missing?"
            raise Fault("endless", detail, "stuck")
        name = self._random.choice(list(offers))
        moves = self._random.sample(offers[name], min(len(offers[name]), 1 + TRIED))
        self._try(name, self._random.choice(TYPOS), listed=False)
        for move in moves:
            self._try(name, move, listed=True)
        self.script.append(f"{name}> {moves[0]}")
        before = self.table.state
        self.table.play(name, moves[0])
        if self.table.state is before and self._game.pacing is Pacing.TURNS and len(moves) == 1:
            raise Fault("endless", "the only legal move leaves the state as it was.", "stuck")

    def _try(self, name: str, move: str, listed: bool) -> None:
        """See what the rules make of a move, and forget it."""
        self.script.append(f"{name}> {move}")
        words = " ".join(move.split())
        if listed and (not words or words[0] in "{[" or words.lower() in QUIT_WORDS):
            detail = f"legal_moves lists {move!r}, but PLA has its own use for that text."
            raise Fault("refuses", detail, "untypable")
        seat = self.table._table.seat_of(name)
        assert seat is not None
        after = self.table._after(Played(seat, words))
        if listed and isinstance(after, Refusal):
            raise Fault("refuses", f"legal_moves lists {move!r}, which then gets: {after.reason}")
        self.script.pop()

    def _disturb(self) -> bool:
        table, unruly = self.table._table, self._seed % 4 == 3
        steps = [(table.player(self._random.choice(table.taken())).name, "resign")] * unruly
        if unruly and table.clock and table.turn:
            steps.append((self.table.turn[0], TOO_LATE))
        if table.has_room(self._game.late_join):
            steps.append((f"late{len(self.script)}", JOINS))
        if not steps:
            return False
        name, text = self._random.choice(steps)
        self.script.append(f"{name}> {text}")
        if refusal := self.table._do(name, text):
            self.script.pop()
        return refusal is None
