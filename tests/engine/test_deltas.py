"""States stored by their differences."""

from random import Random

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from tictac.engine.deltas import Delta, restore, shorten

runs = st.lists(st.tuples(st.binary(max_size=4), st.sampled_from([1, 100, 5000])), max_size=4)
contents = runs.map(lambda found: b"".join(part * times for part, times in found))


@settings(max_examples=150, derandomize=True)
@given(contents, contents, contents, contents)
def test_any_bytes_come_back(head, old, new, tail):
    stored = msgspec.msgpack.encode(shorten(head + old + tail, head + new + tail))
    delta = msgspec.msgpack.decode(stored, type=Delta)
    assert restore(head + old + tail, delta) == head + new + tail


def test_a_large_state_that_changes_at_both_ends_costs_a_small_part_of_its_size():
    board = Random(1).randbytes(200_000)
    old, new = b"turn 9" + board + b"log", b"turn 10" + board + b"longer log."
    delta = shorten(old, new)
    assert restore(old, delta) == new
    assert len(msgspec.msgpack.encode(delta)) < len(new) / 50
