import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from tictac import Hexes, Link, Map, Marker, Place
from tictac.drawing.maps import draw_map, map_lines
from tictac.drawing.seats import Seating

NAMES = {0: "ana", 1: "bob"}
PLAIN, COLORED = Seating(NAMES), Seating(NAMES, {0: "#0000ff", 1: "#ff0000"})


def lines(map):
    return list(map_lines(map, PLAIN))


def test_hexes_show_the_ids_of_cells_corners_and_edges_and_who_holds_what():
    hexes = Hexes([2, 1])
    cells = [hexes.cell("A1", "reed", badge="8"), hexes.cell("A2", "森")]
    markers = [Marker("h", "4", "H", 1, label="hut"), Marker("r", "B1", "R", label="raider")]
    assert lines(hexes.map("m", cells, markers, {"4-7": 1, "1-3": 0})) == [
        "        1               2",
        "   @@@      \\       /       \\",
        "3               4H$             5",
        "|      A1       $      A2       |",
        "|      (8)      $               |",
        "|     reed      $      森       |",
        "6               7               8",
        "    \\       /       \\       /",
        "        9              10",
        "        |      B1       |",
        "        |       R       |",
        "        |               |",
        "       11              12",
        "            \\       /",
        "               13",
        "H hut   R raider   @ ana   $ bob   1-4 is the line from 1 to 4",
    ]


@pytest.mark.parametrize("size", [(46, 17), (45, 12), (82, 32), (20, 5)])
def test_every_cell_corner_and_edge_can_be_pointed_at_in_any_room(size):
    hexes = Hexes([3, 4, 5, 4, 3])
    huts = [Marker(f"hut{it}", it, "H", 0) for it in hexes.corners[::3]]
    canvas = draw_map(hexes.map("m", markers=huts, edges={}), COLORED, *size)
    assert canvas.points_by_id().keys() >= {*hexes.cells, *hexes.corners, *hexes.edges}
    assert size == (20, 5) or (canvas.width <= size[0] and canvas.height <= size[1])


def test_a_large_board_of_hexes_is_drawn_without_outlines():
    hexes = Hexes([11] * 11, indents=range(11))
    drawn = lines(hexes.map("m", markers=[Marker("s", "B2", "X", 0)]))
    assert drawn[0].split() == [f"A{it}" for it in range(1, 12)]
    assert drawn[1].split()[:3] == ["B1", "X", "B3"]
    assert drawn[11:] == ["X ana"]


def test_places_are_joined_by_lines_that_carry_their_words():
    places = [Place("a", 0, 0, "Ash"), Place("b", 2, 0, shape="square"), Place("c", 1, 1)]
    links = [Link("a", "b", "r1", label="3"), Link("a", "c", "a-c", 1), Link("b", "c")]
    markers = [Marker("t", "c", "T", 0, label="troops", count=12)]
    assert lines(Map("m", places, links, markers)) == [
        "(a Ash)----------r1 3-----------[b]",
        "      $$$                    /",
        "          $$$             /",
        "             $$$      /",
        "                 (c)T12@",
        "T troops   @ ana   $ bob   a-c is the line from a to c",
    ]


def test_what_the_picture_can_not_show_is_listed_below_it():
    places = [Place(str(n), n % 3, n // 3) for n in range(6)]
    links = [Link(a, b) for a, b in ("01", "12", "34", "45", "03", "25")]
    links += [Link("0", "1", "twin", 0), Link("3", "5", "express")]
    crowd = [Marker(f"p{n}", "4", letter) for n, letter in enumerate("ABCDEFGH")]
    drawn = lines(Map("m", places, links, crowd))
    assert "(4)DEFGH…" in drawn[4]
    assert drawn[5] == "4 A B C D E F G H   0 to 1 (twin, ana)   3 to 5 (express)"


@pytest.mark.parametrize("x", [0, math.nan, math.inf])
def test_a_map_that_makes_no_readable_picture_is_a_list(x):
    places = [Place("a", 0, 0, "Ash", badge="2"), Place("b", x, 0), Place("c", 5, 5)]
    map = Map("m", places, [Link("a", "b", "ab", 1, label="ferry")], [Marker("p", "b", "P")])
    assert lines(map) == [
        "a Ash (2)   to b (ab, ferry, bob)",
        "b P   to a (ab, ferry, bob)",
        "c",
        "$ bob",
    ]


texts = st.sampled_from(["", "x", "港の町", "\x1b[2J\r\n", "e\u0301👨‍👩‍👧", "\u0301", "word " * 30])


@st.composite
def maps(draw):
    ids = [f"p{n}" for n in range(draw(st.integers(1, 7)))]
    spot, seat = st.integers(-6, 6), st.sampled_from([None, 0, 1, 9])
    shape = st.sampled_from(["circle", "square", "hex", "dot"])
    places = [
        Place(it, draw(spot), draw(spot), draw(texts), draw(texts), draw(shape), draw(texts))
        for it in ids
    ]
    end = st.sampled_from(ids)
    links = [
        Link(draw(end), draw(end), f"l{n}", draw(seat), draw(texts), draw(texts))
        for n in range(draw(st.integers(0, 6)))
    ]
    at = st.sampled_from(ids + [it.id for it in links])
    markers = [
        Marker(f"m{n}", draw(at), draw(texts)[:3], draw(seat), draw(texts), draw(texts))
        for n in range(draw(st.integers(0, 4)))
    ]
    return Map("m", places, links, markers, draw(texts))


@settings(max_examples=60)
@given(maps())
def test_any_map_fits_telnet_holds_no_control_and_loses_no_id(map):
    drawn = lines(map)
    assert max(cell_len(line) for line in drawn) <= 77
    assert not re.search("[\x00-\x1f]", "".join(drawn))
    ids = {it.id for it in (*map.places, *map.links, *map.markers)}
    for seating in (PLAIN, COLORED):
        assert draw_map(map, seating, 77, 23).points_by_id().keys() >= ids
