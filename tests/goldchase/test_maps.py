import codecs
import contextlib
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldchase import maps
from goldchase.maps import GoldMap, MapError
from tests.goldchase.boards import POCKET, YARD

TEXT = "2\n******\n*     \n*    *\n******\n"
ROOM = GoldMap(2, 6, "*******.....*....*******")

SAVED = {
    "plain": TEXT.encode(),
    "CR LF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "CR CR LF": TEXT.replace("\n", "\r\r\n").encode(),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "UTF-16 without a mark": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "trimmed": TEXT.replace("*     \n", "*\n").encode(),
    "no last newline": TEXT[:-1].encode(),
    "blank lines": f"\n{TEXT}\n \n\t\n".encode(),
    "spaces around the count": f" 2 {TEXT[1:]}".encode(),
    "UTF-16 BE without a mark": TEXT.encode("utf-16-be"),
    "a space after every line": TEXT.replace("\n", " \n").encode(),
    "a space after every row": ("2\n" + TEXT[2:].replace("\n", " \n")).encode(),
    "padded to 80 columns": "".join(f"{line:80}\n" for line in TEXT.splitlines()).encode(),
    "indented": textwrap.indent(TEXT, "    ").encode(),
    "rows indented": ("2\n" + textwrap.indent(TEXT[2:], "  ")).encode(),
    "a blank line after the count": TEXT.replace("\n", "\n\n", 1).encode(),
    "dots": TEXT.replace(" ", ".").encode(),
    "Ctrl-Z": TEXT.encode() + b"\x1a",
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_map_is_read_however_it_was_saved(tmp_path, caplog, data):
    (tmp_path / "room.txt").write_bytes(data)
    assert maps.load(tmp_path / "room.txt") == ROOM
    assert not caplog.messages


def rows_of(world):
    return [row.replace(".", " ") for row in world.lines]


def parse_rows(world, rows):
    return maps.parse("\n".join([str(world.gold), *rows, ""]).encode())


def with_each_row(world, change):
    """Each line number, with the map's rows after that line alone is changed."""
    rows = rows_of(world)
    for at, row in enumerate(rows):
        yield at + 2, [*rows[:at], change(row), *rows[at + 1 :]]


FIELD = maps.from_layout("1/8./..*5./5.*../8.")
WORLDS = {**maps.shipped(), "room": ROOM, "yard": YARD, "field": FIELD}
each_world = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


@each_world
@pytest.mark.parametrize("stray", [" ", "     "])
def test_spaces_after_one_row_open_no_wall(world, stray):
    for line, rows in with_each_row(world, lambda row: row + stray):
        if rows[line - 2].startswith(" ") and rows[line - 2].strip():
            # The row could as well be indented.
            with pytest.raises(MapError, match=f"^line {line}: this row is"):
                parse_rows(world, rows)
        else:
            assert parse_rows(world, rows) == world


@each_world
@pytest.mark.parametrize("slip", [" {}", "{}*", "{} *"])
def test_a_row_that_is_indented_or_too_long_is_named(world, slip):
    for line, rows in with_each_row(world, slip.format):
        if rows[line - 2].strip():
            with pytest.raises(MapError, match=f"^line {line}: .* the map is {world.cols} wide"):
                parse_rows(world, rows)


@pytest.mark.parametrize("world", maps.shipped().values(), ids=maps.shipped())
def test_trimming_changes_nothing_even_with_a_stray_space(world, caplog):
    rows = [row.rstrip() for row in rows_of(world)]
    assert parse_rows(world, rows) == parse_rows(world, [rows[0] + " ", *rows[1:]]) == world
    assert not caplog.messages


def test_a_row_that_has_lost_a_character_is_filled_with_a_warning(caplog):
    for line, rows in with_each_row(YARD, lambda row: row[:-1]):
        caplog.clear()
        assert parse_rows(YARD, rows).lines[line - 2].endswith(".")
        assert caplog.messages == [
            f"The map, line {line}: this row is 8 wide, but the map is 9 wide;"
            " the rest of it is taken for floor."
        ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("******\n      \n", "******/......"),
        ("******\n\n******\n", "******/....../******"),
        ("*****\n*\n*\n*\n*****\n", "*****/*..../*..../*..../*****"),
        ("***  \n*    \n*    \n*    \n***  \n", "***../*..../*..../*..../***.."),
        ("     \n *** \n * * \n *** \n     \n", "...../.***./.*.*./.***./....."),
        ("****..\n*  *..\n*   ..\n****..\n", "****../*..*../*...../****.."),
        ("****\n*  *\n    \n*  *\n****\n", "****/*..*/..../*..*/****"),
    ],
)
def test_floor_at_the_edge_stays_where_it_is_meant(text, lines):
    assert "/".join(maps.parse(f"1\n{text}".encode()).lines) == lines


