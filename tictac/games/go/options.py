"""The options of a match, as people type them."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from tictac import Option, Refusal
from tictac.games.go.handicap import MOST_STONES, most_stones
from tictac.games.go.points import LARGEST, SMALLEST

_RULE_SETS = {"chinese": "area", "japanese": "territory"}
_square = re.compile(r"([0-9]+) *[x\u00d7*] *\1", re.IGNORECASE).fullmatch
_is_decimal = re.compile(r"[-+]?([0-9]{1,9}(\.[0-9]{0,9})?|\.[0-9]{1,9})").fullmatch
_KOMI_SPELLINGS = str.maketrans({",": ".", "\N{MINUS SIGN}": "-", "½": ".5"})


class GoOptions(Struct, frozen=True, array_like=True):
    """What was agreed before the first move. `rules` is `area` or `territory`."""

    size: int
    komi: float
    handicap: int
    rules: str


class _SizeOption(Option, frozen=True):
    """Takes `9x9` as well as `9`."""

    def read(self, text: str) -> bool | int | str | None:
        square = _square(text.strip())
        return super().read(square[1] if square else text)


class _RulesOption(Option, frozen=True):
    """Takes a way of counting by the name of its rule set too."""

    def read(self, text: str) -> bool | int | str | None:
        return super().read(_RULE_SETS.get(text.strip().lower(), text))


OPTIONS: Mapping[str, str | Option] = {
    "size": _SizeOption("Board size", LARGEST, SMALLEST, LARGEST),
    "rules": _RulesOption("Counting", "area", choices=("area", "territory")),
    "handicap": Option("Handicap stones for Black", 0, 0, MOST_STONES),
    "komi": "Points for White. By default 7.5 by area, 6.5 by territory, 0.5 with a handicap.",
}


def read_options(given: Mapping[str, Any]) -> GoOptions | Refusal:
    defaults = {name: it.default for name, it in OPTIONS.items() if isinstance(it, Option)}
    values = {**defaults, **given}
    size, handicap, rules = values["size"], values["handicap"], values["rules"]
    if handicap > most_stones(size):
        return Refusal(
            f"A {size}x{size} board has no middle line, so it takes at most {most_stones(size)}"
            f" handicap stones. A board of odd size takes {MOST_STONES}."
        )
    usual = "0.5" if handicap else "7.5" if rules == "area" else "6.5"
    komi = _read_komi(str(values.get("komi", "")).strip() or usual, size * size)
    return komi if isinstance(komi, Refusal) else GoOptions(size, komi, handicap, rules)


def _read_komi(text: str, most: int) -> float | Refusal:
    text = text.translate(_KOMI_SPELLINGS)
    if not _is_decimal(text) or float(text) % 0.5:
        return Refusal("komi is a number of whole or half points, such as 6.5, 0 or -3.")
    if abs(float(text)) > most:
        return Refusal(f"komi is from -{most} to {most}, as the board has {most} points.")
    return float(text) or 0.0  # That turns -0 into 0.
