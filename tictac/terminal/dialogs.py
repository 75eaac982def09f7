"""Small questions, asked over another screen. Escape answers None."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from tictac.client import GameInfo
from tictac.widgets import plain

T = TypeVar("T")

WAYS = {
    "strong": "Play a strong bot",
    "random": "Play a bot that moves at random",
    "quick": "Quick match: play whoever asks next",
    "public": "Open a match in the lobby",
    "private": "Open a private match, for those who have its code",
}


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog VerticalScroll {
        width: 68; max-width: 100%; height: auto; max-height: 100%; padding: 1 2;
        border: round $accent; background: $surface; scrollbar-size: 1 1;
    }
    Dialog OptionList, Dialog Input { margin-top: 1; }
    """
    AUTO_FOCUS = "OptionList, Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def box(self, title: str) -> VerticalScroll:
        box = VerticalScroll(can_focus=False)
        box.border_title, box.border_subtitle = plain(title), "Esc cancels"
        return box


class Confirm(Dialog[bool]):
    def __init__(self, question: str, yes: str) -> None:
        super().__init__()
        self._question, self._yes = question, yes

    def compose(self) -> ComposeResult:
        with self.box(self._yes):
            yield Static(plain(self._question))
            yield OptionList(plain(self._yes), "Go on playing", compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index == 0)


class AskForMatch(Dialog[list[str]]):
    """Answers with a match's id and, if it is private, its code."""

    def compose(self) -> ComposeResult:
        with self.box("Find a match"):
            yield Static("Type its id, and after a space its code if it is private.")
            yield Input(compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        words = event.value.replace("code=", " ").replace("·", " ").split()
        self.dismiss([word for word in words if word not in ("match", "code")] or None)


class AskForGame(Dialog[GameInfo]):
    """A long list of games, which typing shortens."""

    DEFAULT_CSS = "AskForGame OptionList { height: 12; scrollbar-size: 1 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
    ]

    def __init__(self, games: list[GameInfo]) -> None:
        super().__init__()
        self._games = {game.name: game for game in games}
        self._list = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        with self.box("Pick a game"):
            yield Input(placeholder="Type to search", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self._offer("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._offer(event.value.strip().casefold())

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._games[str(event.option_id)])

    def action_step(self, down: int) -> None:
        self._list.action_cursor_down() if down > 0 else self._list.action_cursor_up()

    def _offer(self, typed: str) -> None:
        found = [it for it in self._games.values() if typed in f"{it.name} {it.title}".casefold()]
        found.sort(key=lambda it: (not it.title.casefold().startswith(typed), it.title.casefold()))
        self._list.set_options(Option(plain(game.title), game.name) for game in found)
        self._list.highlighted = 0 if found else None


class AskHowToPlay(Dialog[tuple[str, dict[str, str]]]):
    """Answers with one of WAYS, and the options for NEW."""

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        self._game = game
        self._ways = OptionList(*(Option(text, way) for way, text in WAYS.items()), compact=True)
        self._typed = Input(placeholder="Options, such as clock=60 (Tab)", compact=True)

    def compose(self) -> ComposeResult:
        with self.box(self._game.title or self._game.name):
            yield Static(plain(self._game.help))
            yield self._ways
            yield self._typed
            for key, meaning in self._game.options.items():
                yield Static(plain(f"{key}= {meaning}", "dim"))

    def on_input_submitted(self) -> None:
        self._ways.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        pairs = [word.partition("=") for word in self._typed.value.split()]
        self.dismiss((str(event.option_id), {key: value for key, _, value in pairs}))
