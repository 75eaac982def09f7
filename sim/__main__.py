"""`python -m sim`: runs one seed or many, and explains the first failure."""

import argparse
import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import get_args

from sim import plan
from sim.plan import Scenario
from sim.run import Verdict, run
from sim.shrinking import shrink
from tictac.protocol.names import is_match_id

PROGRESS_SECONDS = 10
LAST_LINES = 25
REAL_WORLD = ("socket.__new__", "subprocess.Popen", "_thread.start_new_thread", "sqlite3.connect")


def main() -> int:
    flags = _flags()
    sys.addaudithook(_forbid_the_real_world)
    totals, began, shown, seconds = Counter[str](), time.monotonic(), 0.0, 0.0
    for runs, seed in enumerate(range(flags.seed, sys.maxsize), 1):
        scenario = plan.draw(seed, flags.faults, flags.people)
        if flags.only is not None:
            kept = tuple(it for it in scenario.faults if it.number in flags.only)
            scenario = replace(scenario, faults=kept)
        verdict = run(scenario, tracing=flags.trace is not None)
        if flags.trace is not None:
            _save(verdict, flags.trace)
        totals.update(verdict.counts)
        seconds, took = seconds + verdict.seconds, time.monotonic() - began
        if verdict.violation is not None:
            print(f"FAILED after {runs} seeds. {scenario}\n{verdict.violation}", flush=True)
            if flags.shrink and flags.only is None:
                _explain(scenario, verdict, flags.faults, flags.trace or Path(f"sim-{seed}.trace"))
            return 1
        is_done = totals["faults"] >= flags.total if flags.total else runs >= flags.seeds
        if is_done or took > shown + PROGRESS_SECONDS:
            shown, moves = took, totals["stored: Played"]
            held = f" {totals['tournaments']:,} tournaments," if totals["tournaments"] else ""
            print(
                f"{took:4.0f} s: seeds {flags.seed} to {seed}, {totals['faults']:,} faults,"
                f" {moves:,} moves,{held} {seconds / 3600:.1f} simulated hours, no violation",
                flush=True,
            )
        if is_done:
            break
    for name, count in sorted(totals.items()) if flags.counts else ():
        print(f"{count:>10,}  {name}")
    return 0


def _flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m sim", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="the first seed (1)")
    add("--faults", type=int, default=plan.USUAL_FAULTS, help="for each seed (%(default)s)")
    add("--seeds", type=int, default=1, help="how many seeds to run (1)")
    add("--total", type=int, default=0, help="run seeds until this many faults have been done")
    add("--people", choices=get_args(plan.People), help="by default, guests or a club, by seed")
    add("--only", type=_numbers, help="leave out all faults but these, such as 3,17, or none")
    add("--trace", type=Path, help="write the last run's trace to this file")
    add("--counts", action="store_true", help="end with how often each thing has happened")
    add("--no-shrink", dest="shrink", action="store_false", help="only name a failure")
    return parser.parse_args()


def _numbers(text: str) -> set[int]:
    return set() if text == "none" else {int(word) for word in text.split(",")}


def _explain(scenario: Scenario, failed: Verdict, planned: int, trace: Path) -> None:
    def still_fails(shorter: Scenario) -> bool:
        found = run(shorter).violation
        return bool(found and failed.violation and found.kind == failed.violation.kind)

    print("Shrinking its list of faults.", flush=True)
    scenario = shrink(scenario, still_fails)
    _save(verdict := run(scenario, tracing=True), trace)
    only = ",".join(str(it.number) for it in scenario.faults) or "none"
    print(f"\nIt fails with {len(scenario.faults)} of them:", *scenario.faults, sep="\n  ")
    named = next(filter(is_match_id, re.findall(r"\w+", str(verdict.violation))), "")
    lines = [it for it in verdict.trace if not named or f" {named}" in it]
    about = f", for match {named}" if named else ""
    print(f"\nThe trace, in {trace}, ends{about}:", *lines[-LAST_LINES:], sep="\n")
    command = f"--seed {scenario.seed} --faults {planned} --people {scenario.people} --only {only}"
    print(f"\nTo replay it: python -m sim {command} --trace {trace}")


def _save(verdict: Verdict, path: Path) -> None:
    path.write_text("".join(f"{line}\n" for line in verdict.trace), encoding="utf-8")


def _forbid_the_real_world(event: str, arguments: tuple[object, ...]) -> None:
    is_allowed = event not in REAL_WORLD or arguments == (":memory:",)
    assert is_allowed, f"the simulation has reached the real world: {event}"


if __name__ == "__main__":
    sys.exit(main())
