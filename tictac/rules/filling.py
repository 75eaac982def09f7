"""Fills the blanks of a move: with given values, or at random for bots and checks."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from tictac.rules.blanks import Blank, Number, Pick, parts, settled
from tictac.rules.reading import read, spell
from tictac.rules.refusal import Refusal

Below: TypeAlias = Callable[[int], int]
"""Draws a whole number from 0 up to its argument, which is excluded, as `random.randrange` does."""

WORDS = ("amber", "birch", "comet", "dune", "echo", "fable", "grove", "harp", "ivory", "jade")
"""What a Text with no examples is filled with."""
TRIES = 50
"""How often to start again when the earlier blanks have left nothing for a later one."""


def with_values(move: str, blanks: Mapping[str, Blank], values: Mapping[str, object]) -> str:
    """The move with a value in each blank. Raises ValueError if one is missing or does not fit."""
    if values.keys() != blanks.keys():
        raise ValueError(f"{move} needs a value for each of {', '.join(blanks) or 'no blanks'}.")
    words = [_written(values[name]) if blank else name for name, blank in parts(move, blanks)]
    filled = read(move, blanks, " ".join(words))
    if isinstance(filled, Refusal):
        raise ValueError(filled.reason)
    return filled


def at_random(move: str, blanks: Mapping[str, Blank], below: Below) -> str | None:
    """The move with random values in its blanks, or None if no way to fill them was found."""
    if not blanks:
        return move
    pieces = parts(move, blanks)
    for _ in range(TRIES):
        values: dict[str, str] = {}
        for name, blank in pieces:
            if blank is not None:
                if (value := _random_value(settled(blank, values), below)) is None:
                    break
                values[name] = value
        else:
            return " ".join(values[name] if blank else name for name, blank in pieces)
    return None


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{thing}:{amount}" for thing, amount in value.items() if amount)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(str, value))
    return str(value)


def _random_value(blank: Blank | None, below: Below) -> str | None:
    if blank is None:
        return None
    if isinstance(blank, Number):
        choices = blank.high - blank.low + 1
        return str(blank.low + below(choices)) if choices > 0 else None
    if isinstance(blank, Pick):
        return _random_pick(blank, below)
    texts = blank.examples or [word[: blank.longest] for word in WORDS]
    return texts[below(len(texts))]


def _random_pick(pick: Pick, below: Below) -> str | None:
    if not (sizes := pick.sizes):
        return None
    left, taken = list(pick.choices), Counter[str]()
    wanted = sizes[below(len(sizes))]
    while wanted:
        choice = left[at := below(len(left))]
        # Large amounts are taken in large steps, so that a limit of a million is quick too.
        amount = 1 + below(1 + min(wanted - 1, pick.limits.get(choice, 1) - taken[choice] - 1))
        taken[choice], wanted = taken[choice] + amount, wanted - amount
        if taken[choice] == pick.limits.get(choice, 1):
            del left[at]
    return spell(pick, taken)
