"""A page of one of the club's lists."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from tictac.protocol.forms import Reply

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """Pass `next` as `after` for the page that follows. `total` is None if nobody counts."""

    items: list[T]
    next: str | None = None
    total: int | None = None


def page_of(reply: Reply, key: str, kind: type[T]) -> Page[T]:
    items = [msgspec.convert(it, kind) for it in reply.data[key]]
    return Page(items, reply.data.get("next"), reply.data.get("total"))
