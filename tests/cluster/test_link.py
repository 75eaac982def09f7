import asyncio
import pickle

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cluster.streams import framed, open_link
from tictac.cluster.link import MAX_UNSENT, decode
from tictac.cluster.messages import Call, Caller, ResultSeen, Spawn, Update
from tictac.protocol.commands import Play


async def frames_for(link, messages):
    for message in messages:
        link.send(message)
    await asyncio.sleep(0)
    return [written[4:] for written in link.stream.transport.writes]


async def test_a_turns_messages_are_one_frame_of_plain_msgpack():
    move = Spawn(Call(Caller("a", 2**62, "json", "id", "Ñu", 5), 7, Play("m1", "5", "k")))

    (frame,) = await frames_for(open_link(), [move, ResultSeen("m1", "id")])

    call = [1, ["a", 2**62, "json", "id", "Ñu", 5, "", False], 7, [113, "m1", "5", "k", None], 0]
    assert msgpack.unpackb(frame) == [[2, call], [8, "m1", "id"]]


async def test_plain_msgpack_is_understood_with_fields_left_off_or_appended():
    link = open_link((received := []).append)
    older, newer = [4, [1], "m1", "text", "x"], [8, "m1", "id", {"added": "later"}]
    link.stream.data_received(framed(msgpack.packb([older, newer])))
    assert received == [Update([1], "m1", "text", "x"), ResultSeen("m1", "id")]


@pytest.mark.parametrize(
    "frame",
    [
        b"",
        pickle.dumps([ResultSeen("m1", "id")]),
        msgpack.packb([[8, "m1", "id"], [999]]),
        msgpack.packb([[8, "m1", 5]]),
        msgpack.packb([[8, "m1"]]),
        msgpack.packb([[4, [1], "m1", "no such mode", "x"]]),
        msgpack.packb([[8, "m1", msgpack.ExtType(1, b"x")]]),
        msgpack.packb([[8, "m1", "id"]]) + b"\x00",
        b"\x91\x93\x08\xa1\xff\xa0",
        b"\x91\x94\x08\xa0\xa0" + b"\x91" * 100_000,
        b"\xdd\xff\xff\xff\xff",
    ],
    ids=lambda frame: frame[:8].hex(),
)
async def test_a_frame_of_anything_else_ends_the_link_and_none_of_it_is_used(frame):
    link = open_link((received := []).append)
    link.receive(frame)
    assert (link.stream.closed, received) == (True, [])


@given(st.integers(0, 15), st.binary(min_size=1, max_size=4))
def test_damage_never_makes_the_decoder_raise(at, damage):
    frame = msgpack.packb([[4, [1, 2], "m1", "text", "x", 3, True]])
    messages = decode(frame[:at] + damage + frame[at + 1 :])
    assert messages is None or isinstance(messages, list)


async def test_a_handler_that_fails_costs_one_message(caplog):
    received = []
    link = open_link(lambda seen: received.append(int(seen.match)))
    link.receive(msgpack.packb([[8, "1", ""], [8, "x", ""], [8, "3", ""]]))
    assert (received, link.stream.closed) == ([1, 3], False)
    assert "b@h could not be handled" in caplog.text


@pytest.mark.parametrize(
    "odd",
    [
        ResultSeen("m" * 2000, ""),
        ResultSeen("\ud800", ""),
        Update([2**64], "", "text", ""),
        ResultSeen(object(), ""),
    ],
    ids=["too long", "half a character", "too large", "wrong type"],
)
async def test_a_message_that_cannot_be_sent_takes_no_others_with_it(odd, caplog):
    link, others = open_link(), [ResultSeen(str(number), "x" * 50) for number in range(100)]
    frames = await frames_for(link, [*others[:30], odd, *others[30:]])
    assert [message for frame in frames for message in decode(frame)] == others
    assert max(map(len, frames)) <= link.stream.max_frame
    assert "dropped" in caplog.text


async def test_a_peer_that_does_not_read_is_cut_off():
    link = open_link()
    link.stream.transport.write(bytes(MAX_UNSENT - 500))
    await frames_for(link, [ResultSeen("m" * 300, "")])
    assert not link.stream.closed
    await frames_for(link, [ResultSeen("m" * 300, "")])
    assert link.stream.closed


async def test_part_of_a_frame_is_a_sign_of_life():
    link = open_link()
    assert [link.silent_checks() for _ in range(3)] == [1, 2, 3]
    link.stream.data_received(b"\x00")
    assert [link.silent_checks() for _ in range(2)] == [0, 1]
