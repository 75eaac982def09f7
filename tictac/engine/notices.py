"""What a game tells its players about a change, beyond their new view."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from tictac.engine.naming import named
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Seat

Notices: TypeAlias = list[tuple[Seat | None, str, Mapping[str, Any]]]
"""Events for players, as (seat, event name, fields). A seat of None means everybody."""


def notices(game: AnyGame, before: Any, match: MatchState) -> Notices:
    """The game's messages and new achievements for the change from one state to the next."""
    items: Notices = []
    after = match.state
    for notice in game.notices(before, after):
        items.append((notice.seat, "message", {**notice.fields, "text": notice.text}))
    for earned in game.achievements(after):
        if earned not in game.achievements(before):
            fields = {"title": earned.title, "caption": earned.caption}
            items.append((earned.seat, "achievementAwarded", fields))
    for index, (seat, name, said) in enumerate(items):
        items[index] = seat, name, named(said, match)
    return items
