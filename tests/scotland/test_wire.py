import pytest
from hypothesis import given
from hypothesis import strategies as st

from scotland.wire import InputParser


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *[(line, 7) for line in (b"7", b"7\r", b" 7 ", b"+7", b"007")],
        *[(line, "quit") for line in (b"Q", b"Q\r")],
        *[
            (line, None)
            for line in (b"", b"q", b"quit", b"-1", b"7 7", b"0_7", b"\xff", b"7" * 5000)
        ],
    ],
)
def test_a_line_is_one_input(line, expected):
    assert InputParser().feed(line + b"\n") == [expected]


@given(st.lists(st.sampled_from([b"4", b"2", b"\n", b"\r", b"Q", b"\0", b" " * 62, b"0" * 99])))
def test_packets_do_not_matter(packets):
    parser = InputParser()
    inputs = [expected for packet in packets for expected in parser.feed(packet)]
    assert inputs == InputParser().feed(b"".join(packets))
    assert len(inputs) == packets.count(b"\n")
