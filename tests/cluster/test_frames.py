import asyncio
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cluster.streams import framed, open_stream
from tictac.cluster.frames import HANDSHAKE_FRAME, MAX_UNREAD, LinkError


@given(st.lists(st.binary(max_size=40), max_size=8), st.sets(st.integers(0, 100)))
def test_frames_are_the_same_however_packets_split_them(frames, cuts):
    sender, receiver, received = open_stream(), open_stream(), []
    receiver.hand_to(received.append, pytest.fail)
    for frame in frames:
        sender.write(frame)
    data = b"".join(sender.transport.writes)
    assert data == framed(*frames)
    for start, end in itertools.pairwise([0, *sorted(cuts), None]):
        receiver.data_received(data[start:end])
    assert received == frames


async def test_frames_that_came_early_are_read_or_streamed_in_order():
    stream, received = open_stream(), []
    stream.data_received(framed(b"1", b"2", b"3"))
    assert await stream.read(1) == b"1"
    stream.hand_to(received.append, pytest.fail)
    stream.data_received(framed(b"4"))
    assert received == [b"2", b"3", b"4"]


@pytest.mark.parametrize(
    ("fine", "too_much"),
    [
        (framed(bytes(HANDSHAKE_FRAME)), (HANDSHAKE_FRAME + 1).to_bytes(4)),
        (framed(b"") * MAX_UNREAD, framed(b"")),
    ],
    ids=["long", "many"],
)
def test_a_stranger_cannot_make_it_hold_much(fine, too_much):
    stream = open_stream()
    stream.data_received(fine)
    assert not stream.closed
    stream.data_received(too_much)
    assert stream.closed and stream.transport.ended


async def test_a_read_ends_with_its_time_or_with_the_connection():
    stream = open_stream()
    with pytest.raises(LinkError, match="did not answer"):
        await stream.read(0.001)
    asyncio.get_running_loop().call_soon(stream.connection_lost, None)
    with pytest.raises(LinkError, match="was closed"):
        await stream.read(20)


@pytest.mark.parametrize("closed_first", [False, True])
def test_the_end_is_told_once_and_nothing_passes_after_it(closed_first):
    stream, told = open_stream(), []
    if closed_first:
        stream.close()
    stream.hand_to(told.append, lambda: told.append("end"))
    stream.abort()
    stream.connection_lost(None)
    stream.data_received(framed(b"late"))
    stream.write(b"late")
    assert (told, stream.transport.writes) == (["end"], [])
