"""Checks and mixes colours, all of which are `#rrggbb`."""

import re
from functools import lru_cache

BLACK, WHITE = "#000000", "#ffffff"
GROUND, FAINT, NEUTRAL = "#1c1c21", "#8b8f98", "#d4d4d8"

_is_color = re.compile("#[0-9a-fA-F]{6}").fullmatch


def color_or(color: str, default: str) -> str:
    return color if _is_color(color) else default


@lru_cache(maxsize=1024)
def blend(color: str, toward: str, share: float) -> str:
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(toward[1:]), strict=True)
    return "#" + bytes(int(start + (end - start) * share) for start, end in pairs).hex()


def contrast(fill: str) -> str:
    """Black or white, whichever is easier to read on `fill`."""
    return BLACK if _brightness(fill) > 0.5 else WHITE


def legible(color: str, ground: str) -> str:
    """`color`, lightened or darkened if it is hard to see on the background `ground`.

    A game's colours may be meant for another background, as those of black pieces are.
    """
    if abs(_brightness(color) - _brightness(ground)) >= 0.25:
        return color
    return blend(color, NEUTRAL if _brightness(ground) < 0.5 else BLACK, 0.5)


def _brightness(color: str) -> float:
    red, green, blue = bytes.fromhex(color[1:])
    return (299 * red + 587 * green + 114 * blue) / 255_000
