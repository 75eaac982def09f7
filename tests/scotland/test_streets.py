"""The map that people see says what the board and its pieces say to programs."""

import pytest

from scotland.city import QUEEN_MOVES, ROOK_MOVES, SQUARES, square_at
from scotland.streets import STREETS, streets_from
from tests.scotland.games import YARD, Match


@pytest.mark.parametrize(("diagonals", "reach"), [(False, ROOK_MOVES), (True, QUEEN_MOVES)])
def test_the_coloured_streets_join_the_squares_in_reach(diagonals, reach):
    for square in SQUARES:
        links = streets_from(square, diagonals, "#123456")
        coloured = [link for link in links if link.color]
        assert {int(end) for link in coloured for end in (link.a, link.b)} == set(reach[square])
        assert len(coloured) == len(reach[square]) - 1
        assert {(it.a, it.b) for it in STREETS} <= {(it.a, it.b) for it in links}


@pytest.mark.parametrize("seat", [0, 1, None])
def test_each_piece_is_a_marker_and_each_move_has_its_place(seat):
    match = Match(1)
    view = YARD.view(match.current.state, seat)
    [city] = view.boards
    assert city.replaces_board and [place.id for place in city.places] == list(map(str, SQUARES))
    assert {it.id: int(it.at) for it in city.markers} == {
        it.id: square_at(it.pos) for it in view.pieces
    }
    assert all(action.place == action.move for action in match.legal(seat or 0))
