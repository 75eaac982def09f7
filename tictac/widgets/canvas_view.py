"""The base of the widgets that show a Canvas, on which the player picks things by their ids."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any, ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, Size, Spacing
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from tictac.drawing.canvas import Canvas, Character, Ink, Point
from tictac.drawing.colors import BLACK, GROUND, WHITE, blend, contrast
from tictac.rules.view import Action
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.pointing import is_taken
from tictac.widgets.text import ACCENT, TAKEN, TARGET


class CanvasView(ScrollView, can_focus=True):
    """Shows what `draw` returns, and calls `choose` when the player picks one of the open ids.

    Left and Right take the cursor through all of those in reading order, and Up and Down to the
    nearest in that direction.
    """

    DEFAULT_CSS = "CanvasView { overflow: auto auto; scrollbar-size: 1 1; }"
    ALLOW_SELECT = False
    CENTRED = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "along(-1)", show=False),
        Binding("right", "along(1)", show=False),
        Binding("up", "across(-1)", show=False),
        Binding("down", "across(1)", show=False),
        Binding("enter,space", "pick", show=False),
    ]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cursor: str | None = None
        self._canvas = Canvas()
        self._points: dict[str, list[Point]] = {}
        self._open: Collection[str] = ()
        self._taken: Collection[str] = ()

    def draw(self, width: int, height: int) -> Canvas:
        raise NotImplementedError

    def choose(self, id: str) -> None:
        raise NotImplementedError

    @property
    def stops(self) -> list[str]:
        """The ids that the cursor can rest on, in reading order."""
        return sorted(
            self._points.keys() & self._open, key=lambda it: (*self._middle(it)[::-1], it)
        )

    def offer(self, ids: Collection[str], taken: Collection[str] = ()) -> None:
        """Draw afresh, with these ids open to be picked, and the `taken` ones marked."""
        if self.cursor in taken and set(ids) != set(self._open):
            self.cursor = None  # It has done its job, and the next blank is up.
        self._open, self._taken = ids, taken
        self.redraw()

    def redraw(self) -> None:
        width, height = self.outer_size - self.styles.gutter.totals
        canvas = self.draw(width or self.app.size.width, height)
        resized = (canvas.width, canvas.height) != self.virtual_size
        if canvas is not self._canvas:
            self._canvas, self._points = canvas, canvas.points_by_id()
            self.virtual_size = Size(canvas.width, canvas.height)
        stops = self.stops
        if self.cursor not in stops:
            self.cursor = next(
                (it for it in stops if it not in self._taken), next(iter(stops), None)
            )
        self.refresh(layout=resized)

    def move_cursor(self, id: str | None) -> None:
        """Put the cursor on an id if it is shown, and scroll to it."""
        if id is None or id not in self._points:
            return
        self.cursor = id
        region = Region.from_union([Region(x, y, 1, 1) for x, y in self._points[id]])
        if region.height > self.size.height:
            region = Region(*self._middle(id), 1, 1)
        self.scroll_to_region(region.grow(Spacing(1, 2, 1, 2)), animate=False, immediate=True)
        if isinstance(self.parent, Widget) and self.parent.max_scroll_y:
            region = region.translate(self.virtual_region.offset - self.scroll_offset)
            self.parent.scroll_to_region(region, animate=False, immediate=True)
        self.refresh()

    def offset_of(self, id: str) -> Offset:
        """Where in this widget something with this id is drawn."""
        return Offset(*self._middle(id)) + self._origin() + self.styles.gutter.top_left

    def open_ink(self, ink: Ink) -> Ink:
        """How something looks while it can be picked."""
        ground = blend(ink.ground or GROUND, TARGET, 0.75)
        return Ink(contrast(ground), ground, True)

    def allow_focus(self) -> bool:
        return self.can_focus and bool(self._open or self.max_scroll_x or self.max_scroll_y)

    def on_resize(self) -> None:
        self.redraw()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def render_line(self, y: int) -> Strip:
        origin, base = self._origin(), self.rich_style
        segments = [Segment(" " * origin.x, base)]
        for ink, run in groupby(self._canvas.row(y - origin.y), self._ink):
            segments.append(Segment("".join(it.text for it in run), base + _style(ink)))
        hidden = max(0, -origin.x)
        return Strip(segments).crop_extend(hidden, hidden + self.size.width, base)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        x, y = at - self._origin()
        # A line or a corner is small, so a click just beside it counts, unless it hits a card.
        for near in (0, -1, 1) if self.CENTRED else (0,):
            ids = self._canvas.characters.get((x + near, y), Character()).ids
            if id := next((it for it in ids if self.is_clickable(it)), None):
                self.cursor = id
                self.choose(id)
                self.refresh()
                return

    def is_clickable(self, id: str) -> bool:
        return id in self._open

    def action_along(self, step: int) -> None:
        stops = self.stops
        if self.cursor in stops:
            self.move_cursor(stops[(stops.index(self.cursor) + step) % len(stops)])
        else:
            self.scroll_relative(4 * step, 0, animate=False)

    def action_across(self, down: int) -> None:
        stops = self.stops
        x, y = self._middle(self.cursor) if self.cursor in stops else (0, 0)
        ahead = {it: Offset(*self._middle(it)) - (x, y) for it in stops}
        far = {it: abs(to.x) + to.y * down for it, to in ahead.items() if to.y * down > 0}
        if far:
            self.move_cursor(min(far, key=far.__getitem__))
        else:
            self.scroll_relative(0, 2 * down, animate=False)

    def action_pick(self) -> None:
        if self.cursor is not None:
            self.choose(self.cursor)

    def _ink(self, character: Character) -> Ink:
        """A marker keeps its own look when the place that it stands on can be picked."""
        id = next(iter(character.ids), "")
        if id == self.cursor and self.has_focus:
            if id in self._taken:
                return Ink(ACCENT, TAKEN, True)
            return Ink(self._dark(character), ACCENT, True)
        if id in self._taken:
            return Ink(WHITE, TAKEN, True)
        return self.open_ink(character.ink) if id in self._open else character.ink

    def _dark(self, character: Character) -> str:
        """A character's own colour if that shows on the cursor's, as a red suit does."""
        color = character.ink.color
        return color if color and contrast(color) == WHITE else BLACK

    def _middle(self, id: str) -> Point:
        """The point of an id that is nearest to the centre of them all."""
        points = self._points[id]
        x, y = ((min(axis) + max(axis)) // 2 for axis in zip(*points, strict=True))
        return min(points, key=lambda it: abs(it[0] - x) + 2 * abs(it[1] - y))

    def _origin(self) -> Offset:
        """Where the canvas's top left corner is."""
        room, needed = self.scrollable_content_region.size, self.virtual_size
        spare = Offset(room.width - needed.width, room.height - needed.height).clamped
        return Offset(spare.x // 2, spare.y // 2) * self.CENTRED - self.scroll_offset


class MovesOnCanvas(CanvasView):
    """A CanvasView whose open ids stand for moves. It posts MoveChosen."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.actions: dict[str, list[Action]] = {}

    @property
    def offered(self) -> list[Action]:
        return [action for actions in self.actions.values() for action in actions]

    def offer_moves(self, moves: Iterable[tuple[str, Action]]) -> None:
        """Draw afresh, and offer each move at its id."""
        self.actions = {}
        for id, action in moves:
            self.actions.setdefault(id, []).append(action)
        taken = {id for id, actions in self.actions.items() if any(map(is_taken, actions))}
        self.offer(self.actions, taken)

    def choose(self, id: str) -> None:
        self.post_message(MoveChosen(self.actions[id]))


@lru_cache(maxsize=1024)
def _style(ink: Ink) -> Style:
    return Style(color=ink.color or None, bgcolor=ink.ground or None, bold=ink.bold)
