"""Encodes the large parts of a state's JSON form ahead, so that no part is encoded twice."""

from collections.abc import Sequence
from typing import Any, Final

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from tictac.protocol.forms import State
from tictac.rules.maps import Map

FEW: Final = 12
"""No more items than this are as quickly encoded again."""
KEPT_BYTES: Final = 4 << 20

_encode: Final = msgspec.json.Encoder().encode


class _TupleCache:
    """Keeps tuples' JSON by their identity, as a map's places and links are mostly reused."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, Raw]] = {}
        self._bytes = 0

    def encoded(self, items: Sequence[object]) -> Any:
        if type(items) is not tuple or len(items) <= FEW:
            return items
        if (known := self._known.get(id(items))) is None:
            if self._bytes > KEPT_BYTES:
                self._known, self._bytes = {}, 0
            known = self._known[id(items)] = items, Raw(_encode(items))
            self._bytes += len(known[1])
        return known[1]


_cache: Final = _TupleCache()


def with_parts_encoded(form: State) -> State:
    """A form that encodes to the same JSON, and is good for nothing else."""
    if len(form.pieces) > FEW:
        pieces: Any = Raw(_encode(form.pieces))
        form = replace(form, pieces=pieces)
    if form.boards:
        form = replace(form, boards=[_map(it) if type(it) is Map else it for it in form.boards])
    return form


def _map(it: Map) -> Map:
    return replace(it, places=_cache.encoded(it.places), links=_cache.encoded(it.links))
