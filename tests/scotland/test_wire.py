import pytest
from hypothesis import given
from hypothesis import strategies as st

from scotland.wire import Splitter


@pytest.mark.parametrize(
    ("line", "order"),
    [
        *[(line, 7) for line in (b"7", b"7\r", b" 7 ", b"+7", b"007")],
        *[(line, "quit") for line in (b"Q", b"Q\r")],
        *[
            (line, None)
            for line in (b"", b"q", b"quit", b"-1", b"7 7", b"0_7", b"\xff", b"7" * 5000)
        ],
    ],
)
def test_a_line_is_one_order(line, order):
    assert Splitter().feed(line + b"\n") == [order]


@given(st.lists(st.sampled_from([b"4", b"2", b"\n", b"\r", b"Q", b"\0", b" " * 62, b"0" * 99])))
def test_packets_do_not_matter(packets):
    splitter = Splitter()
    orders = [order for packet in packets for order in splitter.feed(packet)]
    assert orders == Splitter().feed(b"".join(packets))
    assert len(orders) == packets.count(b"\n")
