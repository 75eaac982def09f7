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
from tictac.drawing.durations import time_control
from tictac.rules.game import OFFERED, offered
from tictac.widgets import choosing
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.panels import TurnLine
from tictac.widgets.prompt import Prompt
from tictac.widgets.table import TableView
from tictac.widgets.text import ACCENT, ERROR, is_rated, name_color, plain, rating_sentence, speaker

MAX_UNANSWERED = 256
SYNC_SECONDS = 0.5
_KEYS = {"whisper": "m", "broadcast": "b", "type_move": ":"}


class MatchScreen(Screen[None]):
    """The screen for one match. Pass it the client's events with `hear`.

    It has no key for leaving the match: subclasses add those.
    """

    DEFAULT_CSS = """
    MatchScreen #title { height: 1; padding: 0 1; background: $panel; }
    MatchScreen TurnLine { height: auto; min-height: 1; max-height: 3; padding: 0 1; }
    MatchScreen #refusal { display: none; max-height: 3; padding: 0 1; }
    """
    AUTO_FOCUS = ""
    # With priority, the prompt opens before the next key is routed. Otherwise the first letters of
    # a quickly typed message could play moves.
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
        """Whether the match has ended, or this client has lost it for good."""
        self.table = TableView()
        self.prompt = Prompt(self._prompt_closed)
        self._game_title = title or state.game
        self._heading, self._turn = Static(id="title"), TurnLine()
        self._refusal = Static(id="refusal")
        self._since = self._arrival(state)
        self._unanswered = 0
        self._footer_keys: list[tuple[Binding, bool]] = []
        self._drawn = self._hinted = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self.table, self._turn, self._refusal, self.prompt)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._drawn = True
        self._redraw()
        self.table.take_focus()
        self.set_interval(SYNC_SECONDS, self._redraw_if_amended)

    def hear(self, event: api.Event) -> None:
        """Show an event. Events of other matches are ignored."""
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
                self._show_chat(event.sender, event.observer, event.to and "you", event.text)
            case api.AchievementAwarded():
                chat.note(f"★ {event.title}: {event.caption}", "#c084fc")
            case api.RatingChanged():
                chat.note(rating_sentence(event), f"bold {ACCENT}")
            case api.Declined():
                chat.note(self._declined(event))
            case api.TakenBack():
                own = event.sender == self.client.name
                chat.note(f"{'You take' if own else f'{event.sender} takes'} back a move.")
            case api.MatchLost():
                self.over = True
                seat = event.reason == "not_a_player"
                chat.note("You have lost your seat." if seat else "This match is gone.", ERROR)
            case api.Reconnected() | api.EventsMissed() if self.state.match in self.client.states:
                self._change(self.client.states[self.state.match])
        self._take_amendments()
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
            self._redraw_if_amended()

        if self._unanswered >= MAX_UNANSWERED:
            self.app.bell()
        else:
            self._unanswered += 1
            self.app.run_worker(run())

    def on_move_chosen(self, event: MoveChosen) -> None:
        # Drop moves while disconnected. Otherwise a key held down during an outage would queue many
        # moves, all played unseen on reconnecting.
        if self.client.connected and not self.over:
            self._play(event.actions[0].move)
        else:
            self.table.refuse(event.actions[0].move, "The connection is down. Try again soon.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "close_prompt":
            return self.prompt.is_open
        if action == "next_choice":
            return self.prompt.is_open and len(self.prompt.choices) > 1
        if self.prompt.is_open:
            return False
        if action not in _KEYS:
            return True
        if choosing.by_key(self.state, _KEYS[action]):
            return False
        if action == "type_move":
            return self.state.seat is not None and self.state.phase == "playing" and not self.over
        return not self.over or self._may_chat_after_end()

    def action_whisper(self) -> None:
        others = [name for seat, name in self.state.names.items() if seat != self.state.seat]
        if others:
            self._ask("To {}:", others, self._say)
        else:
            self.table.chat.note("Nobody else is playing yet.")

    def action_broadcast(self) -> None:
        self._ask("To all:", [""], self._say)

    def action_type_move(self) -> None:
        self._ask_for_move("")

    def action_next_choice(self) -> None:
        self.prompt.next_choice()

    def action_close_prompt(self) -> None:
        self.prompt.close()

    def _may_chat_after_end(self) -> bool:
        """An older server takes no chat then, so only a screen that knows its server allows it."""
        return False

    def _declined(self, event: api.Declined) -> str:
        own = [it for it in self.state.offers if self.state.players.get(it.sender) == event.sender]
        verb = "withdraws" if any(it.offer == event.offer for it in own) else "declines"
        return f"{event.sender} {verb} the {event.offer}."

    def _arrival(self, state: State) -> float:
        latest = self.client.states.get(state.match)
        return monotonic() - (self.client.age(state.match) if latest is state else 0)

    def _take_amendments(self) -> bool:
        """Offers, presence and clocks that a takeover has set change a state but not its `seq`."""
        latest = self.client.states.get(self.state.match)
        if latest is None or latest is self.state or latest.seq != self.state.seq:
            return False
        self._change(latest)
        return True

    def _redraw_if_amended(self) -> None:
        if self._take_amendments():
            self._redraw()

    def _ask(self, form: str, choices: list[str], done: Callable[[str, str], None]) -> None:
        self.prompt.open(form, choices, done)
        self.refresh_bindings()

    def _ask_for_move(self, text: str) -> None:
        self._ask("Move:", [""], lambda _, move: self._play(move, typed=True))
        actions = sorted(self.state.actions, key=lambda it: (not it.main, not it.blanks))
        self.prompt.suggest(text, ", ".join(map(offered, actions[:OFFERED])))

    def _prompt_closed(self) -> None:
        self._refusal.display = False
        self.table.take_focus()
        self.refresh_bindings()

    def _play(self, move: str, typed: bool = False) -> None:
        async def play() -> None:
            try:
                await self.client.play(self.state.match, move)
            except Refused as refusal:
                if refusal.code == "finished":  # A move sent just as the match ended is no error.
                    return
                if typed and not self.prompt.is_open and not self.over:
                    self._ask_for_move(move)
                    self._refusal.update(plain(refusal.reason, ERROR))
                    self._refusal.display = True
                elif not self.table.refuse(move, refusal.reason):
                    raise

        self.attempt(play)

    def _say(self, to: str, text: str) -> None:
        async def say() -> None:
            await self.client.say(self.state.match, text, to=to or None)
            self._show_chat(self.client.name, self.state.seat is None, to, text)

        self.attempt(say)

    def _change(self, state: State) -> None:
        before, after = self.state.players, state.players
        for player in state.seats:
            if player not in before:
                self.table.chat.note(f"{after[player]} joined.")
        for player in self.state.seats:
            if player not in after:
                self.table.chat.note(f"{before[player]} left.")
        self.state, self._since, self.over = state, self._arrival(state), state.finished

    def _show_chat(self, name: str, observer: bool, to: str, text: str) -> None:
        seat = next((seat for seat, it in self.state.names.items() if it == name), None)
        color, shown = name_color(self.state, None if observer else seat), speaker(name, observer)
        self.table.chat.say(f"{shown} to {to}" if to else shown, text, color)

    def _show_match(self) -> None:
        self.table.show(self.state, self._since)
        self._turn.show(self.state, self._since)

    def _redraw(self) -> None:
        if not self._drawn:
            return
        state = self.state
        facts = [f"match {state.match}", *([f"code {state.code}"] if state.code else [])]
        facts[:0] = filter(None, [time_control(state.terms), "rated" * is_rated(state.terms)])
        facts += ["watching"] if state.seat is None else []
        details = plain(f"   {' · '.join(facts)}   ", "dim")
        heading = Text.assemble(plain(self._game_title, "bold"), details)
        if not self.client.connected:
            heading.append(" Reconnecting… ", "bold white on #b91c1c")
        self._heading.update(heading, layout=False)
        if not self._hinted and choosing.needs_cursor(state):
            self._hinted = True
            self.table.chat.note(choosing.how_to_move(state))
        self._show_match()
        # Building the footer costs more than drawing a board, so it waits for its keys to change.
        keys = [(it.binding, it.enabled) for it in self.active_bindings.values()]
        if keys != self._footer_keys:
            self._footer_keys = keys
            self.refresh_bindings()
