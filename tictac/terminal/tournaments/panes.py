"""The boxes in which a tournament's screen shows its drawn tables."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from tictac.drawing.tournaments.layout import OWN, DrawnTable
from tictac.terminal.lobby import Column
from tictac.widgets import plain
from tictac.widgets.text import ACCENT


class PaneRows(Column):
    """The lines of a table. The screen says what Enter and the sideways arrows do."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", show=False),
        Binding("left", "screen.round(-1)", "Round", key_display="←→"),
        Binding("right", "screen.round(1)", show=False),
    ]


class TablePane(Vertical):
    """A table's header, which stays in view, and its rows, of which one is at the cursor."""

    DEFAULT_CSS = """
    TablePane {
        height: 1fr; border: round $foreground 30%; border-title-color: $foreground 70%;
        border-subtitle-color: $foreground 50%;
        &:focus-within { border: round $accent; }
        & > Static { height: 1; color: $foreground 60%; text-wrap: nowrap; }
        & > PaneRows, & > PaneRows:focus {
            height: 1fr; max-height: 100%; border: none; padding: 0; background: transparent;
            scrollbar-size: 1 1; text-wrap: nowrap; text-overflow: ellipsis;
        }
        & > PaneRows:blur > .option-list--option-highlighted { background: transparent; }
    }
    """

    def __init__(self, if_empty: str = "") -> None:
        super().__init__()
        self.rows, self._header = PaneRows("", if_empty), Static()

    @property
    def chosen(self) -> str:
        """The key of the row at the cursor."""
        option = self.rows.highlighted_option
        return (option and option.id) or ""

    def compose(self) -> ComposeResult:
        yield from (self._header, self.rows)

    def show(self, table: DrawnTable) -> None:
        self.border_title = plain(table.title)
        more = f"and {table.left_out:,} more" * bool(table.left_out)
        self.border_subtitle = plain(more or table.legend)
        self._header.display = bool(table.header)
        self._header.update(plain(table.header))
        was_at_top = not self.rows.highlighted
        self.rows.show({key: _styled(line) for key, line in table.rows.items()})
        if was_at_top and table.rows:  # Otherwise the view would follow a leader who falls back.
            self.rows.highlighted = 0


def _styled(line: str) -> Text:
    return plain(line, f"bold {ACCENT}" * line.startswith(OWN))
