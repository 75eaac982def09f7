"""What players see of a match, and the moves that they are offered."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from tictac import Action, Board, Mark, Piece, Pos, Score, Seat, Table, View
from tictac.games.go import announcements, rules
from tictac.games.go.counting import GoCount, count
from tictac.games.go.handicap import star_points
from tictac.games.go.points import COLUMNS, NAMES, STRIDE, Point, each, whole_board
from tictac.games.go.state import BLACK, COLORS, PASS, WHITE, GoState

_FILLS = ("#16161a", "#f8f8f4")
_GLYPHS = "XO"
_PASS = Action("pass", "Pass")
_ACCEPT = Action("accept", "Accept the count", main=True)
_RESUME = Action("resume", "Resume play")


class _GoScenery(Struct, frozen=True):
    """The parts of views and actions that are made once for each size of board."""

    board: Board
    places: dict[Point, Pos]
    stones: list[dict[Point, Piece]]
    plays: dict[Point, Action]
    toggles: dict[Point, Action]


def view_of(state: GoState) -> View:
    scenery = _scenery(state.options.size)
    counted = None if state.stage == "play" else count(state)
    return View(
        status=_fields(state, counted),
        fixed={**asdict(state.options), "komi": _plain(state.options.komi)},
        board=scenery.board,
        pieces=list(_pieces(state, scenery)),
        marks=list(_marks(state, counted, scenery)),
        scores=list(_scores(state, counted)),
        tables=[] if counted is None else [_count_table(counted)],
        caption=announcements.caption(state, counted),
        log=announcements.log(state),
    )


def actions_of(state: GoState, seat: Seat) -> list[Action]:
    scenery = _scenery(state.options.size)
    if state.stage == "play":
        plays = [scenery.plays[point] for point in each(rules.playable(state))]
        return [*plays, replace(_PASS, main=state.follows_pass)]
    stones = state.occupied if rules.toggles_left(state, seat) else 0
    buttons = [_RESUME] if seat in state.accepted else [_ACCEPT, _RESUME]
    return buttons + [scenery.toggles[point] for point in each(stones)]


@cache
def _scenery(size: int) -> _GoScenery:
    places = {it: Pos(it % STRIDE, size - 1 - it // STRIDE) for it in each(whole_board(size))}
    board = Board(
        size,
        size,
        col_names=tuple(COLUMNS[:size]),
        row_names=tuple(str(row) for row in range(size, 0, -1)),
        intersections=True,
        stars=tuple(places[point] for point in each(star_points(size))),
    )
    return _GoScenery(
        board,
        places,
        [{it: _stone(seat, it, pos) for it, pos in places.items()} for seat in (BLACK, WHITE)],
        {it: Action(NAMES[it], to=pos) for it, pos in places.items()},
        {it: Action(f"dead {NAMES[it]}", to=pos) for it, pos in places.items()},
    )


def _stone(seat: Seat, point: Point, pos: Pos) -> Piece:
    label = f"{COLORS[seat].lower()} stone"
    return Piece(label[0] + NAMES[point], pos, _GLYPHS[seat], seat, _FILLS[seat], label, "disc")


def _pieces(state: GoState, scenery: _GoScenery) -> Iterator[Piece]:
    for stones, pieces in zip(state.stones, scenery.stones, strict=True):
        yield from map(pieces.__getitem__, each(stones & ~state.dead))
        for piece in map(pieces.__getitem__, each(stones & state.dead)):
            yield replace(piece, glyph=piece.glyph.lower(), label=f"dead {piece.label}", faded=True)


def _marks(state: GoState, counted: GoCount | None, scenery: _GoScenery) -> Iterator[Mark]:
    if counted is not None:
        for seat, territory in enumerate(counted.territory):
            label = f"{COLORS[seat]}'s territory"
            for point in each(territory):
                yield Mark(scenery.places[point], "owned", _FILLS[seat], label)
    elif (last := state.last_move) and last.point != PASS:
        yield Mark(scenery.places[last.point], "last", label="last move")


def _fields(state: GoState, counted: GoCount | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"stage": "play" if counted is None else "counting"}
    if counted is not None:
        fields["score"] = _by_color(counted.points)
        fields["dead"] = [NAMES[point] for point in each(state.dead)]
        fields["accepted"] = [COLORS[seat].lower() for seat in state.accepted]
    last = state.last_move
    fields["last"] = last and NAMES.get(last.point, "pass")
    fields["captures"] = _by_color(state.prisoners)
    fields["board"] = _rows(state)
    return fields


def _rows(state: GoState) -> str:
    size, cells = state.options.size, ["."] * PASS
    for glyph, stones in zip(_GLYPHS, state.stones, strict=True):
        for point in each(stones):
            cells[point] = glyph
    starts = range((size - 1) * STRIDE, -1, -STRIDE)
    return "/".join("".join(cells[start : start + size]) for start in starts)


def _scores(state: GoState, counted: GoCount | None) -> Iterator[Score]:
    for seat in (BLACK, WHITE):
        yield Score("Prisoners", (counted or state).prisoners[seat], seat)
        if counted is not None:
            yield Score("Points", _plain(counted.points[seat]), seat)
    if counted is None:
        yield Score("Komi", _plain(state.options.komi))
        yield Score("Counting", f"by {state.options.rules}")


def _count_table(counted: GoCount) -> Table:
    rows: list[list[int | float | str]] = [
        [name, *(_plain(items[name]) if name in items else "" for items in counted.items)]
        for name in counted.items[WHITE]
    ]
    return Table("The count", ("", *COLORS), [*rows, ["Total", *map(_plain, counted.points)]])


def _by_color(values: tuple[float, float]) -> dict[str, float]:
    return {"black": _plain(values[BLACK]), "white": _plain(values[WHITE])}


def _plain(number: float) -> float:
    """A whole number as an int, which is written with no `.0`."""
    return number if number % 1 else int(number)
