"""Reads a typed move against a move with blanks, and says which blank is wrong."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tictac.rules.blanks import NOTHING, Blank, Number, Pick, Text, parts, settled
from tictac.rules.refusal import Refusal

SHOWN = 20
"""The most choices that a sentence lists."""
MAX_WORK = 50_000
"""The most characters that are looked at, over all the ways to divide a move among its blanks."""

_is_number = re.compile(r"[-+]?[0-9]{1,18}").fullmatch
_amount_after = re.compile(r"(?<=\S)\s*[:=]\s*([0-9]{1,9})")
_amount_before = re.compile(r"([0-9]{1,9})[x\N{MULTIPLICATION SIGN}]?").fullmatch


def read(move: str, blanks: Mapping[str, Blank], typed: str) -> str | Refusal:
    """The typed move in its one proper spelling, or a Refusal that names the blank at fault."""
    reader = _Reader(parts(move, blanks), typed.split())
    readings = reader.readings()
    if (first := next(readings, None)) is None:
        return Refusal(f"{reader.problem} The form is: {form(move)}".lstrip())
    if other := next((it for it in readings if it != first), None):
        return Refusal(f"That could be {first} or {other}. Say which.")
    return first


def folded(text: str) -> str:
    """One spelling for texts that differ only in letter case, or in how accents are encoded."""
    return unicodedata.normalize("NFC", text).casefold()


def form(move: str) -> str:
    """A move with blanks as it is shown to somebody who types: `pass CARDS`."""
    return re.sub(r"(?<!\S)\{(\S+)\}(?!\S)", lambda found: found[1].upper(), move)


def wanted(blank: Blank, shown: int = SHOWN) -> str:
    """What a blank takes, in words: `3 of 2C, 9D, KH, AS`."""
    match blank:
        case _ if blank.on:
            return f"what {blank.on.upper()} allows"
        case Number(low, high):
            return f"a number from {low} to {high}" if low < high else f"the number {low}"
        case Text():
            return "one word" if blank.words == 1 else "text of your own"
    many = how_many(blank)
    listed = [f"{blank.limits[it]} {it}" if blank.limits else it for it in blank.choices[:shown]]
    more = f" and {len(blank.choices) - shown} more" if len(blank.choices) > shown else ""
    if blank.limits and listed:
        return f"{many} in all (at most {', '.join(listed)}{more})"
    return f"{'one' if many == '1' else many} of {', '.join(listed) or NOTHING}{more}"


def how_many(pick: Pick) -> str:
    """How many choices a pick takes: `3`, or `1 to 4`."""
    sizes = pick.sizes
    return f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(pick.count)


class _Choices:
    """A Pick's choices, indexed so that finding one takes no longer for there being many."""

    def __init__(self, pick: Pick) -> None:
        self.pick = pick
        self.exact = dict.fromkeys(pick.choices)
        self.has_commas = any("," in choice for choice in self.exact)
        self._alike: dict[str, list[str]] = {}
        self._most_words: dict[str, int] = {}
        for choice in self.exact:
            self._alike.setdefault(key := folded(choice), []).append(choice)
            if " " in key:
                first = key.partition(" ")[0]
                self._most_words[first] = max(self._most_words.get(first, 1), key.count(" ") + 1)

    def alike(self, text: str) -> list[str]:
        """The choice that is spelt so, or else those that differ only in letter case."""
        return [text] if text in self.exact else self._alike.get(folded(text), [])

    def leading(self, words: Sequence[str]) -> int:
        """How many of the first words make up a choice, at most; 0 if they make up none."""
        sizes = range(self._most_words.get(folded(words[0]), 1), 0, -1)
        return next((size for size in sizes if self.alike(" ".join(words[:size]))), 0)


