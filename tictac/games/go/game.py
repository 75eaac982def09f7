"""Go, as the server sees it."""

from collections.abc import Sequence

from tictac import (
    Action,
    Chance,
    Game,
    MatchSummary,
    Notice,
    Outcome,
    RecordFile,
    Refusal,
    Seat,
    Setup,
    View,
)
from tictac.games.go import announcements, rules
from tictac.games.go.bot.gnugo import find_gnugo
from tictac.games.go.bot.levels import LEVELS, choose_move
from tictac.games.go.counting import count
from tictac.games.go.moves import GoMove, read_move
from tictac.games.go.options import OPTIONS, read_options
from tictac.games.go.points import NAMES
from tictac.games.go.sgf import sgf_file
from tictac.games.go.state import BLACK, WHITE, GoState, from_bytes, opening_state, to_bytes
from tictac.games.go.view import actions_of, view_of


class Go(Game[GoState, GoMove]):
    """Surround more of the board than your opponent. A move is a point such as D4, or pass. After
    two passes, mark each dead group as in dead D4, and then accept the count or resume play.
    """

    name = "go"
    title = "Go"
    open_information = True
    options = OPTIONS
    bot_levels = tuple(level for level in LEVELS if level != "strong")
    _gnugo: str | None = "gnugo"
    """The engine's name or path, or None if it is turned off."""

    def setup(self, setup: Setup) -> GoState | Refusal:
        options = read_options(setup.options)
        return options if isinstance(options, Refusal) else opening_state(options)

    def turn(self, state: GoState) -> Sequence[Seat]:
        return (state.mover,) if state.stage == "play" else (BLACK, WHITE)

    def on_the_clock(self, state: GoState) -> Sequence[Seat]:
        return [seat for seat in self.turn(state) if seat not in state.accepted]

    def parse(self, text: str) -> GoMove | Refusal:
        return read_move(text)

    def respell(self, state: GoState, seat: Seat, text: str) -> str | Refusal:
        move = read_move(text)
        if isinstance(move, Refusal):
            return move
        if move.verb == "play":
            return NAMES.get(move.point, "pass")
        return f"dead {NAMES[move.point]}" if move.verb == "dead" else move.verb

    def evaluate(self, state: GoState, seat: Seat, move: GoMove) -> GoState | Refusal:
        return rules.apply(state, seat, move)

    def legal_moves(self, state: GoState, seat: Seat) -> list[Action]:
        return actions_of(state, seat)

    def outcome(self, state: GoState) -> Outcome | None:
        if state.stage != "over":
            return None
        leader = count(state).leader
        return Outcome(() if leader is None else (leader,))

    def view(self, state: GoState, seat: Seat | None) -> View:
        return view_of(state)

    def notices(self, before: GoState, after: GoState) -> list[Notice]:
        return [Notice(None, text) for text in announcements.news(before, after)]

    def search_at_level(
        self, state: GoState, seat: Seat, level: str, seconds: float, chance: Chance
    ) -> str | None:
        if level not in LEVELS:
            return None
        gnugo = self._gnugo and find_gnugo(self._gnugo)
        return choose_move(state, seat, level, seconds, chance, gnugo)

    def configure(self, key: str, value: str) -> None:
        if key != "gnugo":
            raise ValueError(f"go has no setting called {key}. It has gnugo.")
        if value.lower() in ("off", "no"):
            self._gnugo = None
        elif (found := find_gnugo(value)) is not None:
            self._gnugo = found
        else:
            raise ValueError(f"go.gnugo is a program or off, and {value} is not a program.")

    def export_record(self, state: GoState, summary: MatchSummary) -> RecordFile:
        return sgf_file(state, summary)

    def encode(self, state: GoState) -> bytes:
        return to_bytes(state)

    def decode(self, data: bytes) -> GoState:
        return from_bytes(data)
