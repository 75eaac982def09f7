from collections import Counter

from chaos.plan import PROCESS_FAULTS, plan


def faults(rounds):
    return [fault for faults in rounds for fault in faults]


def test_the_seed_decides_everything():
    assert plan(1, 50, database=True) == plan(1, 50, database=True) != plan(2, 50, database=True)


def test_every_kind_comes_equally_often():
    kinds = ["kill", "pause", "drain", "partition", "database restart", "cut off"]
    for database, expected in [
        (True, dict.fromkeys(kinds, 2)),
        (False, dict.fromkeys(kinds[:4], 3)),
    ]:
        assert Counter(fault.kind for fault in faults(plan(1, 12, database))) == expected


def test_faults_overlap_but_no_process_suffers_two_at_once():
    rounds = plan(1, 600, database=True)
    assert {len(faults) for faults in rounds} == {1, 2, 3}
    for faults in rounds:
        nodes = [fault.node for fault in faults if fault.kind in PROCESS_FAULTS]
        assert len(nodes) == len(set(nodes))
