"""Draws a map as large as fits: as a picture if that can be read, and otherwise as a list."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from tictac.drawing.canvas import EMPTY, Canvas, stack, width_of
from tictac.drawing.map_parts import MapParts, is_named_for_ends, label_of
from tictac.drawing.map_picture import MapPicture, box_text
from tictac.drawing.map_scales import HEX_SCALES, HexScale, hex_points, spread_points
from tictac.drawing.seats import Seating
from tictac.drawing.words import WIDTH, pack
from tictac.rules.maps import Map

MOST_PLACES, MOST_LINKS = 600, 1200
"""A map with more is listed, which takes less work."""
LARGEST = 240, 120
"""The columns and rows of the largest picture."""
TELNET_HEIGHT = 23


def draw_map(map: Map, seating: Seating, width: int, height: int) -> Canvas:
    """A map for a room of this size. It may be taller, and in colour it may be wider too."""
    parts = MapParts(map, seating)
    widest = LARGEST[0] if seating.colored else width
    pictures = _pictures(parts, width, height, widest)
    picture = next((it for it in pictures if _is_readable(it, map, widest)), None)
    if picture is None:
        return parts.as_list(width)
    canvas = picture.canvas
    if seating.colored:
        _fill(canvas, parts.ground)
    return stack([canvas, parts.notes(picture.places_left, picture.links_left, width)])


def map_lines(map: Map, seating: Seating) -> tuple[str, ...]:
    """A map and its legend, for telnet."""
    places, links, markers = tuple(map.places), tuple(map.links), tuple(map.markers)
    hashable = replace(map, places=places, links=links, markers=markers)
    return _map_lines(hashable, tuple(seating.names.items()))


@lru_cache(maxsize=32)  # Most moves leave a map as it was, and most viewers see the same.
def _map_lines(map: Map, names: tuple[tuple[int, str], ...]) -> tuple[str, ...]:
    seating = Seating(dict(names))
    legend = MapParts(map, seating).legend()
    if example := next(filter(is_named_for_ends, map.links), None):
        legend.append(f"{example.id} is the line from {example.a} to {example.b}")
    return (*draw_map(map, seating, WIDTH, TELNET_HEIGHT).lines(), *pack(legend))


def _pictures(parts: MapParts, width: int, height: int, widest: int) -> Iterator[MapPicture]:
    """Pictures to try, the best first."""
    places = parts.map.places
    finite = all(abs(it.x) < 1e9 and abs(it.y) < 1e9 for it in places)
    if not (finite and 0 < len(places) <= MOST_PLACES and len(parts.map.links) <= MOST_LINKS):
        return
    if any(it.shape == "hex" for it in places):
        yield from _hex_pictures(parts, width, height, widest)
        return
    low = height if parts.seating.colored else 15
    taller = min(max(2 * height, 40), LARGEST[1])
    rooms = [(width, low), (width, height), (width, taller), (min(2 * width, widest), taller)]
    for room in dict.fromkeys(rooms):
        for labelled in (True, False) if any(map(label_of, places)) else (True,):
            box = max(width_of(box_text(it, parts.seating.colored, labelled)) for it in places)
            if box < room[0]:
                spare = 1 if parts.seating.colored else 4  # Markers stand to the right of a box.
                points = spread_points(places, box, room[0] - spare, room[1])
                yield MapPicture(parts, points, None, labelled)


def _hex_pictures(parts: MapParts, width: int, height: int, widest: int) -> Iterator[MapPicture]:
    places = parts.map.places
    only_cells = not parts.map.links and all(it.shape == "hex" for it in places)
    bare = only_cells and not any(it.badge or label_of(it) for it in places)
    fitting: list[HexScale] = []
    tall: list[HexScale] = []
    wide: list[HexScale] = []
    for scale in HEX_SCALES:
        if (scale.half < 4 and not only_cells) or (bare and scale.pitch > 4):
            continue
        points = hex_points(places, scale)
        rim = [it for at in places if at.shape == "hex" for it in scale.corners(points[at.id])]
        xs, ys = zip(*points.values(), *rim, strict=True)
        across, down = max(xs) - min(xs) + 4 * (not only_cells) + 1, max(ys) - min(ys) + 1
        if across <= width and down <= height:
            fitting.append(scale)
        elif across <= widest and down <= LARGEST[1]:
            (tall if across <= width else wide).append(scale)
    for scale in (*fitting, *reversed(tall), *reversed(wide)):
        yield MapPicture(parts, hex_points(places, scale), scale, labelled=False)


def _is_readable(picture: MapPicture, map: Map, widest: int) -> bool:
    fits = picture.canvas.width <= widest and not picture.overlaps
    return fits and 4 * picture.unclear_links <= len(map.links)


def _fill(canvas: Canvas, ground: str) -> None:
    """Give the whole picture its background."""
    for y in range(canvas.height):
        for x in range(canvas.width):
            character = canvas.characters.get((x, y), EMPTY)
            if not character.ink.ground:
                ink = character.ink._replace(ground=ground)
                canvas.characters[x, y] = character._replace(ink=ink)
