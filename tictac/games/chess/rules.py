"""The game of chess, as the server sees it."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import chess

from tictac import (
    Action,
    Chance,
    Game,
    MatchSummary,
    Option,
    Outcome,
    RecordFile,
    Refusal,
    Seat,
    Setup,
    View,
)
from tictac.games.chess.bot.levels import LEVELS
from tictac.games.chess.dead_positions import cannot_mate
from tictac.games.chess.display import actions_of, view_of
from tictac.games.chess.fen import read_fen
from tictac.games.chess.notation import read_move
from tictac.games.chess.pgn import pgn_file
from tictac.games.chess.state import ChessEnding, ChessState, first_state, next_state
from tictac.games.programs import find_program

if TYPE_CHECKING:
    from tictac.games.chess.bot.player import ChessBot

_OPTIONS: Mapping[str, str | Option] = {"fen": "A position to start from, as a FEN."}


class Chess(Game[ChessState, str]):
    """Checkmate the other king. Where moves are typed, write e4, Nf3, O-O, e8=Q or g1f3."""

    name = "chess"
    title = "Chess"
    open_information = True
    options = _OPTIONS
    pictures = "pieces"
    bot_levels = tuple(name for name in LEVELS if name != "strong")

    _stockfish: str | None = "stockfish"
    """The program that bots ask for their moves, or None if they must search for themselves."""

    def configure(self, key: str, value: str) -> None:
        if key != "stockfish":
            raise ValueError(f"chess has no setting called {key}. It has stockfish.")
        if value.lower() in ("off", "no"):
            self._stockfish = None
        elif (found := find_program(value)) is not None:
            self._stockfish = found
        else:
            raise ValueError(f"chess.stockfish is a program or off, and {value} is not a program.")

    def setup(self, setup: Setup) -> ChessState | Refusal:
        board = read_fen(setup.options.get("fen", "").strip() or chess.STARTING_FEN)
        if isinstance(board, Refusal):
            return board
        state = first_state(board)
        if state.ending is not None:
            return Refusal(f"The game is already over in that position, by {state.ending}.")
        return state

    def turn(self, state: ChessState) -> tuple[Seat]:
        return (state.seat,)

    def respell(self, state: ChessState, seat: Seat, text: str) -> str | Refusal:
        board = state.board()
        move = read_move(board, text)
        return move if isinstance(move, Refusal) else board.san(move)

    def evaluate(self, state: ChessState, seat: Seat, move: str) -> ChessState | Refusal:
        board = state.board()
        legal = read_move(board, move)
        return legal if isinstance(legal, Refusal) else next_state(state, board, legal)

    def legal_moves(self, state: ChessState, seat: Seat) -> list[Action]:
        return actions_of(state.board())

    def outcome(self, state: ChessState) -> Outcome | None:
        if state.ending is ChessEnding.CHECKMATE:
            return Outcome(winners=(1 - state.seat,))
        return None if state.ending is None else Outcome()

    def outcome_on_time(self, state: ChessState, seat: Seat) -> Outcome:
        opponent = chess.BLACK if seat == 0 else chess.WHITE
        return Outcome() if cannot_mate(state.board(), opponent) else Outcome(winners=(1 - seat,))

    def view(self, state: ChessState, seat: Seat | None) -> View:
        return view_of(state)

    def export_record(self, state: ChessState, summary: MatchSummary) -> RecordFile:
        return pgn_file(state, summary)

    def search_at_level(
        self, state: ChessState, seat: Seat, level: str, seconds: float, chance: Chance
    ) -> str:
        return self._bot.move(state, LEVELS[level], seconds, chance)

    @cached_property
    def _bot(self) -> "ChessBot":
        from tictac.games.chess.bot.player import ChessBot  # Only a bot's worker needs it.

        return ChessBot(self._stockfish)
