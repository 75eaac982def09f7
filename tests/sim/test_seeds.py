"""The seeds that CI runs: a fixed stretch, and every one that has ever found a fault."""

from collections import Counter
from pathlib import Path

import pytest

from sim import plan
from sim.run import run

FAILED = Path(plan.__file__).with_name("failed_seeds.txt").read_text(encoding="utf-8")
REACHED = [
    *(f"fault: {kind}" for kind in plan.KINDS),
    *(f"stored: {it}" for it in ("TookBack", "OfferMade", "TimedOut", "Resumed", "Begun", "Left")),
    *(f"stored: {it}" for it in ("InvitationExpired", "ChallengeDeclined", "RematchCancelled")),
    *(f"heard: {it}" for it in ("Reconnected", "Presence", "LobbyChanged", "RematchOffered")),
    "banks checked",
    "samples of sleepers",
    "moves given up",
    "registered with a seat",
    "passwords changed",
    "heard on a phone",
    "first tokens let in unchecked",
    "rated results checked",
]
REACHED_IN_TOURNAMENTS = ["tournament matches", "shown: corrected", "samples of two directors"]


def test_fixed_seeds_find_nothing_though_they_reach_every_fault_and_feature():
    counts = Counter()
    for seed in range(1, 31):
        verdict = run(plan.draw(seed, plan.USUAL_FAULTS))
        assert verdict.violation is None, f"python -m sim --seed {seed}"
        counts.update(verdict.counts)
    assert [it for it in REACHED if not counts[it]] == []


def test_tournaments_on_a_shared_store_find_nothing():
    """Those of failed_seeds.txt have a store each."""
    verdict = run(plan.draw(13, 15, "tournaments"))
    assert verdict.violation is None, "python -m sim --seed 13 --faults 15 --people tournaments"
    assert [it for it in REACHED_IN_TOURNAMENTS if not verdict.counts[it]] == []


@pytest.mark.parametrize("line", [it for it in FAILED.splitlines() if it[0] != "#"])
def test_a_seed_that_once_failed_passes(line):
    seed, people = int(line.split()[0]), line.split()[1]
    assert run(plan.draw(seed, plan.USUAL_FAULTS, people)).violation is None
