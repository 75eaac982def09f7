"""OpenSpiel's actions as moves that a person can type."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache

KEPT_TEXTS = 1 << 13
"""Positions mostly have the same actions, so this many texts are remembered once read."""

# The prefix that some games put on an action's text: the mover, or the action's number.
_preamble = re.compile(r"^(\[P\d+\]|Player: \d+ Action: |\d+ - |[BW] (?=[a-z]\d+$|PASS$))")
# Texts that can't be sent as a move. PLA reads a leading bracket as JSON, and has its own use for
# `resign`, `quit` and `key=`. A leading `#` marks an action's number.
_is_untypable = re.compile(r"$|[\[{#]|(resign|quit)$|.*\bkey=", re.IGNORECASE).match


class LegalActions:
    """A player's legal actions, made from their numbers and OpenSpiel's texts for them."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        self._texts = texts
        self.labels = dict(zip(texts, map(_label, texts.values()), strict=True))
        self._moves: dict[int, str] | None = None

    def moves(self) -> dict[int, str]:
        """The move text for each action: its label if unique and typable, or else `#number`."""
        if self._moves is None:
            labels = self.labels
            typable = set(filter(_is_typable, labels.values()))
            if len(typable) < len(labels):
                uses = Counter(labels.values())
                labels = {
                    number: label if uses[label] == 1 and label in typable else f"#{number}"
                    for number, label in labels.items()
                }
            self._moves = labels
        return self._moves

    def spelt(self, typed: str, spelling: Callable[[str], str]) -> list[int]:
        """The actions whose label or whole text equals `typed`, once `spelling` has had both."""
        wanted = spelling(typed)
        return [
            number
            for number, label in self.labels.items()
            if wanted in (spelling(label), spelling(_tidy(self._texts[number])))
        ]

    def find(self, typed: str) -> int | None:
        """The action that a move in a match's log means, or None.

        This is part of the stored format, so it must not change: logs of the first release hold
        moves as they were typed. What a player types now is read in typed_moves.py.
        """
        if not typed.startswith("#"):
            if (plain := self._plainly(typed)) is not None:
                return plain
            for spelling in (str, _without_check_mark, _loose):
                if found := self.spelt(typed, spelling):
                    return found[0] if len(found) == 1 else None
        return next((it for it in self.labels if str(it) == typed.removeprefix("#")), None)

    def _plainly(self, typed: str) -> int | None:
        """What `spelt` would find for one action's label, where that can be seen quickly."""
        labels = list(self.labels.values())
        # A whole text that is not also its label starts with a preamble.
        is_plain = labels.count(typed) == 1 and not _preamble.match(typed)
        return list(self.labels)[labels.index(typed)] if is_plain else None


def _tidy(text: str) -> str:
    return " ".join(text.split())


@lru_cache(KEPT_TEXTS)
def _label(text: str) -> str:
    return _preamble.sub("", _tidy(text))


@lru_cache(KEPT_TEXTS)
def _is_typable(label: str) -> bool:
    return not _is_untypable(label)


def _without_check_mark(text: str) -> str:
    return text.rstrip("+#") or text


def _loose(text: str) -> str:
    return _without_check_mark(text).replace(" ", "").casefold()
