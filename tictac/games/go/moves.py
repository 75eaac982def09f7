"""Reads a move as people type it."""

import re
import unicodedata
from typing import Literal, NamedTuple

from tictac import Refusal
from tictac.games.go.points import BY_NAME, LARGEST, Point
from tictac.games.go.state import PASS

_with_point = re.compile(r"(DEAD ?)?([A-Z])[ ,-]*0?([0-9]{1,3})").fullmatch


class GoMove(NamedTuple):
    verb: Literal["play", "dead", "accept", "resume"]
    point: Point = PASS


_WORDS = {"PASS": GoMove("play"), "ACCEPT": GoMove("accept"), "RESUME": GoMove("resume")}


def read_move(text: str) -> GoMove | Refusal:
    text = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    if text in _WORDS:
        return _WORDS[text]
    if (found := _with_point(text)) is None:
        if text.startswith("DEAD"):
            return Refusal("Name one stone of the group, such as: dead D4.")
        return Refusal(
            "A move is a point such as D4, or pass. In counting, it is dead D4, accept or resume."
        )
    dead, column, row = found.groups()
    if column == "I":
        return Refusal("There is no column I on a go board: J comes after H.")
    if (point := BY_NAME.get(column + row)) is None:
        return Refusal(f"{column}{row} is off the board. Even the largest ends at T{LARGEST}.")
    return GoMove("dead" if dead else "play", point)
