import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldchase import frames
from goldchase.frames import FrameError, MapFrame, MessageFrame, PlayersFrame

any_frame = st.one_of(
    st.builds(PlayersFrame, st.integers(0, 31)),
    st.builds(MapFrame, st.dictionaries(st.integers(-(2**15), 2**15 - 1), st.integers(0, 255))),
    st.builds(MessageFrame, st.integers(0, 4), st.binary(max_size=300)),
)


@pytest.mark.parametrize(
    ("frame", "data"),
    [
        (PlayersFrame(0), "80"),
        (PlayersFrame(0b10011), "93"),
        (MapFrame({300: 0x04, 299: 0}), "00 0200 2b01 00 2c01 04"),
        (MessageFrame(4, b"ok"), "50 0200 6f6b"),
    ],
)
def test_the_bytes_of_each_frame(frame, data):
    assert frames.encode(frame) == bytes.fromhex(data)
    assert frames.decode(bytes.fromhex(data))[0] == frame


@given(any_frame, st.binary(max_size=8))
def test_a_frame_is_read_back_whatever_follows_and_not_before_its_last_byte(frame, following):
    data = frames.encode(frame)
    assert frames.decode(data + following) == (frame, len(data))
    assert all(frames.decode(data[:cut]) is None for cut in range(len(data)))


def test_every_other_tag_is_refused_at_once():
    known = {0x00, 0x41, 0x42, 0x44, 0x48, 0x50, *range(0x80, 0xA0)}
    for tag in set(range(256)) - known:
        with pytest.raises(FrameError):
            frames.decode(bytes([tag]))


def test_the_longest_frame_is_bounded():
    assert frames.decode(b"\x00\xff\x7f" + bytes(100_000)) == (MapFrame({0: 0}), 98_304)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([0, 0, 0, 1, 2, 0x41, 0x81, 0xFF]) | st.integers(0, 255)))
def test_noise_gives_whole_frames_or_a_frame_error(noise):
    data = bytes(noise)
    try:
        while found := frames.decode(data):
            frame, size = found
            assert 0 < size <= len(data)
            assert frames.encode(frame)[0] == data[0]
            data = data[size:]
    except FrameError:
        assert data[0] not in (0x00, 0x41, 0x42, 0x44, 0x48, 0x50) or data[2] & 0x80
