"""The match screen of `tictac play`."""

import contextlib
from collections import deque
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from tictac import client as api
from tictac.client import Client, State
from tictac.terminal.challenges import ChallengeLine, Challenges
from tictac.terminal.dialogs import AskForRole, Confirm, ShowRules
from tictac.terminal.games import Games
from tictac.terminal.records import save_record
from tictac.terminal.review import ReviewScreen
from tictac.terminal.tournaments.following import round_name
from tictac.widgets import plain
from tictac.widgets.text import ERROR, is_rated, offer_lines, rating_text

INVITE = "Send this link. It opens in a browser, or with f in the lobby of tictac play:"
KEYS = """\
b  write to everybody     m  write to one player    :  type a move
D  offer a draw           U  ask for a takeback     Q  resign
Y  accept an offer        N  decline or withdraw    F  flip the board
[ ]  step through moves   Home, End  first, latest  R  rematch
W  save the record        C  answer a challenge     Esc  leave the table
P  profile, report, block A  account, or register"""
MOST_RATINGS = 12
"""For how many of a match's players the rating is looked up."""
STANDINGS_AFTER = 5.0
"""Seconds for which a player sees how their match of a tournament has ended."""


class PlayScreen(ReviewScreen):
    """A match with keys to fill seats, make and answer offers, resign, save and go to the lobby.

    A player who goes back to the lobby keeps their seat.
    """

    DEFAULT_CSS = """
    PlayScreen #offers { display: none; padding: 0 1; background: #1d4ed8; color: #ffffff; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "whisper", show=False, priority=True),
        Binding("b", "broadcast", "Chat", priority=True),
        Binding("colon", "type_move", "Move", key_display=":", priority=True),
        Binding("B", "add_bot", "Add a bot"),
        Binding("S", "begin", "Start"),
        Binding("T", "choose_role", "Role"),
        Binding("D", "offer('draw')", "Draw"),
        Binding("U", "offer('takeback')", "Takeback"),
        Binding("Y", "agree", show=False),
        Binding("N", "decline", show=False),
        Binding("Q", "resign", "Resign"),
        Binding("R", "app.again", "Rematch"),
        Binding("W", "save", "Save"),
        Binding("F", "flip", "Flip"),
        Binding("C", "app.answer_challenge", show=False),
        Binding("A", "app.account", show=False),
        Binding("P", "app.player", show=False),
        Binding("question_mark", "explain", "Help"),
        Binding("escape", "app.to_lobby", "Lobby"),
        Binding("escape", "app.to_standings", "Standings"),
        Binding("escape", "close_prompt", "Cancel", priority=True),
    ]

    site = ""
    """Where browsers reach the server, if the player is to invite others with a link."""

    def __init__(self, client: Client, state: State, games: Games, challenges: Challenges) -> None:
        game = games.by_name.get(state.game)
        in_turns = game is not None and game.pacing == "turns"
        title = " · ".join(filter(None, [games.title_of(state.game), round_name(state)]))
        super().__init__(client, state, title, games.takes_terms and in_turns)
        self._games, self._challenges = games, challenges
        self._offers, self._offers_shown = Static(id="offers"), Text()
        self._rival = ""
        """Who has offered a rematch."""
        self._rematch_is_rated = False
        self._ratings: dict[str, str] = {}
        self._looked_up: set[str] = set()
        self._talkers: deque[str] = deque(maxlen=MOST_RATINGS)

    @property
    def others(self) -> list[str]:
        """The other people here: those in the seats, and those who have lately said something."""
        seated = [name for id, name in self.state.players.items() if id not in self.state.bots]
        return [it for it in dict.fromkeys([*seated, *self._talkers]) if it != self.client.name]

    def compose(self) -> ComposeResult:
        heading, table, *below = super().compose()
        yield from (heading, ChallengeLine(self._challenges), table, self._offers, *below)

    def hear(self, event: api.Event) -> None:
        if event.match == self.state.match:
            match event:
                case api.RematchOffered():
                    self._rival, self._rematch_is_rated = event.sender, event.rated
                case api.Message(sender=sender) if sender and sender not in self._talkers:
                    self._talkers.append(sender)
                case api.MatchFinished(state=state) if state.tournament and state.seat is not None:
                    self.table.chat.note("The standings follow, unless you stay to look or talk.")
                    self.set_timer(STANDINGS_AFTER, self._go_to_standings)
                case api.RatingChanged():
                    self._looked_up.clear()
                case api.Declined(offer="rematch"):
                    self._rival = ""
        super().hear(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.state
        seated = state.seat is not None and not self.over
        waiting = seated and state.phase == "waiting"
        offers = [mine for _, mine in offer_lines(state)] if seated else []
        allowed = {
            "add_bot": seated
            and state.open
            and not (state.terms and (state.terms.invited or state.terms.rated)),
            "begin": waiting
            and state.seat == state.creator
            and len(state.seats) >= state.min_seats,
            "choose_role": waiting and bool(state.roles),
            "resign": seated,
            "offer": seated and not waiting and not set(parameters).isdisjoint(state.offer_kinds),
            "agree": any(offers) or bool(self._rival),
            "decline": bool(offers or self._rival),
            "save": state.finished and not self.was_called_off and self._games.takes_terms,
            "flip": state.board is not None
            and bool(state.board.far_seats or state.board.col_names),
        }
        return bool(allowed.get(action, True) and super().check_action(action, parameters))

    @property
    def was_called_off(self) -> bool:
        return self.state.ending in ("expired", "declined", "requeued")

    def action_add_bot(self) -> None:
        self.attempt(lambda: self.client.bot(self.state.match, "strong"))

    def action_begin(self) -> None:
        self.attempt(lambda: self.client.begin(self.state.match))

    def action_choose_role(self) -> None:
        def answered(role: str | None) -> None:
            if role is not None:
                self.attempt(lambda: self.client.choose_role(self.state.match, role))

        self.app.push_screen(AskForRole(self.state), answered)

    def action_flip(self) -> None:
        self.table.flip()

    def action_offer(self, kind: str) -> None:
        self.attempt(lambda: self.client.offer(self.state.match, kind))

    async def action_agree(self) -> None:
        if self._rival:
            await self.run_action("app.again")
        else:
            self.action_offer(
                next(it.offer for it in self.state.offers if self.client.id not in it.agreed)
            )

    def action_decline(self) -> None:
        self._rival = ""
        self.attempt(lambda: self.client.decline(self.state.match))
        self._redraw()

    def action_save(self) -> None:
        async def save() -> None:
            record = await self.client.record(self.state.match, code=self.code)
            try:
                self.table.chat.note(f"Saved as {save_record(record).name}", "bold")
            except OSError as error:
                self.table.chat.note(f"The record could not be saved: {error.strerror}.", ERROR)

        self.attempt(save)

    def action_explain(self) -> None:
        game = self._games.by_name.get(self.state.game)
        rules = (game and game.help) or "This game comes with no help."
        self.app.push_screen(ShowRules(self._games.title_of(self.state.game), rules, KEYS))

    def action_resign(self) -> None:
        async def resign() -> None:
            waiting = self.state.phase == "waiting"
            state = await self.client.resign(self.state.match)
            if waiting or not state.finished:
                await self.run_action("app.to_standings" if state.tournament else "app.to_lobby")

        def answered(yes: bool | None) -> None:
            if yes:
                self.attempt(resign)

        if self.state.phase == "waiting":
            self.attempt(resign)
        else:
            self.app.push_screen(Confirm("Give up your seat in this match?", "Resign"), answered)

    async def _go_to_standings(self) -> None:
        if self.is_active and self._viewed is None and not self.prompt.is_open:
            await self.run_action("app.to_standings")

    def _may_chat_after_end(self) -> bool:
        return self._games.takes_terms and self.state.finished and self.state.seat is not None

    def _show_match(self) -> None:
        super()._show_match()
        self._look_up_ratings()
        text = Text("\n").join(map(plain, self._open_questions()))
        if text != self._offers_shown:
            self._offers_shown, self._offers.display = text, bool(text)
            self._offers.update(text)

    def _look_up_ratings(self) -> None:
        async def look_up(player: str, name: str) -> None:
            with contextlib.suppress(api.Refused):
                profile = await self.client.club.profile(name, game=state.game)
                if profile.id == player:  # A name may have changed hands since an old match.
                    it = profile.ratings.get(state.game)
                    self._ratings[player] = rating_text(it.rating, it.provisional) if it else "new"
                    self.table.show_ratings(self._ratings)

        state = self.state
        for player in state.seats[:MOST_RATINGS] if is_rated(state.terms) else ():
            if player not in self._looked_up:
                self._looked_up.add(player)
                self.attempt(partial(look_up, player, state.players[player]))

    def _open_questions(self) -> list[str]:
        state = self.state
        if self._rival:
            declining = ", N declines" * self._games.takes_terms
            rated = "rated " * (self._rematch_is_rated or is_rated(state.terms))
            return [f"{self._rival} offers a {rated}rematch. Y accepts{declining}."]
        if state.phase == "waiting" and state.code and not (state.terms and state.terms.invited):
            link = f"{self.site}/#/join/{state.match}?code={state.code}"
            return [INVITE, link] if self.site else []
        lines = []
        for words, asked in [] if self.over else offer_lines(state):
            keys = (
                " Y accepts, N declines." if asked else " N withdraws." * (state.seat is not None)
            )
            lines.append(words + keys)
        return lines
