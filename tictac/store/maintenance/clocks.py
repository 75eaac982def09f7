"""Keeps a sleeping clock from paying for other nodes' uptime, once the nodes share a store.

Such a clock is charged for every Uptime in its store. On SQLite those are its own node's, but after
a transfer they are all nodes'. So the time that it has really used is first written to its log.
"""

import bisect
from collections.abc import Iterable

from tictac.engine import effects, timing
from tictac.engine.events import Change, Resumed
from tictac.store.base import HELD, Chapter, Uptime


class ServedTime:
    """The stretches of time through which any of some runs was up."""

    def __init__(self, uptimes: Iterable[Uptime]) -> None:
        self._spans: list[tuple[int, int]] = []
        self._holds: dict[str, list[int]] = {}
        for it in sorted(uptimes, key=lambda it: it.began):
            if it.run.startswith(HELD):
                self._holds.setdefault(it.run.removeprefix(HELD), []).append(it.began)
            elif self._spans and it.began <= self.end:
                self._spans[-1] = self._spans[-1][0], max(self.end, it.until)
            else:
                self._spans.append((it.began, it.until))

    @property
    def end(self) -> int:
        return self._spans[-1][1] if self._spans else 0

    def between(self, since: int, until: int) -> int:
        first = bisect.bisect(self._spans, since, key=lambda span: span[1])
        spans = self._spans[first:]
        return sum(max(0, min(ended, until) - max(began, since)) for began, ended in spans)

    def held_at(self, match: str, since: int) -> int | None:
        """When the match was first set aside since then, which stopped its clocks."""
        return next((at for at in self._holds.get(match, ()) if at >= since), None)


def settle(chapter: Chapter, own: ServedTime, everybody: ServedTime) -> Change | None:
    """The entry that a match needs, if any, to be charged only for its own node's uptime."""
    try:
        *_, last = effects.steps(chapter.events)
    except Exception:  # The log is damaged. The node that loads it will set the match aside.
        return None
    kept = last.match.clocks
    if kept is None or kept.run or last.match.phase == "finished":
        return None
    until = own.held_at(chapter.match, kept.at) or everybody.end
    if (spent := own.between(kept.at, until)) == everybody.between(kept.at, until):
        return None
    change = Resumed(spent, "", at=until)
    match = timing.up_to(last.match, change)
    return effects.with_effect(change, match, last.data, last.latest, until)
