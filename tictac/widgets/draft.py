"""A move whose blanks are being filled in. No I/O."""

from collections import Counter

from tictac.drawing.prompts import blank_to_fill, blanks_in_order
from tictac.rules.blanks import Blank, Number, Pick, parts
from tictac.rules.reading import how_many, read, spell
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action


class Draft:
    """What has been typed and picked for one action. The blanks are filled one at a time."""

    def __init__(self, action: Action) -> None:
        self.action = action
        self.names = list(blanks_in_order(action))
        self.current = self.names[0]
        self.problem = ""
        """Why the last thing that the player did was refused."""
        self.typed = dict.fromkeys(self.names, "")
        self.picked = {name: Counter[str]() for name in self.names}
        self._done: set[str] = set()

    @property
    def is_touched(self) -> bool:
        return any(self.typed.values()) or any(self.picked.values())

    @property
    def is_ready(self) -> bool:
        return all(map(self.is_done, self.names))

    @property
    def is_last(self) -> bool:
        """Whether every blank but the current one is done."""
        return all(self.is_done(name) for name in self.names if name != self.current)

    @property
    def move(self) -> str:
        """The text of the move, once it `is_ready`."""
        pieces = parts(self.action.move, self.action.blanks)
        return " ".join(str(self.value(name)) if blank else name for name, blank in pieces)

    def label(self, name: str) -> str:
        blank = self.blank(name)
        return self.action.blanks[name].label or (blank and blank.label) or name.capitalize()

    def blank(self, name: str) -> Blank | None:
        """What a blank takes now, or None if the blank that it depends on leaves it nothing."""
        values: dict[str, str] = {}
        for earlier in self.names[: self.names.index(name)]:
            value = self._value(earlier, blank_to_fill(self.action, earlier, values))
            values[earlier] = value if isinstance(value, str) else ""
        return blank_to_fill(self.action, name, values)

    def value(self, name: str) -> str | Refusal:
        return self._value(name, self.blank(name))

    def is_done(self, name: str) -> bool:
        return name in self._done and isinstance(self.value(name), str)

    def renew(self, action: Action) -> None:
        """Go on with a newer offer of the same move, and keep what still fits it."""
        self.action = action
        self._drop_unfitting()

    def go_to(self, name: str) -> None:
        self.current, self.problem = name, ""

    def back(self) -> None:
        """Take back the last pick or, with none, return to the blank before."""
        if not self.picked[self.current] and (at := self.names.index(self.current)):
            self.go_to(self.names[at - 1])
        elif picked := self.picked[self.current]:
            self.add(list(picked)[-1], -1)

    def type(self, text: str) -> None:
        self.typed[self.current], self.problem = text, ""
        self._drop_unfitting()

    def step(self, by: int) -> None:
        """Raise or lower the current blank, if it is a number."""
        if isinstance(blank := self.blank(self.current), Number):
            value = self.value(self.current)
            number = int(value) + by if isinstance(value, str) else blank.low
            self.type(str(min(max(number, blank.low), blank.high)))

    def pick(self, choice: str) -> None:
        """Take a choice, or put it back. One that an earlier blank has taken returns there."""
        blank = self.blank(self.current)
        if not isinstance(blank, Pick) or choice not in blank.choices:
            if name := next((it for it in self.names if choice in self.picked[it]), None):
                self.go_to(name)
                self.add(choice, -1)
            return
        picked = self.picked[self.current]
        if not blank.limits and choice in picked:
            self.add(choice, -1)
            return
        if not blank.limits and blank.sizes[-1:] == range(1, 2):
            picked.clear()
        self.add(choice, 1)
        if not (blank.limits or self.problem) and picked.total() in blank.sizes[-1:]:
            self.confirm()

    def add(self, choice: str, more: int) -> None:
        """Take more of a choice of the current blank, or fewer, as far as its limits allow."""
        blank, picked = self.blank(self.current), self.picked[self.current]
        if not isinstance(blank, Pick):
            return
        most = blank.sizes[-1] if blank.sizes else 0
        room = min(blank.limits.get(choice, 1) - picked[choice], most - picked.total())
        self.problem = "That is as many as you can take." if more > room else ""
        if more := min(more, room):
            picked[choice] += more
            self.picked[self.current] = +picked
            self._done.discard(self.current)
            self._drop_unfitting()

    def confirm(self) -> bool:
        """Finish the current blank and go to the next that needs filling. False if it is wrong."""
        if isinstance(value := self.value(self.current), Refusal):
            self.problem = value.reason
            return False
        self._done.add(self.current)
        self.go_to(next((it for it in self.names if not self.is_done(it)), self.current))
        return True

    def _value(self, name: str, blank: Blank | None) -> str | Refusal:
        if blank is None:
            return Refusal("The earlier choices leave nothing for this. Change one of them.")
        if isinstance(blank, Pick):
            if self.picked[name].total() in blank.sizes:
                return spell(blank, self.picked[name])
            return Refusal(f"Pick {how_many(blank)}.")
        value = read("{it}", {"it": blank}, self.typed[name])
        if isinstance(value, str):
            return value
        sentence = value.reason.removeprefix("For it, ").partition(" The form is")[0]
        return Refusal(sentence.capitalize())

    def _drop_unfitting(self) -> None:
        for name in self.names:
            blank, picked = self.blank(name), self.picked[name]
            choices, limits = (blank.choices, blank.limits) if isinstance(blank, Pick) else ((), {})
            kept = {it: min(n, limits.get(it, 1)) for it, n in picked.items() if it in choices}
            self.picked[name] = Counter(kept)
