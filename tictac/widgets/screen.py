"""A screen on which one match is played or watched through a client."""

from collections.abc import Awaitable, Callable
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from tictac import client as api
from tictac.client import Client, Disconnected, Refused, State
from tictac.widgets import choosing
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.panels import TurnLine
from tictac.widgets.prompt import Prompt
from tictac.widgets.table import TableView
from tictac.widgets.words import ACCENT, plain, seat_color

MAX_UNANSWERED = 256
ERROR = "#fb7185"
_KEYS = {"whisper": "m", "broadcast": "b", "type_move": ":"}


class MatchScreen(Screen[None]):
    """Pass it the client's events with `hear`. Subclasses add the ways to leave."""

    DEFAULT_CSS = """
    MatchScreen #title { height: 1; padding: 0 1; background: $panel; }
    MatchScreen TurnLine { height: auto; min-height: 1; max-height: 3; padding: 0 1; }
    """
    AUTO_FOCUS = ""
    # With priority the prompt opens before the next key is routed, so fast typing makes no move.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "whisper", "Message", priority=True),
        Binding("b", "broadcast", "Broadcast", priority=True),
        Binding("colon", "type_move", "Type a move", key_display=":", priority=True),
        Binding("tab", "next_choice", "Next player", priority=True),
        Binding("escape", "close_prompt", "Cancel", priority=True),
    ]

    def __init__(self, client: Client, state: State, title: str = "") -> None:
        super().__init__()
        self.client, self.state = client, state
        self.over = state.finished
        """The match has ended, or is out of our reach for good."""
        self.table = TableView()
        self.prompt = Prompt(self._prompt_closed)
        self._game_title = title or state.game
        self._heading, self._turn = Static(id="title"), TurnLine()
        self._since = monotonic()
        self._unanswered = 0
        self._drawn = self._hinted = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self.table, self._turn, self.prompt, Footer(compact=True))

    def on_mount(self) -> None:
        self._drawn = True
        self._redraw()
        self.table.take_focus()

    def hear(self, event: api.Event) -> None:
        """Take in an event. Those of other matches are ignored."""
        if event.match not in ("", self.state.match):
            return
        chat = self.table.chat
        match event:
            case api.StateChanged(state=state) if state.seq > self.state.seq:
                self._change(state)
            case api.MatchFinished(state=state):
                self._change(state)
            case api.Message(sender=""):
                chat.note(event.text, f"bold {ACCENT}")
            case api.Message():
                speaker = f"{event.sender} to you" if event.to else event.sender
                chat.say(speaker, event.text, self._color_of(event.sender))
            case api.AchievementAwarded():
                chat.note(f"★ {event.title}: {event.caption}", "#c084fc")
            case api.MatchLost():
                self.over = True
                seat = event.reason == "not_a_player"
                chat.note("You have lost your seat." if seat else "This match is gone.", ERROR)
            case api.Reconnected() | api.EventsMissed() if self.state.match in self.client.states:
                self._change(self.client.states[self.state.match])
        self._redraw()

    def attempt(self, command: Callable[[], Awaitable[object]]) -> None:
        """Run a command in the background, and show its refusal if there is one."""

        async def run() -> None:
            try:
                await command()
            except (Refused, Disconnected) as refusal:
                self.table.chat.note(refusal.reason, ERROR)
            finally:
                self._unanswered -= 1

        if self._unanswered >= MAX_UNANSWERED:
            return self.app.bell()
        self._unanswered += 1
        self.app.run_worker(run())
        return None

    def on_move_chosen(self, event: MoveChosen) -> None:
        # Keys held down during an outage would walk a player far, and blind, once it was over.
        if self.client.connected and not self.over:
            self._play(event.actions[0].move)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "close_prompt":
            return self.prompt.is_open
        if action == "next_choice":
            return self.prompt.is_open and len(self.prompt.choices) > 1
        if self.prompt.is_open:
            return False
        if action not in _KEYS:
            return True
        if self.over or choosing.by_key(self.state, _KEYS[action]):
            return False
        if action == "type_move":
            return self.state.seat is not None and self.state.phase == "playing"
        return True

    def action_whisper(self) -> None:
        others = [name for seat, name in self.state.names.items() if seat != self.state.seat]
        if others:
            self._ask("To {}:", others, self._say)
        else:
            self.table.chat.note("Nobody else is playing yet.")

    def action_broadcast(self) -> None:
        self._ask("To all:", [""], self._say)

    def action_type_move(self) -> None:
        self._ask("Move:", [""], lambda _, move: self._play(move))

    def action_next_choice(self) -> None:
        self.prompt.next_choice()

    def action_close_prompt(self) -> None:
        self.prompt.close()

    def _ask(self, form: str, choices: list[str], done: Callable[[str, str], None]) -> None:
        self.prompt.open(form, choices, done)
        self.refresh_bindings()

    def _prompt_closed(self) -> None:
        self.table.take_focus()
        self.refresh_bindings()

    def _play(self, move: str) -> None:
        async def play() -> None:
            try:
                await self.client.play(self.state.match, move)
            except Refused as refusal:
                if refusal.code != "finished":  # A key typed ahead of the ending.
                    raise

        self.attempt(play)

    def _say(self, to: str, text: str) -> None:
        async def say() -> None:
            await self.client.say(self.state.match, text, to=to or None)
            name = self.client.name
            self.table.chat.say(f"{name} to {to}" if to else name, text, self._color_of(name))

        self.attempt(say)

    def _change(self, state: State) -> None:
        before, after = self.state.players, state.players
        for player in state.seats:
            if player not in before:
                self.table.chat.note(f"{after[player]} joined.")
        for player in self.state.seats:
            if player not in after:
                self.table.chat.note(f"{before[player]} left.")
        self.state, self._since, self.over = state, monotonic(), state.finished

    def _color_of(self, name: str) -> str:
        seat = next((seat for seat, it in self.state.names.items() if it == name), None)
        return seat_color(self.state, seat)

    def _redraw(self) -> None:
        if not self._drawn:
            return
        state = self.state
        facts = [f"match {state.match}", *([f"code {state.code}"] if state.code else [])]
        facts += ["watching"] if state.seat is None else []
        heading = Text.assemble(
            plain(self._game_title, "bold"), plain(f"   {' · '.join(facts)}   ", "dim")
        )
        if not self.client.connected:
            heading.append(" Reconnecting… ", "bold white on #b91c1c")
        self._heading.update(heading, layout=False)
        if not self._hinted and choosing.needs_cursor(state):
            self._hinted = True
            self.table.chat.note("To move, click a green cell, or use the arrows and Enter.")
        self.table.show(state)
        self._turn.show(state, self._since)
        self.refresh_bindings()
