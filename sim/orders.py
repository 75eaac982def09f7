"""What people have told a tournament to do, and so what `TRN show` may say of it."""

import contextlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from tictac.client import Refused

SENT_ONCE = 0.1
"""An order that is answered within these seconds has not been sent twice."""


@dataclass
class SentOrder:
    """Times are true seconds. One that was sent twice, or not answered, is never `settled`."""

    value: str
    sent: float
    acknowledged: float = math.inf
    settled: float = math.inf
    """When it could no longer take effect."""


@dataclass
class OrderBook:
    """The orders of one tournament by subject, such as `entry of ana`. Each replaces the last."""

    now: Callable[[], float]
    _orders: dict[str, list[SentOrder]] = field(default_factory=lambda: defaultdict(list))

    @contextlib.contextmanager
    def sending(self, subject: str, value: str = "yes") -> Iterator[None]:
        order = SentOrder(value, self.now())
        self._orders[subject].append(order)
        try:
            yield
        except Refused as refusal:
            if refusal.code != "unknown_outcome" and self.now() < order.sent + SENT_ONCE:
                self._orders[subject].remove(order)
            raise
        order.acknowledged = self.now()
        if order.acknowledged < order.sent + SENT_ONCE:
            order.settled = order.acknowledged

    def was_sent(self, subject: str) -> bool:
        return bool(self._orders[subject])

    def possible(self, subject: str, asked: float) -> list[str]:
        """The values that a question sent at `asked` may find. "" stands for no order at all."""
        found = self.after(subject, subject, asked)
        is_certain = any(it.acknowledged < asked for it in self._orders[subject])
        return found if is_certain else ["", *found]

    def after(self, subject: str, other: str, asked: float) -> list[str]:
        """The values for `subject` that may have followed the last acknowledged one for `other`."""
        acknowledged = (it.sent for it in self._orders[other] if it.acknowledged < asked)
        latest = max(acknowledged, default=-math.inf)
        return [it.value for it in self._orders[subject] if it.settled >= latest]
