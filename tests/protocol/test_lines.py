import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac.commands.table import VERBS
from tictac.protocol.commands import Connect, New, Play, Say
from tictac.protocol.lines import MAX_LINE, LineReader
from tictac.protocol.parser import Parser

# WILL NAWS, TSPEED, TTYPE and NEW-ENVIRON; DO ECHO; WILL and DO SUPPRESS-GO-AHEAD.
PUTTY = bytes.fromhex("fffb1f fffb20 fffb18 fffb27 fffd01 fffb03 fffd03")
# A window 255 by 10: its size holds a doubled IAC, a NUL and an LF.
WINDOW_SIZE = bytes.fromhex("fffa1f 00ffff 000a fff0")
BOM = b"\xef\xbb\xbf"
ENDINGS = [b"\n", b"\r\n", b"\r\x00", b"\r"]


def read(data, cuts=()):
    reader, edges = LineReader(), [0, *sorted(cut % (len(data) + 1) for cut in cuts), len(data)]
    packets = [data[start:end] for start, end in itertools.pairwise(edges) if start < end]
    return [line for packet in packets for line in reader.feed(packet)]


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\nb\r\nc\r\x00d\re", [b"a", b"b", b"c", b"d"]),
        (b"\r\n\n\r\ra\n\n", [b"a"]),
        (PUTTY + b"CON ana\r\n", [b"CON ana"]),
        (b"CON " + WINDOW_SIZE + b"ana\r\n", [b"CON ana"]),
        (b"a\xff\xfd\x0ab\xff\xf1c\n", [b"abc"]),
        (b"a\xff\xffb\n", [b"a\xffb"]),
        (b"a\xff\nb\n", [b"a\xff", b"b"]),
        (BOM + b"CON ana\n" + BOM + b"\n", [b"CON ana"]),
        (b"abx\x08cy\x7f\n", [b"abc"]),
        ("añ\b語\b😀\x7fb\n".encode(), [b"ab"]),
        ("a°\bb\n".encode("latin-1"), [b"ab"]),
        ("añ°\b\bb\n".encode("latin-1"), [b"ab"]),
        (b"a\n\x08\x08b\n", [b"a", b"b"]),
        (b"abx\xff\xf7c\n", [b"abc"]),  # Erase Character.
        (b"a\noops\xff\xf8b\n", [b"a", b"b"]),  # Erase Line.
        (b"oops\xff\xf4\xff\xfd\x06\xff\xf2b\n", [b"b"]),  # Ctrl-C, with a Synch.
        (b"\xf2a\n\xffb\n", [b"a", b"b"]),  # A proxy has dropped either byte of a Synch.
        (b"\x04\x03\x15\x1da\x04\n", [b"a\x04"]),  # Control keys at an empty prompt.
        (b"x" * MAX_LINE + b"\r\n", [b"x" * MAX_LINE]),
        (b"x" * 3 * MAX_LINE + b"\r\nnext\n", [b"x" * (MAX_LINE + 1), b"next"]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_lines_whole_and_byte_by_byte(data, lines):
    assert read(data) == lines
    assert read(data, range(len(data))) == lines


def test_a_subnegotiation_that_never_ends_does_not_deafen_the_reader():
    assert read(b"\xff\xfa" + b"x" * MAX_LINE + b"\nPNG 1\n")[-1] == b"PNG 1"


awkward = st.sampled_from(
    [*ENDINGS, PUTTY, WINDOW_SIZE, BOM, b"\xff", b"\xff\xfa", b"\b", b"\x7f", b"x" * 2047, b"a b"]
)


@given(st.lists(awkward | st.binary(max_size=6), max_size=30), st.lists(st.integers(0, 20_000)))
def test_any_bytes_give_the_same_lines_however_they_are_split(pieces, cuts):
    data = b"".join(pieces)
    at_the_seams = list(itertools.accumulate(map(len, pieces)))
    assert read(data, cuts) == read(data, at_the_seams) == read(data)
    assert all(0 < len(line) <= MAX_LINE + 1 for line in read(data))


SCRIPT = [
    ("con  ñandú", ("ñandú", Connect("ñandú"))),
    ("NEW\t1", ("1", New("tictactoe"))),
    ("PLA 2 . 2 3\b2 key=k", ("2", Play("m", "2 2", "k"))),
    ("MSG 3 M 語😀\x7f!", ("3", Say("m", "語!"))),
]


@given(st.data())
def test_a_putty_session_gives_the_same_commands_however_it_is_split(data):
    sent = PUTTY + data.draw(st.sampled_from([b"", BOM]))
    for text, _ in SCRIPT:
        line = text.encode() + data.draw(st.sampled_from(ENDINGS))
        at = data.draw(st.integers(0, len(line)))
        sent += line[:at] + data.draw(st.sampled_from([b"", WINDOW_SIZE, PUTTY])) + line[at:]
    lines = read(sent, data.draw(st.lists(st.integers(0, len(sent)))))
    parsed = [Parser(VERBS, {}).parse(line, number > 0, "m") for number, line in enumerate(lines)]
    assert parsed == [expected for _, expected in SCRIPT]
