"""Draws a map as a picture, with its places at given points."""

from collections.abc import Iterator, Mapping
from itertools import count, pairwise

from tictac.drawing.canvas import Canvas, Ink, Point, beside, width_of
from tictac.drawing.colors import FAINT, GROUND, NEUTRAL, WHITE, blend, color_or
from tictac.drawing.map_parts import MapParts, label_of, link_ids, link_words
from tictac.drawing.map_scales import HexScale, line_points
from tictac.drawing.seats import symbol
from tictac.drawing.words import shorten
from tictac.rules.maps import Link, Place

MARKER_ROOM = 6
"""The most columns that markers take beside a place."""
PLAIN = "#9a9aa5"
# Each has a line across, one down, a rising one, a falling one, and one that is nearly level.
_ASCII, _THIN, _THICK = "-|/\\.", "─│╱╲·", "━████"  # noqa: RUF001


def box_text(place: Place, colored: bool, labelled: bool) -> str:
    """What is written where a place lies, unless it is a hexagon."""
    words = (place.id, label_of(place) if labelled else "", place.badge)
    text = " ".join(filter(None, words))
    if place.shape == "dot":
        return text
    return f" {text:>2} " if colored else f"[{text}]" if place.shape == "square" else f"({text})"


def _line(start: Point, end: Point, strokes: str) -> Iterator[tuple[Point, str]]:
    """The characters of a line between two points, without its ends."""
    (left, y), (right, other_y) = sorted((start, end))
    across, down = right - left, other_y - y
    kind = 0 if not down else 1 if 2 * across < abs(down) else 2 if down < 0 else 3
    if kind > 1 and (abs(down) == 1 or across > 4 * abs(down) + 2):
        kind = 4
    if kind not in (2, 3):
        yield from ((point, strokes[kind]) for point in line_points(start, end))
        return
    # A slanted line has one stroke a row, which is widened where the line is flat enough.
    stroke, step = strokes[kind], down // abs(down)
    if across >= 3 * abs(down) and strokes != _ASCII:
        stroke = {_THIN: f" {stroke} ", _THICK: "▄█▀"[::-step]}.get(strokes, stroke * 3)
    for row in range(step, down, step):
        x = left + int(across * row / down + 0.5) - len(stroke) // 2
        yield from (((at, y + row), it) for at, it in enumerate(stroke, x))


def _place_ink(place: Place) -> Ink:
    """Places are dimmed, so that the players' markers and links stand out from them."""
    return Ink(WHITE, blend(color_or(place.color, PLAIN), GROUND, 0.5))


