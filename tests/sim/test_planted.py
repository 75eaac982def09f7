"""The simulator can fail, and explains itself when it does."""

from dataclasses import replace

import pytest

from sim import plan
from sim.planted import BUGS, ROOT, planted
from sim.shrinking import shrink


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)
def test_each_bug_can_still_be_planted(bug):
    assert bug.right in (ROOT / bug.file).read_text(encoding="utf-8")


def test_a_failure_names_a_few_faults_and_a_command_that_repeats_it():
    [bug] = [it for it in BUGS if it.name == "a failed commit is not tried again"]
    with planted(bug) as simulate:
        report = simulate("--seeds", "10", "--faults", "20")
        *_, command = report.stdout.splitlines()
        again = simulate(*command.split("python -m sim ")[1].split())
    violation = next(it for it in report.stdout.splitlines() if " VIOLATION " in it)
    assert (report.returncode, again.returncode) == (1, 1)
    assert again.stdout.splitlines()[1] == violation.split(" VIOLATION ")[1]
    assert command.count(",") < 3


def test_shrinking_keeps_just_the_faults_that_matter():
    scenario = plan.draw(1, 60)
    short = shrink(scenario, lambda it: {7, 8, 41} <= {fault.number for fault in it.faults})
    assert short == replace(scenario, faults=tuple(scenario.faults[n - 1] for n in (7, 8, 41)))
