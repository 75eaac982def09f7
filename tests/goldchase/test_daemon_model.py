"""A daemon's requests, with ana in seat 0 on offset 10 and its own player in seat 1 on 12."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from goldchase.daemon_model import DaemonModel, JoinRequest, ServerState, WalkRequest
from goldchase.frames import MapFrame, MessageFrame, PlayersFrame
from tests.goldchase.boards import FAR_FOOL, FOOL, REAL, START, YARD

SERVER = ServerState(
    1, {0: "ana", 1: "own"}, {0: START, 1: 12}, frozenset({REAL, FOOL, FAR_FOOL}), REAL
)

cells = st.dictionaries(
    st.sampled_from([START, 12, REAL]) | st.integers(-2, 75),
    st.sampled_from([0, 1, 2, 4, 0x20, 0x40]) | st.integers(0, 255),
    max_size=4,
)
texts = st.from_regex(rb"Player [0-9]{1,3} says: hi", fullmatch=True) | st.binary()
any_frame = st.one_of(
    st.builds(MapFrame, cells),
    st.builds(PlayersFrame, st.integers(1, 31)),
    st.builds(MessageFrame, st.integers(0, 4), texts),
)


def new_model(server=SERVER):
    made = DaemonModel(YARD, server)
    made.joined(1, "own")
    return made


def visited(walk):
    path = [SERVER.at[walk.seat]]
    for step in walk.steps:
        path.append(YARD.beside(path[-1], step))
    return path[1:]


def test_a_jump_goes_around_gold():
    server = replace(SERVER, gold=frozenset({REAL}))
    (walk,) = new_model(server).interpret(MapFrame({12: 0, 15: 0x02}))
    assert len(walk.steps) == 5
    assert REAL not in visited(walk)


def test_a_jump_takes_the_gold_that_the_daemon_ran_over():
    assert new_model().interpret(MapFrame({12: 0, REAL: 0, 15: 0x02})) == [WalkRequest(1, "lll")]


def test_clearing_gold_that_is_off_the_way_does_not_fetch_it():
    model = new_model()
    assert model.interpret(MapFrame({12: 0, 11: 0x02, REAL: 0})) == [WalkRequest(1, "h")]
    model.update(replace(SERVER, seq=2, at={0: START, 1: 11}))
    assert model.sync() == [MapFrame({REAL: 0x40})]


def test_the_bit_of_a_player_who_has_just_left_seats_nobody():
    model = new_model()
    model.update(replace(SERVER, seq=2, names={1: "own"}, at={1: 12}))
    assert model.sync() == [MapFrame({START: 0}), PlayersFrame(0b10)]
    assert model.interpret(MapFrame({12: 0, START: 0x03})) == [WalkRequest(1, "hh")]


def test_a_cell_that_a_queued_frame_writes_is_held_back_until_that_frame_is_interpreted():
    model = new_model()
    model.update(replace(SERVER, seq=2, at={0: 11, 1: 12}))
    assert model.sync(queued={11, 12}) == [MapFrame({START: 0})]
    model.interpret(MapFrame({11: 0x02, 12: 0}))
    model.update(replace(SERVER, seq=3, at={0: 11, 1: 11}))
    assert model.sync() == [MapFrame({11: 0x03})]


def test_an_older_state_is_ignored():
    model = new_model()
    model.update(replace(SERVER, seq=0, at={0: 11, 1: 12}))
    assert model.sync() == []


@settings(max_examples=300)
@given(st.lists(any_frame, max_size=6))
def test_any_frames_ask_only_for_what_is_allowed_and_the_rest_is_undone(sent):
    model = new_model()
    actual = model.initial_frames()[8:-1]
    believed, mask = bytearray(actual), 0b11

    def apply(frame):
        nonlocal mask
        if isinstance(frame, PlayersFrame):
            mask = frame.mask
        elif isinstance(frame, MapFrame):
            for cell in set(frame.cells).intersection(range(len(believed))):
                believed[cell] = frame.cells[cell]

    for frame in sent:
        apply(frame)
        for request in model.interpret(frame):
            if isinstance(request, JoinRequest):
                assert request.seat > 1 and YARD.cells[request.cell] == "."
            else:
                assert request.seat == 1
            if isinstance(request, WalkRequest):
                assert set(visited(request)) <= set(YARD.region)
        model.vanished.clear()
        for answer in model.sync():
            apply(answer)
        assert believed == actual
        assert mask & 0b11 == 0b11
