"""Finds leaks in the lines that a change adds to a view's log.

Games keep their log in the state, where `resample_hidden` leaves it alone, so comparing views finds
nothing. A new line is therefore judged as a notice is, with the log left out of each comparison.
"""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from tictac.engine.naming import named
from tictac.engine.notices import Notices
from tictac.engine.state import MatchState
from tictac.testing.notice_leaks import Flat, NoticeCheck


class LogCheck(NoticeCheck):
    """Checks the lines that one change adds to one viewer's log."""

    def _told(self, before: MatchState, after: MatchState) -> Notices:
        added = Counter(self._lines(after)) - Counter(self._lines(before))
        return [(None, "log", {"text": named(line, after)}) for line in added]

    def _is_plainly_public(self, told: Notices) -> bool:
        return False

    def _seen(self, match: MatchState) -> dict[str, Any]:
        seen = super()._seen(match)
        view = seen["view"]
        caption = "" if view.caption in view.log else view.caption
        return seen | {"view": replace(view, log=(), caption=caption)}

    def _flat(self, match: MatchState) -> Flat:
        lines = set(self._lines(match))
        return {at: value for at, value in super()._flat(match).items() if value not in lines}

    def _lines(self, match: MatchState) -> list[str]:
        return list(self._game.view(match.state, self._viewer).log)
