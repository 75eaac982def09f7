"""Options with a type, which lobbies show as a form and the server checks."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from tictac.rules.refusal import Refusal

_SWITCH = {
    **dict.fromkeys(("yes", "y", "true", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0"), False),
}
_is_number = re.compile(r"[-+]?[0-9]{1,18}").fullmatch


class Option(Struct, frozen=True, omit_defaults=True):
    """An option of NEW. By the type of its default, it is a switch, a number or a choice."""

    label: str
    default: bool | int | str
    low: int = 0
    high: int = 1000
    choices: Sequence[str] = ()

    @property
    def kind(self) -> Literal["switch", "number", "choice"]:
        if isinstance(self.default, bool):
            return "switch"
        return "number" if isinstance(self.default, int) else "choice"

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.kind == "number":
            return f"a number from {self.low} to {self.high}"
        return "yes or no" if self.kind == "switch" else f"one of {', '.join(self.choices)}"

    def __str__(self) -> str:
        default = ("no", "yes")[self.default] if isinstance(self.default, bool) else self.default
        return f"{self.label.rstrip('.')}: {self.allowed}; by default {default}."

    def read(self, text: str) -> bool | int | str | None:
        """The value that a text means, or None if the option does not take it."""
        text = text.strip()
        if self.kind == "switch":
            return _SWITCH.get(text.lower())
        if self.kind == "number":
            return int(text) if _is_number(text) and self.low <= int(text) <= self.high else None
        return choose(text, self.choices)


def choose(text: str, choices: Sequence[str]) -> str | None:
    """The choice that a text means, in any letter case, and with `-` or `_` for a space."""

    def loose(it: str) -> str:
        return re.sub("[-_ ]+", " ", it.casefold())

    alike = [choice for choice in choices if loose(choice) == loose(text)]
    return text if text in choices else alike[0] if len(alike) == 1 else None


def read_options(
    known: Mapping[str, str | Option], given: Mapping[str, str]
) -> dict[str, Any] | Refusal:
    """The given options, with the value or the default of each one that has a type."""
    values: dict[str, Any] = dict(given)
    for name, option in known.items():
        if isinstance(option, Option):
            values[name] = option.read(str(given[name])) if name in given else option.default
            if values[name] is None:
                return Refusal(f"{name} is {option.allowed}.", "bad_argument")
    return values
