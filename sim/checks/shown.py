"""Checks an answer to `TRN show` against the match logs, the orders and the earlier answers."""

import itertools
from collections import Counter
from dataclasses import dataclass

from chaos.checker import Findings
from sim.checks.stored import StoredMatches
from sim.checks.tournaments import HeldTournament
from sim.plan import PEOPLE
from sim.report import RunReport
from tictac.engine.referee import ABORTED, DESERTED
from tictac.engine.state import MatchState
from tictac.protocol.tournament_forms import Pairing, Tournament

PHASES = ("waiting", "playing", "finished")


@dataclass
class ShowCheck:
    """`asked` is when the question was sent. Nothing here uses the server's own scoring."""

    shown: Tournament
    asked: float
    held: HeldTournament
    stored: StoredMatches
    report: RunReport

    def run(self) -> None:
        checks = self._goes_on, self._keeps_orders, self._has_results, self._adds_up, self._is_whole
        for kind, detail in itertools.chain(*(check() for check in checks)):
            self.report.fail(kind, f"in tournament {self.shown.id}, {detail}")
        self.held.shown.append((self.report.scheduler.now, self.shown))
        self.report.counts["standings checked"] += 1

    def _goes_on(self) -> Findings:
        earlier = [it for at, it in self.held.shown if at < self.asked]
        before = max(earlier, key=_progress, default=self.shown)
        if any(
            old > new for old, new in zip(_progress(before), _progress(self.shown), strict=True)
        ):
            yield "lost", f"show has gone from {_progress(before)} to {_progress(self.shown)}"
        pairings = {it.number: it for it in self.shown.pairings}
        for old in before.pairings:
            new = pairings.get(old.number)
            if old.match and self.stored.states[old.match].ending == "expired":
                continue  # It was discarded before it began, so the pairing gets another.
            is_same = new and new.players == old.players and old.match in (None, new.match)
            if not (is_same and new and PHASES.index(old.phase) <= PHASES.index(new.phase)):
                yield "lost", f"{old} has become {new}"

    def _keeps_orders(self) -> Findings:
        shown, orders = self.shown, self.held.orders
        for order, phases in ("start", PHASES[1:]), ("end", PHASES[2:]):
            if "" not in orders.possible(order, self.asked) and shown.phase not in phases:
                yield "lost", f"{order} was acknowledged, and it is {shown.phase}"
        statuses = {it.name: it.status for it in shown.standings}
        for name in PEOPLE:
            removal = orders.possible(f"removal of {name}", self.asked)
            entry = orders.possible(f"entry of {name}", self.asked)
            is_explained = {
                "unlisted": "yes" in removal or "left" in entry or "" in entry,
                "removed": "yes" in removal,
                "withdrawn": "" in removal and "left" in entry,
            }.get(status := statuses.get(name, "unlisted"), "" in removal and "joined" in entry)
            if not is_explained:
                yield "lost", f"{name} is {status}, after {entry} and removals {removal}"

    def _has_results(self) -> Findings:
        for it in self.shown.pairings:
            verdicts = self.held.orders.possible(f"result of {it.number}", self.asked)
            if it.corrected:
                allowed = [_ruled(it, verdict) for verdict in verdicts if verdict]
            else:
                allowed = self._earned(it) if "" in verdicts or self._is_overruled(it) else []
            if it.points not in allowed:
                yield "miscounted", f"{it} should give {allowed}; its corrections are {verdicts}"
            if it.reason:
                self.report.counts[f"shown: {'corrected' if it.corrected else it.reason}"] += 1

    def _is_overruled(self, it: Pairing) -> bool:
        """A later ruling on an earlier leg of a knockout cancels even a replay that had its own."""
        table = it.round, it.table
        legs = [leg for leg in self.shown.pairings if (leg.round, leg.table) == table]
        own, after = f"result of {it.number}", self.held.orders.after
        earlier = [f"result of {leg.number}" for leg in legs if leg.number < it.number]
        rulings = {verdict for leg in earlier for verdict in after(leg, own, self.asked)}
        return it.reason == "cancelled" and bool(rulings - {"draw"})

    def _earned(self, it: Pairing) -> list[list[float]]:
        """The points that a pairing may have without a correction, if there are any such."""
        rules, orders, nothing = self.held.rules, self.held.orders, [0.0] * len(it.players)
        match it.reason:
            case None:
                return [[]]
            case "bye":
                return [[float(rules.format == "swiss")]]
            case "walkover" if not it.match:
                present = [float(name not in it.left) for name in it.players]
                return [present] if sum(present) < rules.least else []
            case "cancelled":
                legs = [leg for leg in self.shown.pairings if leg.round == it.round]
                is_moot = any(leg.corrected and leg.table == it.table for leg in legs)
                return [nothing] if is_moot or orders.was_sent("end") else []
            case "unfinished" if rules.cutoff and it.match:
                seated = self.stored.lineups[it.match]
                return [[0.5 * (name in seated) for name in it.players]]
        match = self.stored.states.get(it.match or "")
        if match is None or not match.lap or match.phase != "finished" or match.ending == ABORTED:
            return []
        return [[_score(match, name) for name in it.players]]

    def _adds_up(self) -> Findings:
        for row in self.shown.standings:
            own = [it for it in self.shown.pairings if row.name in it.players and it.points]
            scores = [it.points[it.players.index(row.name)] for it in own]
            byes = sum(it.reason == "bye" for it in own)
            played = len(own) - byes - sum(it.reason == "cancelled" for it in own)
            points = [sum(scores), *[0.0] * self._may_earn_nothing(row.name, own)]
            if row.points not in points or (row.played, row.byes) != (played, byes):
                yield "miscounted", f"{row} should have {scores}, with {byes} byes"

    def _may_earn_nothing(self, name: str, own: list[Pairing]) -> bool:
        """A program that has failed gets no points, unless it has moved in a match that counts."""
        has_failed = any(name in it.left or name in it.faults for it in own)
        ended = [it for it in own if it.reason in ("win", "draw") and not it.corrected]
        players = [player for it in ended for player in self.stored.states[it.match or ""].seats]
        has_moved = any(it and it.name == name and it.moves for it in players)
        return self.held.rules.patience is not None and has_failed and not has_moved

    def _is_whole(self) -> Findings:
        """A finished tournament knows of all its matches, and has played all that it should."""
        shown, rules = self.shown, self.held.rules
        if shown.phase != "finished":
            return
        if unknown := sorted(set(self.held.begun.values()) - {it.match for it in shown.matches}):
            yield "lost", f"no pairing has {unknown}"
        if undecided := [it.number for it in shown.pairings if not it.reason]:
            yield "unfinished", f"pairings {undecided} have no result"
        if shown.ending == "ended" and not self.held.orders.was_sent("end"):
            yield "unfinished", "nobody ordered its end"
        if shown.ending:
            return
        if rules.format == "roundrobin":
            met = Counter(tuple(sorted(it.players)) for it in shown.pairings)
            names = sorted(it.name for it in shown.standings)
            for group in itertools.combinations(names, rules.seats):
                if met[group] != (rules.rounds or 1) * (1 if rules.seats == 2 else rules.seats):
                    yield "mispaired", f"{group} have met {met[group]} times"
        left_in = [it.name for it in shown.standings if it.status in ("active", "absent")]
        if rules.format == "knockout" and len(left_in) > 1:
            yield "mispaired", f"{left_in} are all still in"


def _progress(shown: Tournament) -> tuple[int, ...]:
    return int(shown.cursor), PHASES.index(shown.phase), shown.round, shown.decided


def _ruled(pairing: Pairing, verdict: str) -> list[float]:
    return [0.5 if verdict == "draw" else float(it == verdict) for it in pairing.players]


def _score(match: MatchState, name: str) -> float:
    if match.winners or match.ending == DESERTED:
        return float(name in [match.player(seat).name for seat in match.winners])
    has_left = any(it.name == name for it in match.leavers)
    return 0.5 * (not has_left and any(it and it.name == name for it in match.seats))
