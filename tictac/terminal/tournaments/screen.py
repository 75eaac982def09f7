"""One tournament, kept up to date: its tables, and what the player can do in it."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from tictac.client import Disconnected, Pairing, Refused, Tournament
from tictac.drawing.tournaments import heading, tables
from tictac.drawing.tournaments.crosstables import crosstable
from tictac.system.tasks import wait_at_most
from tictac.terminal.context import ClubContext
from tictac.terminal.forms import Menu, ShowSecret
from tictac.terminal.lists import titled
from tictac.terminal.records import save_and_say
from tictac.terminal.replay import MatchToReplay, ReplayScreen
from tictac.terminal.running import attempt, tell
from tictac.terminal.tournaments.organising import organise, start_label
from tictac.terminal.tournaments.panes import TablePane
from tictac.widgets import plain
from tictac.widgets.text import ERROR

POLL, POLL_FINISHED = 1.0, 10.0
"""Seconds between looks at the tournament. A finished one's results may still be corrected."""
MOST_ROWS = 500
_FRAME = 3
"""The columns that a pane's border and scroll bar take."""
_FILES = {"csv": "The standings, as CSV", "json": "The standings and all matches, as JSON"}


class TournamentScreen(Screen[None]):
    """Shows the standings or the crosstable, above the matches of one round."""

    DEFAULT_CSS = """
    TournamentScreen {
        #title { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
        #progress, #own { height: auto; min-height: 1; max-height: 2; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "join", "Join"),
        Binding("S", "start", "Start"),
        Binding("x", "crosstable", "Crosstable"),
        Binding("i", "invite", "Invite"),
        Binding("o", "organise", "Organise"),
        Binding("Q", "withdraw", "Withdraw"),
        Binding("W", "save", "Save"),
        Binding("escape", "dismiss", "Back"),
    ]

    @dataclass
    class TablePicked(Message):
        """The player wants to see this running match, which may be their own."""

        match: str
        code: str | None

    def __init__(self, club: ClubContext, tournament: str, code: str | None = None) -> None:
        super().__init__()
        self._club, self._client, self._tournament, self._code = club, club.client, tournament, code
        self._form: Tournament | None = None
        self._problem, self._look_now = "", asyncio.Event()
        self._round: int | None = None
        """The round whose matches are shown, or None for the latest."""
        self._shows_crosstable = self._is_moderator = False
        self._heading, self._progress = Static(id="title"), Static(id="progress")
        self._own = Static(id="own")
        self._standings, self._matches = TablePane("Nobody has entered yet."), TablePane()
        self._matches.display = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._progress, self._standings, self._matches, self._own)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show_words()
        self.set_interval(POLL, self._show_words)
        self.run_worker(self._poll())
        self.run_worker(self._learn_rights())

    def on_resize(self) -> None:
        self._show_tables()

    def on_descendant_focus(self) -> None:
        self._show_words()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if (form := self._form) is None:
            return action == "dismiss"
        is_open, organises = form.phase != "finished", form.organising or self._is_moderator
        allowed = {
            "join": heading.may_enter(form),
            "withdraw": heading.may_withdraw(form),
            "start": form.organising and start_label(form),
            "organise": organises and (is_open or form.round),
            "invite": form.phase == "waiting" or (is_open and form.private),
        }
        needs_round = action in ("crosstable", "round", "save")
        return bool(allowed.get(action, form.round or not needs_round))

    def action_join(self) -> None:
        self._club.tournaments.ids.add(self._tournament)  # The answer may come after a quit.
        self._change(lambda: self._client.tournaments.join(self._tournament, code=self._code))

    def action_withdraw(self) -> None:
        async def withdraw() -> None:
            text = "You get no more matches until you join again. One that is under way goes on."
            question = Menu("Withdraw", {"yes": "Withdraw", "no": "Stay in"}, text)
            if await self.app.push_screen_wait(question) == "yes":
                await self._client.tournaments.leave(self._tournament)

        self._change(withdraw)

    def action_start(self) -> None:
        self._change(lambda: self._client.tournaments.start(self._tournament))

    def action_organise(self) -> None:
        if (form := self._form) is not None:
            name = "" if self._shows_crosstable else self._standings.chosen
            self._change(lambda: organise(self.app, self._client, form, name, self._chosen()))

    def action_invite(self) -> None:
        code = f"?code={self._code}" if self._code else ""
        link = f"{self._club.site}/#/tournament/{self._tournament}{code}"
        advice = "Send this link. It opens in a browser, or with f in the lobby of tictac play."
        self.app.push_screen(ShowSecret("Invite", advice, link))

    def action_crosstable(self) -> None:
        self._shows_crosstable = not self._shows_crosstable
        self._show_tables()

    def action_round(self, by: int) -> None:
        if (form := self._form) is not None:
            wanted = max(1, (self._round or form.round) + by)
            self._round = wanted if wanted < form.round else None
            self._shows_crosstable = False
            self._show_tables()

    def action_save(self) -> None:
        async def save() -> None:
            is_chess = self._form is not None and self._form.game == "chess"
            files = _FILES | ({"pgn": "The games, as PGN"} if is_chess else {})
            if kind := await app.push_screen_wait(Menu("Save", files)):
                file = await self._client.tournaments.export(
                    self._tournament, kind, code=self._code
                )
                tell(app, save_and_say(file))

        app = self.app
        attempt(app, save)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (form := self._form) is None:
            return
        pairing = self._chosen()
        if event.option_list is self._standings.rows:
            own = (it for it in reversed(form.matches) if event.option_id in it.players)
            pairing = next(own, None)
        if pairing is None or pairing.match is None:
            return
        if pairing.phase == "playing":
            self.post_message(self.TablePicked(pairing.match, self._code))
        else:
            facts = heading.title(form), f"round {pairing.round}"
            past = MatchToReplay(pairing.match, self._code, form.game, len(pairing.players), facts)
            self.app.push_screen(ReplayScreen(self._club, past))

    def _chosen(self) -> Pairing | None:
        pairings = self._form.pairings if self._form and self._matches.display else []
        return next((it for it in pairings if str(it.number) == self._matches.chosen), None)

    def _change(self, work: Callable[[], Awaitable[object]]) -> None:
        async def run() -> None:
            await work()
            self._look_now.set()

        attempt(self.app, run)

    async def _learn_rights(self) -> None:
        with contextlib.suppress(Refused, Disconnected):
            if self._club.is_member:
                self._is_moderator = (await self._client.account.info()).moderator
                self.refresh_bindings()

    async def _poll(self) -> None:
        show = self._client.tournaments.show
        while True:
            self._look_now.clear()
            try:
                self._take(await show(self._tournament, code=self._code, known=self._form))
            except Disconnected:
                return
            except Refused as refusal:
                is_unknown = refusal.code == "no_such_tournament"
                self._problem = (
                    "No tournament has that id and code." if is_unknown else refusal.reason
                )
            self._show_words()
            is_over = self._form is not None and self._form.phase == "finished"
            await wait_at_most(POLL_FINISHED if is_over else POLL, self._look_now.wait())

    def _take(self, form: Tournament) -> None:
        before, self._form, self._problem = self._form, form, ""
        self._tournament, self._code = form.id, form.code or None
        self._club.tournaments.note(form)
        if before is None or replace(before, starts_in=form.starts_in) != form:
            self._show_tables()
            self.refresh_bindings()

    def _show_words(self) -> None:
        form = self._form
        problem = self._problem if self._client.connected else "Reconnecting…"
        progress = heading.progress(form) if form else "Loading…"
        self._progress.update(plain(problem, ERROR) if problem else plain(progress))
        if form is None:
            return self._heading.update(titled("Tournament"))
        facts = heading.facts(form, self._club.games.title_of(form.game))
        self._heading.update(titled(heading.title(form), *facts, f"id {form.id}"))
        joining = f"j {'brings you back' if form.you else 'enters you'}." * heading.may_enter(form)
        own = " ".join(filter(None, [heading.own_situation(form), joining]))
        return self._own.update(Text.assemble(plain(own and f"{own} "), (self._hint(form), "dim")))

    def _hint(self, form: Tournament) -> str:
        if not form.round or self._shows_crosstable:
            return ""
        if self._matches.has_focus_within:
            return "Enter opens the match."
        return "Tab goes to the matches."

    def _show_tables(self) -> None:
        if (form := self._form) is None:
            return
        width = self.app.size.width - _FRAME
        draw = crosstable if self._shows_crosstable else tables.standings
        self._standings.show(draw(form, width, MOST_ROWS))
        self._matches.display = bool(form.round) and not self._shows_crosstable
        if self._matches.display:
            table = tables.round_tables(form, self._round or form.round, width, MOST_ROWS)
            self._matches.show(table)
            self._matches.styles.max_height = 3 + max(1, len(table.rows))
        else:
            self.set_focus(self._standings.rows)
