"""Reads every match's history, and has chaos's checker compare it with what clients were told."""

import math

from msgspec.structs import replace

from chaos import checker, record
from sim.checks.stored import StoredMatches
from sim.machines import GRACE
from sim.playing import GivenUpMove
from sim.workload import Workload
from tictac.client import Client
from tictac.engine.referee import ABORTED, DESERTED
from tictac.engine.state import MatchState

LONG = 100
"""A clock of this many seconds outlasts any run of faults, so it must not end a match."""


async def check_histories(reader: Client, work: Workload) -> None:
    stored, log, given_up, report = work.stored, work.log, work.given_up, work.report
    report.counts["moves given up"] += len(given_up)
    for match, state in stored.states.items():
        if state.tournament and not state.lap:
            if match in log and log[match].told:
                report.fail("mispaired", f"a client was shown {match}, which never began")
            report.counts["spare matches"] += 1
            continue
        rows, after = [], None
        for _ in range(state.seq + 1):
            page = await reader.history(match, code=state.code or None, after=after)
            rows += page["steps"]
            if not (after := page.get("next")):
                break
        doubted = {it.move: it for it in given_up if it.match == match}
        for row in rows:
            step, move = record.step(row), doubted.get(row["move"])
            if move is not None and _is_stale(move, step.seq, stored):
                detail = (
                    f"in {match}, a login that had been replaced by seq {move.seen} made {step}"
                )
                report.fail("stale", detail)
            is_unrecorded = move is not None or step.mover.startswith("bot")
            log[match].history.append(replace(step, mover="") if is_unrecorded else step)
        log[match].may_end_by = _excuses(state)
        if any(work.tournaments.is_removed(state, it.name) for it in state.leavers):
            log[match].may_end_by += ("abandoned",)
    for violation in checker.check(log):
        report.fail(violation.kind, violation.detail)


def _is_stale(move: GivenUpMove, seq: int, stored: StoredMatches) -> bool:
    """Logins are not stored, so only the owner that saw the later can refuse the earlier."""
    if move.seen is None or seq <= move.seen:
        return False
    return stored.writers.get((move.match, move.seen)) is stored.writers.get((move.match, seq))


def _excuses(match: MatchState) -> tuple[str, ...]:
    """The endings that the workload has invited. ChargeCheck judges whether they came too soon."""
    bank = match.terms.bank if match.terms and match.terms.bank else math.inf
    is_short = min(match.clock or math.inf, bank) < LONG
    may_be_left = not match.lap or match.grace < GRACE or match.ending == ABORTED
    may_be_left |= is_short and match.ending == DESERTED
    return ("timeout",) * is_short + ("abandoned",) * may_be_left