class MapPicture:
    """A map drawn on `canvas`.

    `places_left` and `links_left` are those that it could not show in full, to be listed below it.
    """

    def __init__(
        self, parts: MapParts, points: Mapping[str, Point], scale: HexScale | None, labelled: bool
    ) -> None:
        self.canvas = Canvas()
        self.places_left: list[Place] = []
        self.links_left: list[Link] = []
        self.unclear_links = 0
        """How many links have no line that can be followed."""
        self.overlaps = False
        """Whether one place is written over another."""
        self._parts, self._points, self._scale, self._labelled = parts, points, scale, labelled
        self._colored = parts.seating.colored
        self._written: dict[Point, str] = {}
        """The points that hold words, each with the id of the place that they belong to."""
        self._lined: set[Point] = set()
        """The points that links pass through. A slanted link has a stroke at only some."""
        self._stroked: set[Point] = set()
        hexes = [it for it in parts.map.places if scale and it.shape == "hex"]
        boxes = [it for it in parts.map.places if not (scale and it.shape == "hex")]
        for place in hexes:
            self._ground_hex(place)
        for place in boxes:
            self._box(place)
        lines = [(link, self._link(link)) for link in parts.map.links]
        for place in hexes:
            self._write_hex(place)
        for place in boxes:
            self._mark_box(place)
        told = [line and self._write_link(link, line) for link, line in lines]
        # Words and markers may have covered a whole line, or a whole place.
        shown = {id for character in self.canvas.characters.values() for id in character.ids}
        for (link, line), is_told in zip(lines, told, strict=True):
            covered = link.id not in shown if link.id else self._written.keys() >= set(line)
            if covered or not is_told:
                self.links_left.append(link)
        for place in parts.map.places:
            ids = {place.id, *(it.id for it in parts.markers.get(place.id, ()))}
            if not ids <= shown and place not in self.places_left:
                self.places_left.append(place)
        self.canvas = self.canvas.trimmed()

    def _ground_hex(self, place: Place) -> None:
        assert self._scale is not None
        scale, (x, y) = self._scale, self._points[place.id]
        ink, ids = _place_ink(place), (place.id,)
        if not scale.outlined:
            self.canvas.centre(x, y, " " * (2 * scale.half - 1), ink, ids)
            return
        corners = scale.corners((x, y))
        for row in range(corners[0][1] + 1, corners[3][1]):
            sloping = not corners[1][1] <= row <= corners[2][1]
            half = scale.half // 2 if sloping else scale.half
            self.canvas.centre(x, row, " " * (2 * half - 1), ink, ids)
        for start, end in pairwise([*corners, corners[0]]):
            self._stroke(start, end, _THIN if self._colored else _ASCII, FAINT, ())
        for corner in corners if not scale.slope else ():
            self.canvas.put(*corner, "·" if self._colored else "+", Ink(FAINT))

    def _write_hex(self, place: Place) -> None:
        assert self._scale is not None
        scale, (x, y) = self._scale, self._points[place.id]
        ink, ids, room = _place_ink(place), (place.id,), 2 * scale.half - 1
        quiet = ink._replace(color=blend(ink.color, ink.ground, 0.35))
        badge = place.badge if self._colored or not place.badge else f"({place.badge})"
        name, number = Canvas(place.id, quiet, ids), Canvas(badge, ink._replace(bold=True), ids)
        markers = self._parts.markers_at(place.id, room)
        # In a hexagon with slopes, the label lies between two corners, which need room too.
        words = shorten(label_of(place), room - 2 * bool(scale.slope))
        label = Canvas(words, ink, ids)
        if scale.slope:
            rows, y = [[name], [markers, number], [label]], y - 1
        elif scale.pitch == 3:
            rows = [[name, number], [markers, label]]
        else:
            rows = [[markers, name, number]]
        whole = markers.width == self._parts.markers_at(place.id).width
        whole &= words == label_of(place) and (scale.pitch > 2 or not words)
        for row, blocks in enumerate(rows, y):
            blocks = [it for it in blocks if it.width]
            while beside(blocks).width > room:
                whole &= blocks.pop() is name and bool(blocks)
            line = beside(blocks)
            self._write(x - line.width // 2, row, line, place.id)
        if not whole:
            self.places_left.append(place)

    def _box(self, place: Place) -> None:
        ink = _place_ink(place)
        if place.shape == "dot":
            ink = Ink(blend(NEUTRAL, FAINT, 0.5), self._parts.ground)
        box = Canvas(box_text(place, self._colored, self._labelled), ink, (place.id,))
        x, y = self._points[place.id]
        left = x - box.width // 2
        around = range(left - 1, left + box.width + 1)
        self.overlaps |= any((at, y) in self._written for at in around)
        self._write(left, y, box, place.id)

    def _mark_box(self, place: Place) -> None:
        whole = self._labelled or not label_of(place)
        if place.id in self._parts.markers:
            x, y = self._points[place.id]
            x = next(at for at in count(x) if self._written.get((at, y)) != place.id)
            x -= self._colored and place.shape != "dot"  # A box in colour ends in a space.
            owners = (self._owner((at, y), place.id) for at in range(x, x + MARKER_ROOM))
            room = next((at for at, it in enumerate(owners) if it != place.id), MARKER_ROOM)
            markers = self._parts.markers_at(place.id, room)
            whole &= markers.width == self._parts.markers_at(place.id).width
            self._write(x, y, markers, place.id)
            if place.shape == "dot" and self._colored and markers.width:
                # A dot is small, so its id takes the colour of the marker on it.
                ink, text = markers.row(0)[0].ink, box_text(place, True, self._labelled)
                self.canvas.put(x - width_of(text), y, text, ink, (place.id,))
        if not whole:
            self.places_left.append(place)

    def _link(self, link: Link) -> list[Point]:
        """Draw a link's line, and return its points; none if the line can't be followed."""
        line: list[Point] = []
        if link.a in self._points and link.b in self._points:
            start, end = self._points[link.a], self._points[link.b]
            path, ends = list(line_points(start, end)), (link.a, link.b)
            clear = all(self._owner(it, link.a) in ends for it in path)
            if clear and any(it not in self._lined and it not in self._written for it in path):
                strokes = _THIN if self._colored else _ASCII
                if link.seat is not None:
                    strokes = _THICK if self._colored else symbol(link.seat) * 5
                color = self._parts.link_color(link)
                line = self._stroke(start, end, strokes, color, link_ids(link))
                self._lined.update(path)
                self._stroked.update(line)
        self.unclear_links += not line
        return line

    def _stroke(
        self, start: Point, end: Point, strokes: str, color: str, ids: tuple[str, ...]
    ) -> list[Point]:
        ink, points = Ink(color, self._parts.ground, strokes == _THICK), []
        for point, stroke in _line(start, end, strokes):
            if point not in self._written:
                self.canvas.put(*point, stroke, ink, ids)
                points.append(point)
        return points

    def _write_link(self, link: Link, line: list[Point]) -> bool:
        """Write a link's words and markers on its line. False if there is no room for them."""
        words = link_words(link)
        if not words and link.id not in self._parts.markers:
            return True
        ink = Ink(self._parts.link_color(link), self._parts.ground)
        text = beside([Canvas(words, ink, link_ids(link)), self._parts.markers_at(link.id)], 0)
        x, y = sorted(line)[len(line) // 2]
        left = x - text.width // 2
        covered = {(at, y) for at in range(left, left + text.width)}
        around = {*covered, (left - 1, y), (left + text.width, y)}
        others = self._stroked.intersection(covered).difference(line)
        if others or not around.isdisjoint(self._written):
            return False
        if link.seat is not None and not self._colored and covered.issuperset(line):
            return False  # Nothing would be left to show who holds it.
        self._write(left, y, text, link.id)
        return True

    def _owner(self, point: Point, otherwise: str) -> str:
        return self._written.get(point, otherwise)

    def _write(self, x: int, y: int, line: Canvas, owner: str) -> None:
        for (at, _), character in line.characters.items():
            self.canvas.put(x + at, y, *character)
            self._written[x + at, y] = owner
