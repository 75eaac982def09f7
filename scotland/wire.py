"""The lines of the original wire format. No I/O."""

import re
from typing import Literal, TypeAlias

from scotland.state import DETECTIVE_START, FUGITIVE, FUGITIVE_START, NOWHERE
from tictac import Seat
from tictac.client import State

ClientInput: TypeAlias = int | Literal["quit"] | None
"""One line from a client: a square, "quit", or None for an unreadable line, which stays put."""

MAX_LINE = 64

_is_number = re.compile(rb"\+?[0-9]+").fullmatch


class InputParser:
    """Parses a client's bytes into one input for each line, however packets split them.

    Only the start of an unfinished line is kept, so a long line can't use up memory.
    """

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[ClientInput]:
        *lines, rest = (self._rest + data).split(b"\n")
        self._rest = rest[: MAX_LINE + 1]
        return [_parse_line(line) for line in lines]


def _parse_line(line: bytes) -> ClientInput:
    word = line.strip() if len(line) <= MAX_LINE else b""
    if word == b"Q":
        return "quit"
    return int(word) if _is_number(word) else None


def welcome(seat: Seat, port: int, number: int) -> bytes:
    start = FUGITIVE_START if seat == FUGITIVE else DETECTIVE_START
    return (
        f"Welcome. You play {_role(seat)} in Game {port}:{number}."
        f" You start on square {start}. Make a move, and wait for feedback\n"
    ).encode()


def feedback(seat: Seat, state: State) -> bytes:
    """The line for a round that has closed, or for the end of the match."""
    move, fugitive = state.status["round"], state.status.get("fugitive")
    verdict = "Play"
    if state.finished:
        won = any(state.seat_numbers[winner] == seat for winner in state.winners)
        verdict = "Victory" if won else "Defeat"
    if fugitive_left(state):
        move, fugitive = move + 1, NOWHERE
    detectives = ", ".join(map(str, state.status["detectives"]))
    sighting = "" if fugitive is None else f"; Fugitive on {fugitive}"
    return f"Move {move}; {_role(seat)}; {verdict}; Detectives on {detectives}{sighting}\n".encode()


def fugitive_left(state: State) -> bool:
    """Whether the match ended because the fugitive left. No other player's leaving ends it."""
    return state.finished and state.reason != "win"


def _role(seat: Seat) -> str:
    return "Fugitive" if seat == FUGITIVE else f"Detective {seat - 1}"
