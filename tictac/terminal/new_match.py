"""The two dialogs that start a match: whom to play, and then on what terms."""

from textual.app import ComposeResult
from textual.widgets import Button, Input, OptionList, Static
from textual.widgets.option_list import Option

from tictac.client import GameInfo
from tictac.terminal.clock_rows import CUSTOM_LABEL, ClockRows
from tictac.terminal.dialogs import Dialog, FormDialog
from tictac.terminal.games import Games
from tictac.terminal.options import Choice, FormError, GameOptions, Row, Switch, read_typed_options
from tictac.terminal.starting import MatchPlan
from tictac.widgets import plain
from tictac.widgets.text import ERROR

WAYS = {
    "bot": "Play a bot",
    "quick": "Quick match: play whoever asks next",
    "public": "Open a match in the lobby",
    "challenge": "Challenge somebody by name",
    "private": "Open a private match, for those who have its code",
}
SIDES = {"chess": ("White", "Black"), "go": ("Black", "White")}
MOST_SEATS = 12
"""How many seats the form offers to choose from."""


class AskHowToPlay(Dialog[str]):
    """Asks how to start a game, and returns a key of WAYS."""

    def __init__(self, game: GameInfo, games: Games) -> None:
        super().__init__()
        self._game = game
        self._ways = [it for it in WAYS if it != "challenge" or games.takes_terms]

    def compose(self) -> ComposeResult:
        with self.box(self._game.title or self._game.name):
            yield OptionList(*(Option(WAYS[it], it) for it in self._ways), compact=True)
            yield Static(plain(self._game.help, "dim"), classes="below")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(str(event.option_id))


class AskForTerms(FormDialog[MatchPlan]):
    """Asks for what matters to one way of starting: clock, seat, level, names and options.

    `remembered` has what was chosen last time for this game and way, and is updated.
    """

    DEFAULT_CSS = """
    AskForTerms VerticalScroll { width: 76; }
    AskForTerms Row Input { margin-top: 0; }
    AskForTerms Button { margin-top: 1; width: 100%; }
    """

    def __init__(
        self,
        game: GameInfo,
        games: Games,
        way: str,
        remembered: dict[str, str],
        rival: str = "",
        is_member: bool = False,
    ) -> None:
        super().__init__()
        self._game, self._way, self._remembered = game, way, remembered
        self._has_terms = games.takes_terms
        featured = game.name in games.catalog.featured
        self._names = Input(rival, placeholder="A name, or several", compact=True)
        self._clock = ClockRows(game, games, remembered, way)
        self._custom_row = Row(CUSTOM_LABEL, self._clock.custom)
        self._seat = Choice(self._seats(featured), remembered.get("seat", "random" * featured))
        levels = ["random", *game.bot_levels, "strong"]
        usual = game.bot_levels[len(game.bot_levels) // 2] if game.bot_levels else "strong"
        self._level = Choice([(it, it) for it in levels], remembered.get("level", usual))
        self._open_chat, self._own = Switch(False), GameOptions(game)
        self._may_rate = is_member and way != "bot" and game.max_seats > 1
        self._rated = Switch(remembered.get("rated") == "yes")
        self._typed = Input(placeholder="name=value", compact=True)
        self._problem = Static()

    def compose(self) -> ComposeResult:
        game, way = self._game, self._way
        with self.box(
            f"{game.title or game.name} · {WAYS[way].split(':')[0].split(',')[0]}"
        ) as box:
            box.border_subtitle = "↑↓ move · ←→ change · Enter starts · Esc cancels"
            if way == "challenge":
                yield Row("Whom", self._names)
            if way == "bot":
                yield Row("Level", self._level)
            if self._has_terms:
                yield from (Row("Clock", self._clock.choice), self._custom_row)
            if self._has_terms and self._may_rate:
                yield Row("Rated", self._rated)
            if way != "quick":
                yield from self._rows_of_own_match()
            self._problem.display = False
            yield self._problem
            yield Button("Start", "success", compact=True, action="screen.start")

    def on_select_changed(self) -> None:
        self._custom_row.display = self._clock.is_custom

    def on_input_submitted(self) -> None:
        self.action_start()

    def action_start(self) -> None:
        try:
            options = self._terms() if self._has_terms else {}
            if self._way != "quick":
                options |= self._own.read() | read_typed_options(self._typed)
        except FormError as error:
            self._problem.update(plain(str(error), ERROR))
            self._problem.display = True
            error.control.focus()
            return
        level = str(self._level.value)
        self._remembered.update(
            clock=str(self._clock.choice.value), custom=self._clock.custom.value
        )
        self._remembered.update(seat=str(self._seat.value), level=level)
        self._remembered.update(rated=options.get("match.rated", ""))
        self.dismiss(MatchPlan(self._game, self._way, options, level))

    def _rows_of_own_match(self) -> ComposeResult:
        game = self._game
        if self._has_terms and game.max_seats > 1 and not game.roles:
            yield Row("You play", self._seat)
        yield from (Row(*it) for it in self._own.labelled())
        if self._has_terms and self._way != "bot":
            yield Row("Observers may talk to players", self._open_chat)
        yield Row("Other options", self._typed)
        for key, meaning in game.options.items():
            if key not in game.option_types:
                yield Static(plain(f"  {key}= {meaning}", "dim"))

    def _seats(self, featured: bool) -> list[tuple[str, str]]:
        """Only the seats that every match of the game fills can be chosen."""
        count = min(max(self._game.min_seats, 1), MOST_SEATS)
        numbered = tuple(f"Seat {at + 1}" for at in range(count))
        names = SIDES.get(self._game.name, numbered) if featured else numbered
        return [*((name, str(at or "")) for at, name in enumerate(names)), ("At random", "random")]

    def _terms(self) -> dict[str, str]:
        options = self._clock.read()
        options["match.chat"] = "open" if self._open_chat.value else "separate"
        if self._may_rate and self._rated.value:
            options["match.rated"] = "yes"
        if self._seat.is_attached and self._seat.value:
            options["match.seat"] = str(self._seat.value)
        if self._way == "challenge":
            if not (names := self._names.value.replace(",", " ").split()):
                raise FormError("Type the name of the player to challenge.", self._names)
            options["match.for"] = ",".join(names)
        return options
