"""The log of a run: the states that clients received, their moves, and each match's history."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

SHARED = ("phase", "seats", "turn", "winners", "reason")
"""The fields of every game's state that all viewers must agree on."""
PERSONAL = ("role", "holding")
"""The fields of a game's `status` that differ between viewers. All others must agree."""


class SeenState(Struct, frozen=True):
    """A state that a client received. `facts` is JSON text, so that a long run stays small."""

    client: str
    seq: int
    facts: str


class SentMove(Struct, frozen=True):
    """A move that a client sent, and the `seq` in its OK; None if no OK came.

    `client` is empty if the move was refused because the match had ended.
    """

    client: str
    move: str
    seq: int | None


class Step(Struct, frozen=True):
    """One step of a match's history, from HIS.

    `mover` is empty unless the step is a move. `move` is None while the move is secret.
    """

    seq: int
    facts: str
    mover: str = ""
    move: str | None = None


class MatchLog(Struct):
    """The log of one match. Each client's entries are in the order in which they happened."""

    told: list[SeenState] = []
    """The states that clients received."""
    moves: list[SentMove] = []
    history: list[Step] = []
    may_end_by: tuple[str, ...] = ()
    """The other reasons for which it may end, such as `abandoned` for a match whose NEW had no
    answer, and whose creator withdrew from it."""


class RunLog(defaultdict[str, MatchLog]):
    """The log of each match, by match id."""

    def __init__(self) -> None:
        super().__init__(MatchLog)

    def add_line(self, client: str, line: bytes) -> None:
        """Log a line that a client received, if it holds a state."""
        if b'"currentBoard"' in line:
            data = msgspec.json.decode(line[line.index(b"{") :])
            state = data.get("gameBoard", data)
            seen = SeenState(client, state["seq"], facts(state, client))
            self[state["instanceID"]].told.append(seen)

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(dict(self)))


def facts(state: dict[str, Any], viewer: str) -> str:
    """The fields of a state that the checker compares, as JSON."""
    claims = {key: state[key] for key in SHARED}
    for key, value in state["status"].items():
        claims[f"{viewer}'s {key}" if key in PERSONAL else key] = value
    claims.pop("map", None)
    return sys.intern(msgspec.json.encode(claims).decode())


def step(row: dict[str, Any]) -> Step:
    mover = row["name"] if row["change"] == "played" else ""
    return Step(row["seq"], facts(row["state"], "history"), mover, row["move"])
