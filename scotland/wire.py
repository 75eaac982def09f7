"""The lines of the original wire format. No I/O."""

import re
from typing import Literal, TypeAlias

from scotland.chase import DETECTIVE_START, FUGITIVE, FUGITIVE_START, NOWHERE
from tictac import Seat
from tictac.client import State

Order: TypeAlias = int | Literal["quit"] | None
"""What a client's line says. None is anything unreadable, which uses the turn."""

MAX_LINE = 64

_is_number = re.compile(rb"\+?[0-9]+").fullmatch


class Splitter:
    """Turns bytes into orders, however packets split them. It keeps only a line's first bytes."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[Order]:
        *lines, rest = (self._rest + data).split(b"\n")
        self._rest = rest[: MAX_LINE + 1]
        return [_order(line) for line in lines]


def _order(line: bytes) -> Order:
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
    """Nobody else's leaving ends a match."""
    return state.finished and state.reason != "win"


def _role(seat: Seat) -> str:
    return "Fugitive" if seat == FUGITIVE else f"Detective {seat - 1}"
