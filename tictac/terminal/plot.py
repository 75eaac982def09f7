"""Draws a rating's history as a line of Braille dots."""

from collections.abc import Sequence
from itertools import pairwise

BLANK = 0x2800
DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""The bit of each dot in a Braille character, by its column and its row."""


def plot(values: Sequence[int], width: int, height: int) -> list[str]:
    """`height` lines of `width` cells, with the highest and the lowest value at their left."""
    low, high = min(values), max(values)
    margin = max(len(str(low)), len(str(high)))
    columns, rows = 2 * max(1, width - margin - 2), 4 * height
    levels = []
    for x in range(columns):
        at, part = divmod(x * (len(values) - 1), columns - 1)
        value = values[at] + (values[min(at + 1, len(values) - 1)] - values[at]) * part / (
            columns - 1
        )
        levels.append(round((high - value) / (high - low) * (rows - 1)) if high > low else 0)
    cells = [[BLANK] * (columns // 2) for _ in range(height)]
    for x, (before, level) in enumerate(pairwise([levels[0], *levels])):
        step = 1 if level >= before else -1
        for y in range(before + step, level + step, step) or [level]:
            cells[y // 4][x // 2] |= DOTS[x % 2][y % 4]
    labels = {height - 1: str(low) if high > low else "", 0: str(high)}
    return [
        f"{labels.get(at, ''):>{margin}} │{''.join(map(chr, row)).replace(chr(BLANK), ' ')}"
        for at, row in enumerate(cells)
    ]
