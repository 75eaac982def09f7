"""Checks that clocks are charged for the time in which a match could be played, and no other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sim.checks.stored import StoredMatches
from sim.faults import MOST_DRIFT
from sim.machines import Machine
from sim.report import RunReport
from sim.scheduler import EPOCH
from tictac.engine import timing
from tictac.engine.events import Change, InvitationExpired, Joined, Left, Played, TimedOut
from tictac.engine.state import MatchState
from tictac.matches.journal import OUTAGE
from tictac.matches.uptime import SLOWEST_BEAT

UNNOTICED = OUTAGE + 0.5
"""Seconds of an outage that may pass for slowness, and be charged."""
SLACK = UNNOTICED + 0.5
"""A commit may be slow as well, and the samples are coarse."""
PROMPT = 5.0


@dataclass(slots=True)
class _Account:
    """One match's true times, in seconds."""

    out_for: float = 0.0
    """For how long its present outage has lasted."""
    served: float = 0.0
    """The most that may have been charged: all but the outages."""
    owed: float = 0.0
    """The least that must have been charged to banks: the calm stretches, less their edges."""
    calm_for: float = 0.0
    charged: float = 0.0
    started: float = 0.0
    lap_began: float = 0.0
    last_acted: dict[str, float] = field(default_factory=dict)
    """These three are readings of `served`."""


@dataclass
class ChargeCheck:
    stored: StoredMatches
    machines: Sequence[Machine]
    report: RunReport
    skew: Callable[[], float]
    is_removed: Callable[[MatchState, str], bool]
    _accounts: dict[str, _Account] = field(default_factory=dict)

    def sample(self, seconds: float) -> None:
        """Count that much time for every unfinished match, by how things stand now."""
        now = self.report.scheduler.now
        up = [it for it in self.machines if it.is_running and it.store.lease is not None]
        able = [it for it in up if (it.store.waiting_since or now) > now - seconds]
        for match in self.stored.unfinished():
            account, database = self._account(match), self.stored.unclosed[match]
            owner = database.owners.get(match)
            hosts = [it for it in able if it.path.database is database]
            hosts = [it for it in hosts if owner is None or it.store.lease is owner]
            self.report.counts["samples of sleepers"] += owner is None
            is_slow = self.stored.states[match].is_slow
            # Until it next changes, a woken match counts the time of any node, as a sleeper does.
            is_served = hosts or (is_slow and database.shared and able)
            account.out_for = 0.0 if is_served else account.out_for + seconds
            account.served += seconds if account.out_for <= UNNOTICED else 0.0
            is_calm = any(it.node and not +it.path.troubles for it in hosts)
            account.calm_for = account.calm_for + seconds if is_calm else 0.0
            edges = 2 * SLACK + SLOWEST_BEAT * is_slow
            if account.calm_for > edges and self.stored.states[match].lap:
                account.owed += seconds
            if account.calm_for > PROMPT and owner is None:
                self._check_prompt(self.stored.states[match])

    def _check_prompt(self, match: MatchState) -> None:
        """A sleeper must be woken at its deadline, if only to find that it has been put off."""
        if match.is_slow and (due := timing.due(match)) is not None:
            now = self.report.scheduler.now
            if (late := EPOCH + now - due / 1000 - self.skew()) > PROMPT:
                self.report.fail("undercharged", f"{match.id} has been due for {late:.1f} s")

    def changed(self, before: MatchState, change: Change, match: MatchState) -> None:
        account = self._account(match.id)
        slack = SLACK + (self.skew() if match.is_slow else 0)
        if before.lap:
            self._check_banks(account, before, change, match, slack)
        else:
            account.started = account.served
        is_removal = isinstance(change, Left) and self.is_removed(
            before, before.player(change.seat).name
        )
        if not is_removal and (deadline := _deadline(account, before, change)):
            what, since, seconds = deadline
            if (served := (account.served - since) * (1 + MOST_DRIFT)) + slack < seconds:
                detail = (
                    f"in {match.id}, {what} of {seconds} s ended after {served:.1f} s of service"
                )
                self.report.fail("overcharged", detail)
        if match.lap != before.lap:
            account.lap_began = account.served
        if isinstance(change, Played | Joined):
            player = change.player if isinstance(change, Joined) else before.player(change.seat).id
            account.last_acted[player] = account.served

    def _check_banks(
        self, account: _Account, before: MatchState, change: Change, match: MatchState, slack: float
    ) -> None:
        terms, old, new = before.terms, before.clocks, match.clocks
        if not (terms and terms.bank and old and old.running and new) or terms.periods:
            return
        seat = old.running[0]
        gained = terms.increment if isinstance(change, Played) and change.seat == seat else 0
        account.charged += (old.seats[seat].bank - new.seats[seat].bank) / 1000 + gained
        self.report.counts["banks checked"] += 1
        served = (account.served - account.started) * (1 + MOST_DRIFT)
        detail = f"in {match.id}, the banks have lost {account.charged:.1f} s"
        if account.charged > served + slack:
            self.report.fail("overcharged", f"{detail}, in {served:.1f} s of service")
        if account.charged < account.owed * (1 - MOST_DRIFT) - slack:
            self.report.fail("undercharged", f"{detail}, in {account.owed:.1f} s of calm")

    def _account(self, match: str) -> _Account:
        if match not in self._accounts:
            self._accounts[match] = _Account()
        return self._accounts[match]


def _deadline(
    account: _Account, match: MatchState, change: Change
) -> tuple[str, float, float] | None:
    """If a change says that a wait has ended: its name, its start, and its length."""
    if isinstance(change, InvitationExpired) and match.terms is not None and not match.tournament:
        return "an invitation", 0.0, match.terms.expires
    if isinstance(change, TimedOut) and not (match.terms and match.terms.has_bank):
        return "a move clock", account.lap_began, match.clock
    if isinstance(change, Left) and change.reason == "abandoned":
        return (
            "a grace period",
            account.last_acted.get(match.player(change.seat).id, 0),
            match.grace,
        )
    return None
