"""All that the clients were told, and what the cluster said of each match afterwards."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

SHARED = ("phase", "seats", "turn", "winners", "reason")
PERSONAL = ("role", "holding")
"""The fields of a game that differ between viewers. All others agree, wherever they are shown."""


class Told(Struct, frozen=True):
    """A state on a client's wire. `facts` is JSON, so that a long run stays small."""

    client: str
    seq: int
    facts: str


class Move(Struct, frozen=True):
    """A move and the `seq` in its OK. That is None if it was never answered."""

    client: str
    move: str
    seq: int | None


class Step(Struct, frozen=True):
    """A line of HIS. `mover` is empty unless it is a move, and `move` None while that is secret."""

    seq: int
    facts: str
    mover: str = ""
    move: str | None = None


class Story(Struct):
    """One match. Each client's entries are in the order in which it heard or made them."""

    told: list[Told] = []
    moves: list[Move] = []
    history: list[Step] = []
    stray: bool = False
    """Made by a NEW whose answer was lost with its node, and resigned unplayed."""


class Record(defaultdict[str, Story]):
    """By match id."""

    def __init__(self) -> None:
        super().__init__(Story)

    def overhear(self, client: str, line: bytes) -> None:
        """Take note of a line from a node, if it shows a state."""
        if b'"currentBoard"' in line:
            data = msgspec.json.decode(line[line.index(b"{") :])
            state = data.get("gameBoard", data)
            self[state["instanceID"]].told.append(Told(client, state["seq"], facts(state, client)))

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(dict(self)))


def facts(state: dict[str, Any], viewer: str) -> str:
    """What a state claims about its match."""
    claims = {key: state[key] for key in SHARED}
    for key, value in state["status"].items():
        claims[f"{viewer}'s {key}" if key in PERSONAL else key] = value
    claims.pop("map", None)
    return sys.intern(msgspec.json.encode(claims).decode())


def step(row: dict[str, Any]) -> Step:
    mover = row["name"] if row["change"] == "played" else ""
    return Step(row["seq"], facts(row["state"], "history"), mover, row["move"])
