from hypothesis import given
from hypothesis import strategies as st

from tictac.bench.histogram import Histogram


@given(st.lists(st.floats(1e-5, 100), min_size=1), st.sampled_from([0.5, 0.9, 0.99, 1.0]))
def test_a_percentile_is_never_too_low_and_at_most_a_hundredth_too_high(values, share):
    histogram = Histogram()
    for value in values:
        histogram.add(value)
    exact = next(it for n, it in enumerate(sorted(values), 1) if n >= share * len(values))
    assert exact * (1 - 1e-9) <= histogram.percentile(share) <= exact * 1.0101


def test_bins_hold_every_value_once():
    histogram = Histogram()
    for value in (0, 0.0004, 0.003, 0.004, 7):
        histogram.add(value)
    assert histogram.bins([0.001, 0.002, 0.005]) == [2, 0, 2, 1]
