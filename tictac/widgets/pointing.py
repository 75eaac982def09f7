"""Finds the things on the table that stand for a move, or for a choice of a blank."""

from collections.abc import Collection, Iterator
from itertools import product

from tictac.client import State
from tictac.drawing.grids import cell_name
from tictac.drawing.zones import visible_cards
from tictac.rules.blanks import Pick
from tictac.rules.maps import Map
from tictac.rules.view import Action, Grid, Pos


class TableChoice(Action, frozen=True):
    """A choice of a blank, whose text is in `move`. The widgets offer it as they do a move."""

    taken: bool = False


def is_taken(action: Action) -> bool:
    return isinstance(action, TableChoice) and action.taken


def main_grid(state: State) -> Grid | None:
    """The state's `board` as a Grid with no name, unless a map is drawn in its place."""
    if state.board is None or any(it.replaces_board for it in _maps(state)):
        return None
    return Grid("", state.board, list(state.pieces.values()))


def table_choices(state: State, pick: Pick, taken: Collection[str]) -> list[TableChoice]:
    """Each place on the table where one of a pick's choices can be picked."""
    wanted = set(pick.choices)
    return [
        TableChoice(
            id, pick.names.get(id, ""), to, piece=piece, place=place, board=board, taken=id in taken
        )
        for id, piece, place, board, to in _things(state, pick.board)
        if id in wanted
    ]


def off_table(state: State) -> list[Action]:
    """The moves that no card, map or named grid offers."""
    pieces, places = _piece_ids(state), _place_ids(state)
    grids = {it.name for it in state.boards if isinstance(it, Grid)}
    return [
        it
        for it in state.actions
        if not (it.place in places or (it.to and it.board in grids))
        and not (it.piece in pieces and not it.place)
    ]


def _things(state: State, board: str) -> Iterator[tuple[str, str, str, str, Pos | None]]:
    """Each id or name on the table, with an action's `piece`, `place`, `board` and `to` for it."""
    if not board:
        yield from ((id, id, "", "", None) for id in _piece_ids(state))
        yield from ((id, "", id, "", None) for id in _place_ids(state))
    for grid in (main_grid(state), *state.boards):
        if not isinstance(grid, Grid) or board not in ("", grid.name):
            continue
        for piece in grid.pieces:
            yield from ((piece.id, "", "", grid.name, pos) for pos in (piece.pos, *piece.span))
        if grid.name == board:
            for y, x in product(range(grid.board.rows), range(grid.board.cols)):
                yield cell_name(grid.board, x, y), "", "", board, Pos(x, y)


def _maps(state: State) -> list[Map]:
    return [it for it in state.boards if isinstance(it, Map)]


def _piece_ids(state: State) -> set[str]:
    """The ids of the cards that can be seen, and of the markers."""
    cards = {card.id for zone in state.zones for card in visible_cards(zone)}
    return (cards | {it.id for map in _maps(state) for it in map.markers}) - {""}


def _place_ids(state: State) -> set[str]:
    places = {it.id for map in _maps(state) for it in map.places}
    return (places | {it.id for map in _maps(state) for it in map.links}) - {""}
