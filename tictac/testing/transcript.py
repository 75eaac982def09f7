"""Parses and matches test transcripts: `ana> what she sends`, and `ana< what she is told`.

`…` matches anything. `$m` matches one word, and then stands for that word in all later lines, both
sent and expected.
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


class Captures(dict[str, str]):
    """The word that each `$name` in a transcript has matched."""

    def fill(self, text: str) -> str:
        """The text, with each known `$name` replaced by its word."""
        return re.sub(r"\$([a-z]\w*)", lambda found: self.get(found[1], found[0]), text)

    def fits(self, expected: str, text: str) -> bool:
        """Whether `text` matches the pattern `expected`. If so, new `$name`s are captured."""
        found = re.fullmatch("".join(map(self._pattern, _holes(expected))), text)
        self.update(found.groupdict() if found else {})
        return found is not None

    def hear(self, name: str, expected: str, text: str) -> None:
        """Like `fits`, but raise AssertionError on a mismatch."""
        if not self.fits(expected, text):
            raise AssertionError(f"{name} expected: {expected}\n{name} got:      {text}")

    def _pattern(self, part: str) -> str:
        if part == "…":
            return ".*"
        if not re.fullmatch(r"\$[a-z]\w*", part):
            return re.escape(part)
        return re.escape(self[part[1:]]) if part[1:] in self else rf"(?P<{part[1:]}>\w+)"
