"""Writes a finished game as PGN.

The state has its moves in SAN already. The library's writer would replay them all, and importing
it would hold up the node.
"""

import textwrap
from collections.abc import Iterator

import chess

from tictac import MatchSummary, RecordFile
from tictac.games.chess.display import SIDES
from tictac.games.chess.state import ChessEnding, ChessState

_TERMINATIONS = {"timeout": "time forfeit", "abandoned": "abandoned"}
_LINE = 79


def pgn_file(state: ChessState, summary: MatchSummary) -> RecordFile:
    tags = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in _tags(state, summary))
    words = [*_numbered_moves(state), f"{{{_how_it_ended(state, summary)}}}", _result(summary)]
    lines = textwrap.fill(" ".join(words), _LINE, break_on_hyphens=False)
    return RecordFile(f"{tags}\n{lines}\n\n", "pgn", "application/x-chess-pgn")


def _tags(state: ChessState, summary: MatchSummary) -> Iterator[tuple[str, str]]:
    yield "Event", summary.tournament or f"Match {summary.id}"
    yield "Site", "tictac"
    yield "Date", f"{summary.created:%Y.%m.%d}" if summary.created else "????.??.??"
    yield "Round", str(summary.round or "-")
    for seat, side in enumerate(SIDES):
        yield side, summary.names.get(seat, "?")
    yield "Result", _result(summary)
    if state.start != chess.STARTING_FEN:
        yield "SetUp", "1"
        yield "FEN", state.start
    yield "Termination", _TERMINATIONS.get(summary.reason, "normal")
    yield "TimeControl", _time_control(summary)


def _escaped(value: str) -> str:
    printable = "".join(it if it.isprintable() else " " for it in value)
    return printable.replace("\\", "\\\\").replace('"', '\\"')


def _result(summary: MatchSummary) -> str:
    if summary.winners:
        return "1-0" if 0 in summary.winners else "0-1"
    return "1/2-1/2" if summary.reason in ("draw", "timeout") else "*"


def _time_control(summary: MatchSummary) -> str:
    """PGN has whole seconds, and no way to write overtime periods after a bank."""
    if summary.bank:
        return f"{summary.bank:.0f}+{summary.increment:.0f}"
    move = summary.period or summary.clock
    return f"1/{move:.0f}" if move else "-"


def _numbered_moves(state: ChessState) -> Iterator[str]:
    first = chess.Board(state.start).ply()
    for ply, move in enumerate(state.moves.split(), first):
        if ply % 2 == 0 or ply == first:
            yield f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"
        yield move


def _how_it_ended(state: ChessState, summary: MatchSummary) -> str:
    if summary.winners:
        winner, loser = SIDES if 0 in summary.winners else SIDES[::-1]
        if state.ending is ChessEnding.CHECKMATE:
            return f"{winner} wins by checkmate."
        ways = {"timeout": f"{winner} wins on time.", "resign": f"{loser} resigns."}
        return ways.get(summary.reason, f"{loser} left the game.")
    if state.ending is not None:
        return f"Draw by {state.ending}."
    if summary.reason == "timeout":
        return f"Draw: {SIDES[state.seat]} ran out of time, but {SIDES[1 - state.seat]} can't mate."
    return "Draw by agreement." if summary.reason == "draw" else "The game was abandoned."