BAD = [
    (b"", "line 1: .*number of golds.*empty"),
    (TEXT[2:].encode(), r"line 1: .*number of golds.*'\*{6}'"),
    (b"-1\n       \n", "line 1: .*number of golds"),
    (b"0\n*      \n", "line 1: .*at least one gold"),
    (b"3\n\n", "line 2: the rows are missing"),
    (b"1\n********\n*      *\n********\n", "line 2 to line 4: there is no exit"),
    (b"5" + TEXT[1:].encode(), "line 1: too little floor.* need 10 .* there are 9"),
    (TEXT.replace("\n*    *", "\n\n*    *").encode(), "line 4: this line is blank"),
    (TEXT.replace("\n", "\n\n").encode(), "line 4: .*blank"),
    (b"1\n****\n*\t *\n", "line 3: column 2 holds a tab"),
    (b"\n1\n****\n* #*\n", "line 4: column 3 holds the strange character '#'"),
    ("1\n*\u00a0*\n".encode(), "line 2: column 2 .*no-break space"),
    (b"1\n*\x1b*\n", r"line 2: column 2 .*'\\x1b'"),
    (b"1\n**\xb7\n", "line 2: column 3 .*neither UTF-8 nor UTF-16"),
    (b"1\n" + (b"*" + b" " * 255 + b"\n") * 200, "line 129: .*200 x 256.*32,767 cells"),
    (b"1\n" + b"*" * 2_000_000, "line 2: the file is far too long"),
]


@pytest.mark.parametrize(("data", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_map_is_refused_with_its_line_and_the_cause(tmp_path, data, cause):
    (tmp_path / "bad.txt").write_bytes(data)
    with pytest.raises(MapError, match=f"bad.txt, {cause}"):
        maps.load(tmp_path / "bad.txt")


def test_a_file_that_can_not_be_read_is_a_map_error(tmp_path):
    with pytest.raises(MapError, match="No such file"):
        maps.load(tmp_path / "missing.txt")


def test_the_largest_map_is_taken():
    assert len(maps.parse(b"1\n" + (b"*" + b" " * 216 + b"\n") * 151).cells) == 32_767


def test_the_region_is_the_largest_with_an_exit():
    closed, small, large = "*12.*", "3.11*", "*6*7."
    world = maps.from_layout("/".join(["1", "14*", closed, "14*", small, "14*", large, "14*"]))
    assert list(world.region) == list(range(77, 84))
    assert world.exits == {83}


def test_describe_shows_exits_and_unused_floor():
    lines = YARD.describe().splitlines()
    assert (lines[0], lines[POCKET // 9]) == ("**E******", "*~~~*****")
    assert lines[8:] == [
        "8 rows, 9 columns, 3 golds, 24 floor cells, 1 exit (E).",
        "Cut off from the rest, and not used: 3 cells (~).",
    ]


@pytest.mark.parametrize("world", maps.shipped().values(), ids=maps.shipped())
def test_shipped_maps_use_all_their_floor_and_fit_in_a_layout(world):
    assert len(world.region) == world.cells.count(".")
    assert maps.from_layout(world.layout()) == world
    assert len(world.layout()) < 4000


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("/etc/passwd", "a layout is"),
        ("1/8.#", "a layout is"),
        ("1/" + "99999." * 600, "line 2: .*32,767"),
        ("300/999.", "at most 250 golds"),
        ("1/9*/*7.*/9*", "no exit"),
        ("1/2*.6*/*8.*/*7.*/9*", "line 3: this row is 10 wide, but the map is 9 wide"),
        ("1/0.", "rows are missing"),
    ],
)
def test_a_layout_is_checked_like_a_file(layout, cause):
    with pytest.raises(MapError, match=cause):
        maps.from_layout(layout)


@given(st.binary(max_size=40) | st.text("** \n\n   \r\t", max_size=80).map(str.encode))
def test_any_file_gives_a_playable_map_or_a_map_error(body):
    with contextlib.suppress(MapError):
        world = maps.parse(b"1\n" + body)
        assert world.exits and len(world.region) >= 6
        assert maps.from_layout(world.layout()) == world
