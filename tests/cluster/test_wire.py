import asyncio
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cluster.wiring import framed, open_wire
from tictac.cluster.wire import HANDSHAKE_FRAME, MAX_UNREAD, WireError


@given(st.lists(st.binary(max_size=40), max_size=8), st.sets(st.integers(0, 100)))
def test_frames_are_the_same_however_packets_split_them(frames, cuts):
    sender, receiver, received = open_wire(), open_wire(), []
    receiver.stream(received.append, pytest.fail)
    for frame in frames:
        sender.write(frame)
    data = b"".join(sender.transport.writes)
    assert data == framed(*frames)
    for start, end in itertools.pairwise([0, *sorted(cuts), None]):
        receiver.data_received(data[start:end])
    assert received == frames


async def test_frames_that_came_early_are_read_or_streamed_in_order():
    wire, received = open_wire(), []
    wire.data_received(framed(b"1", b"2", b"3"))
    assert await wire.read(1) == b"1"
    wire.stream(received.append, pytest.fail)
    wire.data_received(framed(b"4"))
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
    wire = open_wire()
    wire.data_received(fine)
    assert not wire.closed
    wire.data_received(too_much)
    assert wire.closed and wire.transport.ended


async def test_a_read_ends_with_its_time_or_with_the_connection():
    wire = open_wire()
    with pytest.raises(WireError, match="did not answer"):
        await wire.read(0.001)
    asyncio.get_running_loop().call_soon(wire.connection_lost, None)
    with pytest.raises(WireError, match="was closed"):
        await wire.read(20)


@pytest.mark.parametrize("closed_first", [False, True])
def test_the_end_is_told_once_and_nothing_passes_after_it(closed_first):
    wire, told = open_wire(), []
    if closed_first:
        wire.close()
    wire.stream(told.append, lambda: told.append("end"))
    wire.abort()
    wire.connection_lost(None)
    wire.data_received(framed(b"late"))
    wire.write(b"late")
    assert (told, wire.transport.writes) == (["end"], [])
