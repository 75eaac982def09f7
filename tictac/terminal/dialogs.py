"""Modal dialogs, which ask a question over another screen. Escape dismisses one with None."""

import re
from collections import Counter
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from tictac.client import GameInfo, State
from tictac.engine.roles import ANY
from tictac.terminal.options import ANY_ROLE
from tictac.widgets import plain
from tictac.widgets.text import roles_table

T = TypeVar("T")

_link = re.compile(r"#/(?:match|join|replay|tournament)/(\w+)(?:\?code=([\w-]+))?").search


class Dialog(ModalScreen[T | None]):
    """The base of the dialogs: a centred box with a title."""

    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog VerticalScroll {
        width: 68; max-width: 100%; height: auto; max-height: 100%; padding: 1 2;
        border: round $accent; background: $surface; scrollbar-size: 1 1;
    }
    Dialog OptionList, Dialog Input, Dialog .below { margin-top: 1; }
    Dialog OptionList:first-child { margin-top: 0; }
    """
    AUTO_FOCUS = "OptionList, Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def box(self, title: str) -> VerticalScroll:
        box = VerticalScroll(can_focus=False)
        box.border_title, box.border_subtitle = plain(title), "Esc cancels"
        return box


class FormDialog(Dialog[T]):
    """The base of the dialogs with rows of controls, between which the arrows move."""

    AUTO_FOCUS = "Select, Input, Checkbox, Button"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]


class Confirm(Dialog[bool]):
    """Asks a question, and returns whether the player chose the option labelled `yes`."""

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
    """Asks for a match or a tournament. Returns its id, and then its code if it is private."""

    def __init__(self, what: str) -> None:
        super().__init__()
        self._what = what

    def compose(self) -> ComposeResult:
        with self.box(f"Find a {self._what}"):
            yield Static("Paste its link, or type its id and, if it is private, its code.")
            yield Input(compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        link = _link(event.value)
        typed = " ".join(link.groups("")) if link else event.value
        words = typed.replace("code=", " ").replace("·", " ").split()
        self.dismiss([word for word in words if word not in ("match", "id", "code")] or None)


class AskForGame(Dialog[GameInfo]):
    """Asks for one game of a long list, which the player filters by typing."""

    DEFAULT_CSS = "AskForGame OptionList { height: 12; scrollbar-size: 1 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
    ]

    def __init__(self, games: list[GameInfo], title: str) -> None:
        super().__init__()
        self._title = title
        self._games = {game.name: game for game in games}
        self._list = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        with self.box(self._title):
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
        found.sort(key=lambda it: not it.title.casefold().startswith(typed))
        self._list.set_options(Option(plain(game.title), game.name) for game in found)
        self._list.highlighted = 0 if found else None


class AskForRole(Dialog[str]):
    """Asks for one of a waiting match's roles that has room, or for ANY."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state

    def compose(self) -> ComposeResult:
        state = self._state
        others = [it for it in state.seats if state.seat_numbers.get(it) != state.seat]
        held = Counter(state.player_roles.get(it) for it in others)
        options = [
            Option(
                Text.assemble(plain(f"{role}  "), plain(str(players), "dim")),
                disabled=held[role] >= most,
            )
            for (role, most), (_, players) in zip(
                state.roles.items(), roles_table(state).rows, strict=False
            )
        ]
        with self.box("Choose a role"):
            yield OptionList(ANY_ROLE, *options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss([ANY, *self._state.roles][event.option_index])


class ShowRules(Dialog[None]):
    """Shows a game's help, and the keys of the screen."""

    DEFAULT_CSS = "ShowRules VerticalScroll { width: 76; }"
    AUTO_FOCUS = "VerticalScroll"

    def __init__(self, title: str, rules: str, keys: str) -> None:
        super().__init__()
        self._title, self._rules, self._keys = title, rules, keys

    def compose(self) -> ComposeResult:
        with self.box(self._title) as box:
            box.border_subtitle, box.can_focus = "Esc closes", True
            yield Static(plain(self._rules))
            yield Static(Text(self._keys, "dim"), classes="below")


class AskAboutChallenge(Dialog[bool]):
    """Asks whether to accept a challenge or to decline it. Escape leaves it open."""

    def __init__(self, sender: str, what: str) -> None:
        super().__init__()
        self._question = f"{sender} challenges you: {what}."

    def compose(self) -> ComposeResult:
        with self.box("Challenge") as box:
            box.border_subtitle = "Esc decides later"
            yield Static(plain(self._question))
            yield OptionList("Accept", "Decline", compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index == 0)
