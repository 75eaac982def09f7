"""Words and colours for what the server sends, none of which is trusted to be harmless."""

import re

from rich.text import Text

from tictac.client import State
from tictac.protocol.text import escape

SEAT_COLORS = ("#60a5fa", "#fb7185", "#4ade80", "#c084fc", "#fb923c", "#2dd4bf", "#f472b6")
NEUTRAL = "#d4d4d8"
ACCENT = "#facc15"

_is_color = re.compile("#[0-9a-fA-F]{6}").fullmatch
_HOW = {"resign": " by resignation", "timeout": " on time", "abandoned": " by walkover"}


def plain(text: str, style: str = "") -> Text:
    """Text that is shown as it is: neither markup nor a terminal's control codes."""
    return Text(escape(text), style)


def color_or(color: str, default: str) -> str:
    return color if _is_color(color) else default


def seat_color(state: State, seat: int | None) -> str:
    """The colour of a seat's pieces, if the game gives them one, and otherwise ours."""
    if seat is None:
        return NEUTRAL
    own = next((piece.color for piece in state.pieces.values() if piece.seat == seat), "")
    return color_or(own, SEAT_COLORS[seat % len(SEAT_COLORS)])


def result(state: State) -> str:
    """How a finished match ended, in a sentence for its viewer."""
    if not state.winners:
        return "It's a draw." if state.reason == "draw" else "The match ended with no winner."
    how = _HOW.get(state.reason or "", "")
    if any(state.seat_numbers.get(winner, -1) == state.seat for winner in state.winners):
        return f"You won{how}!"
    return f"{_names(state, state.winners)} won{how}."


def situation(state: State) -> str:
    """Whom the match is waiting for, or how it ended."""
    if state.finished:
        return result(state)
    if state.phase == "waiting":
        return f"Waiting for players: {len(state.seats)} of {state.capacity} seats are taken."
    if state.clock is None and len(state.turn) == len(state.seats) and state.caption:
        return ""  # Everybody may move, and nobody has to.
    return "Your move." if state.my_turn else f"Waiting for {_names(state, state.turn)}."


def _names(state: State, players: list[str]) -> str:
    names = [state.players.get(player, "?") for player in players] or ["nobody"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
