"""Whether a reader could take one name for another, by Unicode's table of confusables (UTS 39)."""

import re
import unicodedata
from functools import lru_cache

from tictac.protocol.names import fold

# The letters and marks that are drawn as nothing: fillers, joiners and variation selectors.
_invisible = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_ASCII = str.maketrans({"I": "l", "1": "l", "0": "O", "m": "rn"})


def look_alike(one: str, other: str) -> bool:
    return not _shapes(one).isdisjoint(_shapes(other))


def is_invisible(name: str) -> bool:
    return not _invisible.sub("", name)


@lru_cache(maxsize=1024)
def _shapes(name: str) -> frozenset[str]:
    """What the name looks like, as it is written and in its folded form."""
    return frozenset({shape(name), shape(fold(name))})


def shape(name: str) -> str:
    """One spelling for all the names that look like this one, as it is written."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", _invisible.sub("", name))
        name = "".join(it if it.isascii() else _prototype(it) for it in letters)
    return name.translate(_ASCII).lower().replace("m", "rn")


def _prototype(letter: str) -> str:
    """One spelling for all the characters that look like this one, in ASCII if there is one."""
    # The table takes a few megabytes, which a node that only sees ASCII names does not need.
    from confusable_homoglyphs.confusables import confusables_data

    # The table lists each character under its prototype, and the prototype under each character.
    alike = {letter, *(it["c"] for it in confusables_data.get(letter, ()))}
    return min(alike, key=lambda it: (not it.isascii(), -len(confusables_data.get(it, ())), it))
