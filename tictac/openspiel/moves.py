"""OpenSpiel's actions as moves that a person can type."""

import re
from collections import Counter
from collections.abc import Mapping

# What some games put first: the mover, or the action's number.
_preamble = re.compile(r"^(\[P\d+\]|Player: \d+ Action: |\d+ - |[BW] (?=[a-z]\d+$|PASS$))")
# PLA takes a bracket for JSON, and has its own use for these words.
_is_untypable = re.compile(r"$|[\[{#]|(resign|quit)$|.*\bkey=", re.IGNORECASE).match


class Menu:
    """A player's legal actions, made from their numbers and OpenSpiel's texts for them."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        self._texts = {number: " ".join(text.split()) for number, text in texts.items()}
        self.labels = {number: _preamble.sub("", text) for number, text in self._texts.items()}

    def moves(self) -> dict[int, str]:
        """What plays each action: its label if that is unique and can be typed, or `#number`."""
        uses = Counter(self.labels.values())
        return {
            number: f"#{number}" if uses[label] > 1 or _is_untypable(label) else label
            for number, label in self.labels.items()
        }

    def find(self, typed: str) -> int | None:
        """The action that was meant. Where a number is also a text, the text counts."""
        if not typed.startswith("#"):
            for spelling in (str, _unchecked, _loose):
                wanted = spelling(typed)
                found = [
                    number
                    for number, label in self.labels.items()
                    if wanted in (spelling(label), spelling(self._texts[number]))
                ]
                if found:
                    return found[0] if len(found) == 1 else None
        return next((it for it in self.labels if str(it) == typed.removeprefix("#")), None)


def _unchecked(text: str) -> str:
    return text.rstrip("+#") or text


def _loose(text: str) -> str:
    return _unchecked(text).replace(" ", "").casefold()
