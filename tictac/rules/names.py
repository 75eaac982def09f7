"""Lets a view name a player, though the rules know only seats."""

import re
from collections.abc import Mapping

# These are private-use characters, which no blank accepts, so a player can't type one.
_START, _END = "\ue000", "\ue001"
_mention = re.compile(f"{_START}([0-9]+){_END}")


def name_of(seat: int) -> str:
    """Stands for the name of a seat's player, in any text of a view, an action or a notice."""
    return f"{_START}{seat}{_END}"


def mentions_player(text: str) -> bool:
    return _START in text


def with_names(text: str, names: Mapping[int, str]) -> str:
    """The text with each `name_of` replaced. An empty seat is called by its number, from 1."""
    return _mention.sub(lambda it: names.get(int(it[1]), f"Player {int(it[1]) + 1}"), text)
