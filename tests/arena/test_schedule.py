import itertools
from collections import Counter

import pytest

from tictac.arena.schedule import round_robin

NAMES = [f"bot{n}" for n in range(30)]


def test_two_seats_give_every_pair_in_both_orders():
    assert sorted(round_robin(NAMES, 2, 1, seed=0)) == sorted(itertools.permutations(NAMES, 2))


@pytest.mark.parametrize(
    "bots, seats, matches", [(3, 3, 3), (5, 3, 30), (30, 3, 450), (30, 6, 180)]
)
def test_every_bot_has_every_seat_equally_often(bots, seats, matches):
    fixtures = round_robin(NAMES[:bots], seats, 1, seed=0)
    seated = Counter(pair for fixture in fixtures for pair in enumerate(fixture))
    assert len(fixtures) == matches
    assert all(len(set(fixture)) == seats for fixture in fixtures)
    assert (len(seated), set(seated.values())) == (bots * seats, {matches // bots})


def test_the_seed_alone_decides_the_order():
    assert round_robin(NAMES, 3, 2, 1) == round_robin(NAMES[::-1], 3, 2, 1)
    assert round_robin(NAMES, 3, 2, 1) != round_robin(NAMES, 3, 2, 2)
