"""The blanks that a player fills in a move, such as the cards in `pass {cards}`.

A blank with `on` depends on the earlier blank of that name: `cases` has the blank that takes its
place for each value of the earlier one. `depending` makes such a blank.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr

NOTHING = "nothing"
"""The word that stands for an empty pick."""


class _Blank(Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="kind"):
    label: str = ""
    """What to call the blank for people. By default, its name."""
    on: str = ""
    cases: "Mapping[str, Text | Number | Pick]" = {}


class Text(_Blank, frozen=True, tag="text"):
    """Words of the player's own: one word or, at the end of a move, the rest of the line."""

    words: int = 0
    """The most words, where that is to be otherwise."""
    longest: int = 100
    """The most characters."""
    examples: Sequence[str] = ()
    """Texts that the game accepts, from which bots and `tictac check` choose."""

    def __post_init__(self) -> None:
        examples = [self.examples] if isinstance(self.examples, str) else self.examples
        force_setattr(self, "examples", _texts(examples))


class Number(_Blank, frozen=True, tag="number"):
    """A whole number from `low` to `high`, both included."""

    low: int
    high: int


class Pick(_Blank, frozen=True, tag="pick"):
    """`count` different choices or, with `most`, any number of them from `count` to `most`.

    A choice that is the id of a card, a piece or a place, or the name of a cell, is picked there.
    """

    choices: Sequence[str]
    count: int = 1
    most: int | None = None
    names: Mapping[str, str] = {}
    """What to call a choice for people, where that is not the choice itself."""
    board: str = ""
    """The name of the Grid whose cells the choices name. By default, they are the main board's."""
    limits: Mapping[str, int] = {}
    """How often each choice may be taken, in a pick of `amounts`."""

    def __post_init__(self) -> None:
        force_setattr(self, "choices", _texts(self.choices))
        if self.names:
            force_setattr(self, "names", {_text(it): name for it, name in self.names.items()})
        if self.limits:
            force_setattr(self, "limits", {_text(it): most for it, most in self.limits.items()})

    @classmethod
    def amounts(
        cls, limits: Mapping[str, int], count: int = 1, most: int | None = None, *, label: str = ""
    ) -> "Pick":
        """Amounts of several things: up to its limit of each, and `count` to `most` in all.

        Without `most`, only the limits count. The rules get one word, such as `wood:2,ore:1`.
        """
        held = {thing: limit for thing, limit in limits.items() if limit > 0}
        most = sum(held.values()) if most is None else most
        return cls(list(held), count, most, limits=held, label=label)

    @staticmethod
    def counts(word: str) -> dict[str, int]:
        """Read the word that a pick of `amounts` was filled with."""
        pairs = (part.rpartition(":") for part in word.split(",") if part != NOTHING)
        return {thing: int(amount) for thing, _, amount in pairs}

    @property
    def sizes(self) -> range:
        """How many may be picked, given what there is to pick from."""
        available = sum(self.limits.values()) if self.limits else len(self.choices)
        return range(self.count, min(self.count if self.most is None else self.most, available) + 1)


Blank: TypeAlias = Text | Number | Pick


def _texts(given: Iterable[object]) -> Sequence[str]:
    """Any words or whole numbers as a sequence of texts, in the same order in every process."""
    if isinstance(given, list | tuple) and all(type(it) is str for it in given):
        return given
    if isinstance(given, set | frozenset):
        given = sorted(given, key=lambda it: (it if isinstance(it, int) else 0, _text(it)))
    return [_text(it) for it in given]


def _text(value: object) -> str:
    if not isinstance(value, str | int):
        raise TypeError(f"A blank takes words or whole numbers, such as ids, and not {value!r}.")
    return str.__str__(value) if isinstance(value, str) else str(value)


def depending(on: str, cases: Mapping[str, Blank] | Mapping[int, Blank], label: str = "") -> Blank:
    """A blank that differs with the value of the earlier blank `on`: a Number, or a Pick of one."""
    by_text = {str(value): blank for value, blank in cases.items()}
    match next(iter(by_text.values()), None):
        case Text():
            return Text(label=label, on=on, cases=by_text)
        case Number(low, high):
            return Number(low, high, label=label, on=on, cases=by_text)
        case _:
            return Pick((), label=label, on=on, cases=by_text)


def settled(blank: Blank, values: Mapping[str, str]) -> Blank | None:
    """The blank to fill, given the earlier blanks' values; None if they leave no way to go on."""
    found: Blank | None = blank
    while found is not None and found.on:
        found = found.cases.get(values.get(found.on, ""))
    return found


def parts(move: str, blanks: Mapping[str, Blank]) -> list[tuple[str, Blank | None]]:
    """A move's words in order: each blank under its name, and each fixed word with None."""
    return [
        (word[1:-1], blanks[word[1:-1]])
        if word[0] + word[-1] == "{}" and word[1:-1] in blanks
        else (word, None)
        for word in move.split()
    ]
