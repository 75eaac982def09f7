"""The mistakes in a view: parts that refer to nothing, and bad ids, colours and pictures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tictac.rules.maps import Map
from tictac.rules.view import Board, Grid, Piece, View, Zone
from tictac.testing.mistakes import Mistake, bad_color, repeated, unknown_seat


@dataclass
class ViewCheck:
    """Checks the views of one match. `pictures` is the game's folder of them, if it names one."""

    pictures: Path | None
    seats: int
    _found_pictures: set[str] = field(default_factory=set)
    _sound_boards: dict[str, Grid | Map] = field(default_factory=dict)
    """The latest board of each name. Most views have the same again, which is then not checked."""

    def mistakes(self, view: View) -> Iterator[Mistake]:
        if view.board is not None:
            yield from self._in_grid("the board", view.board, view.pieces, is_fault=False)
        for name in repeated(board.name for board in view.boards):
            yield Mistake("board name", f"the view has two boards called {name!r}.")
        for board in view.boards:
            if self._sound_boards.get(board.name) != board:
                if isinstance(board, Map):
                    yield from self._in_map(f"the map {board.name!r}", board)
                else:
                    yield from self._in_grid(f"the grid {board.name!r}", board.board, board.pieces)
                self._sound_boards[board.name] = board
        for zone in view.zones:
            yield from self._in_zone(f"the zone {zone.name!r}", zone)
        for score in view.scores:
            yield from self._in_looks(f"the score {score.label!r}", score.color, "", score.seat)
        for table in view.tables:
            if len({*map(len, table.rows), *[len(table.columns)] * bool(table.columns)}) > 1:
                sentence = f"the table {table.name!r} needs one cell for each column in every row."
                yield Mistake("table", sentence)

    def _in_map(self, what: str, board: Map) -> Iterator[Mistake]:
        places = {place.id for place in board.places}
        ids = [*(place.id for place in board.places), *(link.id for link in board.links if link.id)]
        yield from self._in_looks(what, board.color, board.picture)
        if board.size is not None and min(board.size) <= 0:
            advice = "A size is a width and a height, both above 0."
            yield Mistake("size", f"{what} has the size {board.size!r}. {advice}")
        for id in repeated(ids):
            yield Mistake("id", f"{what} has two places or links with the id {id!r}.")
        for id in repeated(marker.id for marker in board.markers):
            yield Mistake("id", f"{what} has two markers with the id {id!r}.")
        for place in board.places:
            named = f"the place {place.id!r} on {what}"
            if len(place.id.split()) != 1:
                yield Mistake("place id", f"{named} needs an id of one word, for players to type.")
            if not math.isfinite(place.x + place.y):
                yield Mistake("position", f"{named} needs finite numbers for x and y.")
            yield from self._in_looks(named, place.color, place.picture)
        for link in board.links:
            named = f"the link from {link.a!r} to {link.b!r} on {what}"
            for end in sorted({link.a, link.b} - places):
                yield Mistake("link", f"{named} leads to no place: none has the id {end!r}.")
            yield from self._in_looks(named, link.color, "", link.seat)
        for marker in board.markers:
            named = f"the marker {marker.id!r} on {what}"
            if marker.at not in ids:
                sentence = f"{named} stands on nothing: no place or link has the id {marker.at!r}."
                yield Mistake("marker", sentence)
            yield from self._in_looks(named, marker.color, marker.picture, marker.seat)

    def _in_grid(
        self, what: str, board: Board, pieces: Sequence[Piece], is_fault: bool = True
    ) -> Iterator[Mistake]:
        size = f"{board.cols} columns and {board.rows} rows"
        if board.terrain and [len(row) for row in board.terrain] != [board.cols] * board.rows:
            yield Mistake("terrain", f"the terrain of {what} does not have its {size}.", is_fault)
        if len(board.col_names) not in (0, board.cols) or len(board.row_names) not in (
            0,
            board.rows,
        ):
            yield Mistake("names", f"{what} needs one name for each of its {size}.", is_fault)
        for kind, tile in board.tiles.items():
            yield from bad_color(f"the tile {kind!r} of {what}", tile.color, is_fault)
            yield from self._in_looks(f"the tile {kind!r} of {what}", "", tile.picture)
        for id in repeated(piece.id for piece in pieces):
            yield Mistake("id", f"{what} has two pieces with the id {id!r}.", is_fault)
        for piece in pieces:
            named = f"the piece {piece.id!r}"
            for pos in (piece.pos, *piece.span):
                if not (0 <= pos.x < board.cols and 0 <= pos.y < board.rows):
                    sentence = f"{named} covers {pos.x},{pos.y}, but {what} has {size}."
                    yield Mistake("off", sentence, is_fault or bool(piece.span))
            yield from bad_color(named, piece.color, is_fault)
            yield from self._in_looks(named, "", piece.picture, piece.seat if is_fault else None)

    def _in_zone(self, what: str, zone: Zone) -> Iterator[Mistake]:
        if zone.layout == "grid" and zone.cols < 1:
            yield Mistake("cols", f"{what} is a grid, so its cols must be at least 1.")
        for card in zone.cards:
            if card.count is not None and card.count < 0:
                named = f"the card {card.label or card.id!r} in {what}"
                yield Mistake("count", f"{named} has the count {card.count}, which is below 0.")
            if card.color or card.fill or card.picture or card.seat is not None:
                named = f"the card {card.label or card.id!r} in {what}"
                yield from bad_color(named, card.color, is_fault=False)
                yield from self._in_looks(named, card.fill, card.picture, card.seat)

    def _in_looks(
        self, what: str, color: str, picture: str, seat: int | None = None
    ) -> Iterator[Mistake]:
        yield from bad_color(what, color)
        yield from unknown_seat(what, seat, self.seats)
        if picture and picture not in self._found_pictures:
            about = f"{what} has the picture {picture!r}"
            if self.pictures is None:
                yield Mistake("picture", f'{about}, but the game names no folder: pictures = "…".')
            elif not _holds(self.pictures.resolve(), picture):
                yield Mistake("picture", f"{about}, which is no file in {self.pictures}.")
            else:
                self._found_pictures.add(picture)


def _holds(folder: Path, name: str) -> bool:
    path = (folder / name).resolve()
    return path.is_file() and path.is_relative_to(folder)
