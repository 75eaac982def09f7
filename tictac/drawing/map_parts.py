"""The small parts of a map's drawing, and the list that says what a picture can't."""

from collections.abc import Iterable, Sequence

from tictac.drawing.canvas import Canvas, Ink, beside, flow, stack
from tictac.drawing.colors import FAINT, GROUND, blend, color_or, contrast, legible
from tictac.drawing.seats import Seating, symbol
from tictac.drawing.words import glyph_text, picture_text, wrap
from tictac.rules.maps import Link, Map, Marker, Place


def label_of(place: Place) -> str:
    """A place's label, unless it only repeats the id."""
    label = place.label or picture_text(place.picture)
    return "" if label == place.id else label


def link_ids(link: Link) -> tuple[str, ...]:
    return (link.id,) if link.id else ()


def is_named_for_ends(link: Link) -> bool:
    return link.id == f"{link.a}-{link.b}"


def link_words(link: Link) -> str:
    """What a link's line does not show by itself."""
    return " ".join(filter(None, ("" if is_named_for_ends(link) else link.id, link.label)))


class MapParts:
    """Draws one map's markers, and lists its places and links."""

    def __init__(self, map: Map, seating: Seating) -> None:
        self.map, self.seating = map, seating
        self.ground = blend(color_or(map.color, GROUND), GROUND, 0.86)
        self.markers: dict[str, list[Marker]] = {}
        for marker in map.markers:
            self.markers.setdefault(marker.at, []).append(marker)
        owned = {(it.glyph, it.seat) for it in map.markers if it.seat is not None}
        shared = len(dict(owned)) < len(owned)
        held = any(link.id or link.seat is not None for link in map.links)
        self.uses_symbols = not seating.colored and (shared or held)
        """Whether a marker needs its seat's symbol to show whose it is."""

    def link_color(self, link: Link) -> str:
        if link.seat is not None:
            return self.seating.color(link.seat)
        return legible(color_or(link.color, FAINT), self.ground)

    def markers_at(self, id: str, room: int | None = None) -> Canvas:
        """The markers at a place or a link. If `room` is short, those on top and an ellipsis."""
        drawn = [self._marker(it) for it in self.markers.get(id, ())]
        if room is None or sum(it.width for it in drawn) <= room:
            return beside(drawn, 0)
        kept = [Canvas("…", Ink(ground=self.ground), (id,))]
        for marker in reversed(drawn):
            if sum(it.width for it in kept) + marker.width <= room:
                kept.insert(0, marker)
        return beside(kept, 0) if room > 0 else Canvas()

    def notes(self, places: Iterable[Place], links: Iterable[Link], width: int) -> Canvas:
        """All that there is to say about some places and links, side by side."""
        blocks = [self._place(it, width) for it in places]
        blocks += [self._link(it, f"{it.a} to {it.b}", width) for it in links]
        return flow(blocks, width, 3)

    def as_list(self, width: int) -> Canvas:
        """A line for each place, with the places that it is linked to."""
        ways: dict[str, list[Canvas]] = {}
        for link in self.map.links:
            for near, far in ((link.a, link.b), (link.b, link.a)):
                ways.setdefault(near, []).append(self._link(link, f"to {far}", width - 2))
        if not ways:
            return self.notes(self.map.places, (), width)
        lines = []
        for place in self.map.places:
            name, links = self._place(place, width), ways.get(place.id, [])
            line = beside([name, *links], 3)
            if line.width > width:
                line = stack([name, beside([Canvas(" "), flow(links, width - 2, 3)])])
            lines.append(line)
        return stack(lines)

    def legend(self) -> list[str]:
        """What the markers' glyphs and the seats' symbols mean, for a drawing with no colour."""
        entries, name = [], self.seating.name
        for it in self.map.markers:
            owner = "" if it.seat is None or self.uses_symbols else name(it.seat)
            if words := f"{it.label} ({owner})" if it.label and owner else it.label or owner:
                entries.append(f"{glyph_text(it.glyph, it.label, it.picture)} {words}")
        if self.uses_symbols:
            seats = {it.seat for it in self.map.markers} | {it.seat for it in self.map.links}
            owners = sorted(it for it in seats if it is not None)
            entries += [f"{symbol(it)} {name(it)}" for it in owners]
        return list(dict.fromkeys(entries))

    def _marker(self, marker: Marker) -> Canvas:
        text = glyph_text(marker.glyph, marker.label, marker.picture, marker.count)
        if self.uses_symbols and marker.seat is not None:
            text += symbol(marker.seat)
        color = color_or(marker.color, self.seating.color(marker.seat))
        if marker.faded or marker.shape == "glyph":
            ink = Ink(legible(color, self.ground), self.ground, not marker.faded)
        else:
            ink = Ink(contrast(color), color, True)
        return Canvas(text, ink, (marker.id, marker.at))

    def _place(self, place: Place, width: int) -> Canvas:
        words = (place.id, label_of(place), f"({place.badge})" if place.badge else "")
        ink = Ink(legible(color_or(place.color, self.seating.color(None)), GROUND), bold=True)
        return self._entry(words, ink, place.id, width)

    def _link(self, link: Link, way: str, width: int) -> Canvas:
        holder = "" if link.seat is None else self.seating.name(link.seat)
        about = ", ".join(filter(None, (link.id, link.label, holder)))
        words = (way, f"({about})" if about else "")
        return self._entry(words, Ink(self.link_color(link)), link.id, width)

    def _entry(self, words: Sequence[str], ink: Ink, id: str, width: int) -> Canvas:
        lines = wrap(" ".join(filter(None, words)), width)
        text = stack(Canvas(line, ink, (id,) if id else ()) for line in lines)
        return flow([text, *map(self._marker, self.markers.get(id, ()))], width)
