"""A daemon's wishes, with ana in seat 0 on offset 10 and its own player in seat 1 on 12."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from goldchase.frames import Changes, Message, Players
from goldchase.mirror import Join, Mirror, Truth, Walk
from tests.goldchase.boards import FAR_FOOL, FOOL, REAL, START, YARD

TRUTH = Truth(1, {0: "ana", 1: "own"}, {0: START, 1: 12}, frozenset({REAL, FOOL, FAR_FOOL}), REAL)

cells = st.dictionaries(
    st.sampled_from([START, 12, REAL]) | st.integers(-2, 75),
    st.sampled_from([0, 1, 2, 4, 0x20, 0x40]) | st.integers(0, 255),
    max_size=4,
)
texts = st.from_regex(rb"Player [0-9]{1,3} says: hi", fullmatch=True) | st.binary()
any_frame = st.one_of(
    st.builds(Changes, cells),
    st.builds(Players, st.integers(1, 31)),
    st.builds(Message, st.integers(0, 4), texts),
)


def mirror(truth=TRUTH):
    made = Mirror(YARD, truth)
    made.seated(1, "own")
    return made


def visited(walk):
    path = [TRUTH.at[walk.seat]]
    for step in walk.steps:
        path.append(YARD.beside(path[-1], step))
    return path[1:]


def test_a_jump_goes_around_gold():
    truth = replace(TRUTH, gold=frozenset({REAL}))
    (walk,) = mirror(truth).hear(Changes({12: 0, 15: 0x02}))
    assert len(walk.steps) == 5
    assert REAL not in visited(walk)


def test_a_jump_takes_the_gold_that_the_daemon_ran_over():
    assert mirror().hear(Changes({12: 0, REAL: 0, 15: 0x02})) == [Walk(1, "lll")]


def test_clearing_gold_that_is_off_the_way_does_not_fetch_it():
    copy = mirror()
    assert copy.hear(Changes({12: 0, 11: 0x02, REAL: 0})) == [Walk(1, "h")]
    copy.learn(replace(TRUTH, seq=2, at={0: START, 1: 11}))
    assert copy.catch_up() == [Changes({REAL: 0x40})]


def test_the_bit_of_a_player_who_has_just_left_seats_nobody():
    copy = mirror()
    copy.learn(replace(TRUTH, seq=2, names={1: "own"}, at={1: 12}))
    assert copy.catch_up() == [Changes({START: 0}), Players(0b10)]
    assert copy.hear(Changes({12: 0, START: 0x03})) == [Walk(1, "hh")]


def test_a_cell_that_the_daemon_has_written_is_held_back_until_that_frame_is_heard():
    copy = mirror()
    copy.learn(replace(TRUTH, seq=2, at={0: 11, 1: 12}))
    assert copy.catch_up(unheard={11, 12}) == [Changes({START: 0})]
    copy.hear(Changes({11: 0x02, 12: 0}))
    copy.learn(replace(TRUTH, seq=3, at={0: 11, 1: 11}))
    assert copy.catch_up() == [Changes({11: 0x03})]


def test_an_older_state_is_ignored():
    copy = mirror()
    copy.learn(replace(TRUTH, seq=0, at={0: 11, 1: 12}))
    assert copy.catch_up() == []


@settings(max_examples=300)
@given(st.lists(any_frame, max_size=6))
def test_any_frames_ask_only_for_what_is_allowed_and_the_rest_is_undone(sent):
    copy = mirror()
    true = copy.opening()[8:-1]
    believed, mask = bytearray(true), 0b11

    def apply(frame):
        nonlocal mask
        if isinstance(frame, Players):
            mask = frame.mask
        elif isinstance(frame, Changes):
            for cell in set(frame.cells).intersection(range(len(believed))):
                believed[cell] = frame.cells[cell]

    for frame in sent:
        apply(frame)
        for wish in copy.hear(frame):
            if isinstance(wish, Join):
                assert wish.seat > 1 and YARD.cells[wish.cell] == "."
            else:
                assert wish.seat == 1
            if isinstance(wish, Walk):
                assert set(visited(wish)) <= set(YARD.region)
        copy.vanished.clear()
        for answer in copy.catch_up():
            apply(answer)
        assert believed == true
        assert mask & 0b11 == 0b11
