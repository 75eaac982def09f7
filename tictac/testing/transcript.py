"""Tests that read as conversations: `ana> what she sends`, and `ana< what she is told`.

`…` matches anything. `$m` matches one word, and from then on stands for it, in both directions.
"""

import re
from collections.abc import Iterator

_step = re.compile(r"([\w.-]+)([<>]) (.*)").fullmatch
_holes = re.compile(r"(…|\$[a-z]\w*)").split


def steps(transcript: str) -> Iterator[tuple[str, str, str]]:
    """Each line's name, its `>` or `<`, and its text."""
    for line in filter(None, map(str.strip, transcript.splitlines())):
        if (found := _step(line)) is None:
            raise ValueError(f"A line is `name> sent` or `name< told`, not {line!r}.")
        yield found[1], found[2], found[3]


class Words(dict[str, str]):
    """What each `$word` has matched."""

    def fill(self, text: str) -> str:
        return re.sub(r"\$([a-z]\w*)", lambda found: self.get(found[1], found[0]), text)

    def fits(self, expected: str, text: str) -> bool:
        """Whether a line is as expected. If so, its new words are remembered."""
        found = re.fullmatch("".join(map(self._pattern, _holes(expected))), text)
        self.update(found.groupdict() if found else {})
        return found is not None

    def hear(self, name: str, expected: str, text: str) -> None:
        if not self.fits(expected, text):
            raise AssertionError(f"{name} expected: {expected}\n{name} got:      {text}")

    def _pattern(self, part: str) -> str:
        if part == "…":
            return ".*"
        if not re.fullmatch(r"\$[a-z]\w*", part):
            return re.escape(part)
        return re.escape(self[part[1:]]) if part[1:] in self else rf"(?P<{part[1:]}>\w+)"
