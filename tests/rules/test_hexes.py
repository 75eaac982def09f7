import math

import pytest

from tictac import Hexes

ISLAND = Hexes([3, 4, 5, 4, 3])


def test_the_usual_island_has_19_cells_54_corners_and_72_edges():
    assert [len(it) for it in (ISLAND.cells, ISLAND.corners, ISLAND.edges)] == [19, 54, 72]


def test_what_touches_what():
    assert set(ISLAND.cells_at("C3")) == {"B2", "B3", "C2", "C4", "D2", "D3"}
    assert set(ISLAND.corners_at("A1")) == {"1", "4", "5", "8", "9", "13"}
    assert set(ISLAND.cells_at("13")) == {"A1", "B1", "B2"}
    assert set(ISLAND.cells_at("5-9")) == {"A1", "A2"}
    assert ISLAND.corners_at("4-8") == ("4", "8")
    assert set(ISLAND.edges_at("1")) == {"1-4", "1-5"}
    assert set(ISLAND.corners_at("1")) == {"4", "5"}
    assert ISLAND.cells_at("nowhere") == ()


@pytest.mark.parametrize("hexes", [ISLAND, Hexes([4] * 4, indents=range(4)), Hexes([1])])
def test_corners_lie_one_from_their_cells_and_edges_are_one_long(hexes):
    drawn = hexes.map("board", edges={})
    at = {place.id: (place.x, place.y) for place in drawn.places}
    pairs = [(cell, corner) for cell in hexes.cells for corner in hexes.corners_at(cell)]
    pairs += [(link.a, link.b) for link in drawn.links]
    assert len(pairs) == 6 * len(hexes.cells) + len(hexes.edges)
    assert [math.dist(at[a], at[b]) for a, b in pairs] == pytest.approx([1] * len(pairs), abs=0.02)


def test_a_map_has_corners_and_edges_only_if_the_game_uses_them():
    plain = ISLAND.map("board", [ISLAND.cell("B2", "wood")])
    assert (len(plain.places), plain.links) == (19, ())
    assert [place.id for place in plain.places if place.label] == ["B2"]
    held = ISLAND.map("board", edges={"4-8": 0})
    assert [link.id for link in held.links if link.seat == 0] == ["4-8"]


def test_rows_that_cannot_interlock_are_refused():
    with pytest.raises(ValueError, match="half a cell"):
        Hexes([3, 3])