@dataclass
class _Reader:
    """Tries each way to divide the words among the parts, since a blank may take several words."""

    parts: Sequence[tuple[str, Blank | None]]
    words: Sequence[str]
    problem: str = ""
    """Why the reading that got furthest failed."""
    _rank: tuple[int, bool] = (-1, False)
    _work: int = 0
    _choices: dict[int, _Choices] = field(default_factory=dict)
    _values: dict[str, str] = field(default_factory=dict)

    def readings(self, part: int = 0, at: int = 0, done: str = "") -> Iterator[str]:
        if part == len(self.parts):
            if at == len(self.words):
                yield done.lstrip()
            else:
                self._note(part, False, f"{self.words[at]} is one word too many.")
            return
        name, blank = self.parts[part]
        if blank is None:
            if at < len(self.words) and folded(self.words[at]) == folded(name):
                yield from self.readings(part + 1, at + 1, f"{done} {name}")
            else:
                self._note(part, False, f"The word {name} is missing.")
            return
        if (blank := settled(blank, self._values)) is None:
            self._note(part, True, f"That leaves nothing for {name}.")
            return
        for end in self._ends(part, at):
            value = self._value(blank, self.words[at:end], last=part == len(self.parts) - 1)
            if isinstance(value, Refusal):
                crowded = isinstance(blank, Number) and end - at > 1
                likely = self._is_likely(part, end) and not crowded
                self._note(part, likely, f"For {name}, {value.reason}")
            else:
                self._values[name] = value
                yield from self.readings(part + 1, end, f"{done} {value}")

    def _value(self, blank: Blank, words: Sequence[str], last: bool) -> str | Refusal:
        """The proper spelling of a blank's words, or the end of a sentence about what is wrong."""
        if not isinstance(blank, Pick):
            return _written(blank, words, last)
        if id(blank) not in self._choices:
            self._choices[id(blank)] = _Choices(blank)
        return _picked(self._choices[id(blank)], words)

    def _ends(self, part: int, at: int) -> Iterator[int]:
        """Where a blank's words may end, likely places first. The last takes all that are left."""
        size = len(self.words)
        ends = range(size if part == len(self.parts) - 1 else at, size + 1)
        self._work += len(ends)
        for end in sorted(ends, key=lambda it: not self._is_likely(part, it)):
            if self._work > MAX_WORK:
                return
            self._work += 1 + end - at + sum(map(len, self.words[at:end]))
            yield end

    def _is_likely(self, part: int, end: int) -> bool:
        """Whether the player seems to have meant a blank to end there, by the words that follow."""
        later = self.parts[part + 1 :]
        if later and later[0][1] is None:
            return end < len(self.words) and folded(self.words[end]) == folded(later[0][0])
        return len(self.words) - end == len(later)

    def _note(self, part: int, likely: bool, problem: str) -> None:
        # A fault in a likely reading says more than one that an unlikely reading leads to later.
        if (likely, part) > (self._rank[1], self._rank[0]):
            self._rank, self.problem = (part, likely), problem


def _written(blank: Text | Number, words: Sequence[str], last: bool) -> str | Refusal:
    text = " ".join(words)
    if isinstance(blank, Number):
        fits = _is_number(text) and blank.low <= int(text) <= blank.high
        return str(int(text)) if fits else Refusal(f"give {wanted(blank)}.")
    most = blank.words or (None if last else 1)
    if not 1 <= len(words) <= (most or len(words)):
        many = "one word" if most == 1 else f"at most {most} words" if words else "some text"
        return Refusal(f"give {many}.")
    if len(text) > blank.longest:
        return Refusal(f"give at most {blank.longest} characters.")
    # Emoji and some scripts need the two joiners, which Python counts as unprintable.
    visible = text.replace("\u200c", "").replace("\u200d", "")
    return text if visible and visible.isprintable() else Refusal("give only visible characters.")


def _picked(choices: _Choices, words: Sequence[str]) -> str | Refusal:
    pick, taken = choices.pick, _taken(choices, words)
    if isinstance(taken, Refusal):
        return taken
    for choice, amount in taken.items():
        if amount > pick.limits.get(choice, 1):
            many = f"at most {pick.limits[choice]} {choice}" if pick.limits else f"{choice} once"
            return Refusal(f"give {many}.")
    if taken.total() not in pick.sizes:
        return Refusal(f"give {wanted(pick)}.")
    return spell(pick, taken)


def spell(pick: Pick, taken: Mapping[str, int]) -> str:
    """The proper spelling of what was picked."""
    if pick.limits:
        return ",".join(f"{it}:{taken[it]}" for it in pick.choices if taken.get(it)) or NOTHING
    return " ".join(taken) or NOTHING


def _taken(choices: _Choices, words: Sequence[str]) -> Counter[str] | Refusal:
    """How often each choice is named. Amounts are written `2 wood`, `wood:2` or `wood wood`."""
    pick, text, taken = choices.pick, " ".join(words), Counter[str]()
    if text in choices.exact:
        return Counter([text])
    if text.casefold() in (NOTHING, "none", "-") and not choices.alike(text):
        return taken
    if pick.limits:
        text = _amount_after.sub(r" :\1", text)
    rest = (text if choices.has_commas else text.replace(",", " ")).split()
    amount, choice = None, ""
    while rest:
        if size := choices.leading(rest):
            choice, *others = choices.alike(" ".join(rest[:size]))
            if others:
                return Refusal(f"say which of {choice} and {others[0]} you mean.")
            taken[choice], amount = taken[choice] + (1 if amount is None else amount), None
        elif pick.limits and choice and rest[0][0] == ":" and rest[0][1:].isdecimal():
            taken[choice], choice = taken[choice] + int(rest[0][1:]) - 1, ""
        elif pick.limits and amount is None and rest[1:2] and (found := _amount_before(rest[0])):
            amount = int(found[1])
        elif rest[0].casefold() not in ("and", "+") or not taken:
            return Refusal(f"{rest[0]} is not a choice. {_advice(choices, rest[0])}")
        del rest[: size or 1]
    return +taken


def _advice(choices: _Choices, word: str) -> str:
    """What to give in place of a word that is not a choice.

    `b-a` is not simply taken for `a-b`: that may be a link, but it may also be a step one way.
    """
    first, _, second = word.partition("-")
    if swapped := choices.alike(f"{second}-{first}"):
        return f"Did you mean {swapped[0]}?"
    return f"Give {wanted(choices.pick)}."
