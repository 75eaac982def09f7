"""The base of the screens that show one of the club's lists."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from tictac.client import Disconnected, Page, Refused
from tictac.terminal.context import ClubContext
from tictac.terminal.running import attempt
from tictac.widgets import plain
from tictac.widgets.text import ERROR

T = TypeVar("T")

PAGE = 50
MOST_ROWS = 5000
WIDEST_CELL = 120


class Rows(DataTable[Text]):
    """A table in which Home and End go to the first and the last row."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("home", "scroll_top", show=False),
        Binding("end", "scroll_bottom", show=False),
    ]

    def on_mount(self) -> None:
        # DataTable keeps cells that it drew before it had measured their columns, cut short.
        self.watch(self, "virtual_size", self.notify_style_update, init=False)


class ListScreen(Screen[None], Generic[T]):
    """A table that fetches its next page when the cursor nears the end.

    Below it are the details of the row at the cursor, or why there are no rows.
    """

    DEFAULT_CSS = """
    ListScreen {
        #title { height: 1; padding: 0 1; background: $panel; }
        Rows {
            height: 1fr; background: transparent; border: round $accent; scrollbar-size: 1 1;
            overflow-x: hidden;
            & > .datatable--header { background: transparent; color: $foreground 60%; }
        }
        #detail { height: auto; min-height: 1; max-height: 8; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back")]

    if_empty = "There is nothing here."

    def __init__(self, club: ClubContext) -> None:
        super().__init__()
        self.club, self.client = club, club.client
        self._items: list[T] = []
        self._next: str | None = None
        self._heading, self._detail = Static(id="title"), Static(id="detail")
        self._table = Rows(cursor_type="row")

    def heading(self) -> Text:
        raise NotImplementedError

    def columns(self) -> Sequence[str]:
        raise NotImplementedError

    async def fetch(self, after: str | None) -> Page[T]:
        raise NotImplementedError

    def cells(self, item: T) -> Sequence[str | Text]:
        raise NotImplementedError

    async def pick(self, item: T) -> None:
        """Act on the row on which Enter was pressed."""

    def detail(self, item: T) -> str:
        return ""

    @property
    def row(self) -> int:
        return self._table.cursor_row

    @property
    def current(self) -> T | None:
        return self._items[self.row] if 0 <= self.row < len(self._items) else None

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._table, self._detail, Footer(compact=True))

    def on_mount(self) -> None:
        self.reload()

    def reload(self, row: int = 0) -> None:
        """Fetch the list anew, and put the cursor on a row."""
        if not self.is_attached:
            return
        self._items, self._next = [], None
        self._table.clear(columns=True).add_columns(*self.columns())
        self._heading.update(self.heading())
        self._detail.update(plain("Loading…", "dim"))
        self._load(None, row)

    def change(self, work: Callable[[], Awaitable[object]]) -> None:
        """Run something that may change the list, and then show it anew."""

        async def run() -> None:
            if await work():
                self.reload(self.row)

        attempt(self.app, run)

    def action_pick(self) -> None:
        if (item := self.current) is not None:
            attempt(self.app, lambda: self.pick(item))

    def on_data_table_row_selected(self) -> None:
        self.action_pick()

    def on_data_table_row_highlighted(self) -> None:
        if (item := self.current) is not None:
            self._detail.update(plain(self.detail(item)))
        if self._next and len(self._items) < min(MOST_ROWS, self.row + PAGE // 2):
            after, self._next = self._next, None
            self._load(after, None)

    def _load(self, after: str | None, row: int | None) -> None:
        async def load() -> None:
            try:
                page = await self.fetch(after)
            except (Refused, Disconnected) as refusal:
                self._next = after
                return self._detail.update(plain(refusal.reason, ERROR))
            self._items, self._next = self._items + page.items, page.next
            for item in page.items:
                self._table.add_row(*map(_cell, self.cells(item)))
            shown = f"{len(self._items):,}"
            of = f"{shown} of {page.total:,}" if page.total else f"{shown}, and more below"
            self._table.border_subtitle = of if page.next else None
            if row:
                self._table.move_cursor(row=min(row, len(self._items) - 1))
            if not self._items and not page.next:
                self._detail.update(plain(self.if_empty))
            return self.on_data_table_row_highlighted()

        self.run_worker(load(), group="page", exclusive=True)


def _cell(value: str | Text) -> Text:
    text = plain(value) if isinstance(value, str) else value
    text.truncate(WIDEST_CELL, overflow="ellipsis")
    return text


def enter_does(label: str) -> Binding:
    return Binding("enter", "pick", label, priority=True)


def titled(title: str, *facts: str) -> Text:
    return Text.assemble(
        plain(title, "bold"), plain(f"   {' · '.join(filter(None, facts))}", "dim")
    )
