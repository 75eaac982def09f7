"""Plays seeded random matches of a game, to find faults in its rules."""

import math
from collections.abc import Mapping
from time import monotonic

from tictac.rules.game import AnyGame
from tictac.rules.sampling import can_resample
from tictac.testing import restarting
from tictac.testing.card_ids import CardIds
from tictac.testing.faults import Fault
from tictac.testing.findings import MAX_MOVES, SECONDS, SLOW, CheckOptions, CheckReport
from tictac.testing.random_match import RandomMatch
from tictac.testing.samples import SampleCheck
from tictac.testing.table import IMPURE

MATCHES = 100
ENOUGH_MOVES = 4000
"""No new match is begun after this many moves, unless matches or seconds were asked for."""
NOT_CHECKED = "secrets were not checked, because the game has no resample_hidden."


def check(
    game: AnyGame,
    *,
    matches: int | None = None,
    seed: int = 0,
    options: Mapping[str, object] | None = None,
    max_moves: int = MAX_MOVES,
    slow: float = SLOW,
    seconds: float | None = None,
) -> None:
    """Do what `tictac check` does: print its warnings, and raise AssertionError with its faults."""
    __tracebackhide__ = True
    report = examine(game, CheckOptions(matches, seed, options or {}, max_moves, slow, seconds))
    for warning in report.warnings.values():
        print(f"Warning: {warning}")
    if report.findings:
        raise AssertionError("\n\n".join(map(str, report.findings)))


def examine(game: AnyGame, asked: CheckOptions, report: CheckReport | None = None) -> CheckReport:
    """Check a game. A `report` that is given is kept up to date, for showing progress."""
    report = report or CheckReport()
    _Examination(game, asked, report).run()
    return report


class _Examination:
    """Plays the random matches, then replays those without a fault in another process."""

    def __init__(self, game: AnyGame, asked: CheckOptions, report: CheckReport) -> None:
        self._game, self._asked, self._report = game, asked, report
        self._seconds = asked.seconds or (math.inf if asked.matches else SECONDS)
        self._deadline = monotonic() + self._seconds
        self._samples = SampleCheck(game)
        self._card_ids = CardIds[tuple[RandomMatch, int]]()
        self._passed: list[RandomMatch] = []

    def run(self) -> None:
        game, asked, report = self._game, self._asked, self._report
        frozen = restarting.freeze(game)
        for seed in range(asked.seed, asked.seed + (asked.matches or MATCHES)):
            self._play(RandomMatch(game, asked, seed))
            takes_long = any(it.fault.kind == "slow" for it in report.findings)
            enough = not (asked.matches or asked.seconds) and report.moves >= ENOUGH_MOVES
            if takes_long or enough or monotonic() > self._deadline:
                break
        # With `resample_hidden`, the same ids have been reported as part of a view.
        if not any(it.fault.kind == "leaks" for it in report.findings):
            for fault, (match, steps) in self._card_ids.leaks():
                report.add(match.finding(fault, steps))
        report.warnings = dict(self._samples.warnings()) | report.warnings
        if not (game.open_information or can_resample(game)):
            report.warnings["secrets"] = NOT_CHECKED
        if frozen and self._passed:
            self._replay(frozen)

    def _play(self, match: RandomMatch) -> None:
        report, moves = self._report, self._report.moves
        try:
            for _ in match.steps():
                report.moves = moves + len(match.script)
                self._look_at_secrets(match)
                if monotonic() > self._deadline and not match.table.finished:
                    self._note_time_is_up(match)
                    break
            self._passed += [match] * (len(self._passed) < MATCHES)
        except Fault as fault:
            report.add(match.finding(fault))
        report.matches, report.moves = report.matches + 1, moves + len(match.script)
        for kind, warning in match.warnings.items():
            report.warnings.setdefault(kind, warning)

    def _look_at_secrets(self, match: RandomMatch) -> None:
        table, steps = match.table, len(match.script)
        if not self._game.open_information:
            self._card_ids.note(match.seed, table._inspection.views, lambda: (match, steps))
            if can_resample(self._game) and not table.finished:
                self._samples.note(table._match, match.seed)

    def _note_time_is_up(self, match: RandomMatch) -> None:
        if not any(it.table.finished for it in self._passed):
            self._report.warnings["time"] = (
                f"no match was played to its end in {self._seconds:g} s. The last was stopped"
                f" after {len(match.script):,} moves. Give the check more --seconds."
            )

    def _replay(self, frozen: bytes) -> None:
        tables = [match.table for match in self._passed]
        records = [restarting.record(self._game, it._opening, it._log) for it in tables]
        if found := restarting.first_difference(frozen, records):
            match, changes = self._passed[found[0]], found[1]
            steps = max(0, len(match.script) - len(match.table._log) + changes)
            detail = "after a restart, the last of these steps has another result."
            advice = f"Sort a set before you go through it. {IMPURE}"
            self._report.add(match.finding(Fault("diverges", f"{detail}\n{advice}"), steps))
