"""What everybody at a match is told of a change. Builds the letters, and sends none."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from tictac.matches.audience import Group
from tictac.matches.journal import Letter
from tictac.matches.scene import Scene
from tictac.matches.table import Table
from tictac.messages import Update
from tictac.protocol.text import to_event
from tictac.rules.game import Seat

News: TypeAlias = list[tuple[Seat | None, str, Mapping[str, str]]]
"""For whom, which event, and its fields."""


def aftermath(scene: Scene, items: News, groups: list[Group]) -> list[Letter]:
    """What follows a change's state: its news, and then the end of the match if it has come."""
    letters: list[Letter] = []
    for seat, name, fields in items:
        hearers = [group for group in groups if seat in (None, group[2])]
        letters += event(scene.table.id, hearers, name, fields)
    return letters + match_finished(scene, groups) if scene.table.phase == "finished" else letters


def match_finished(scene: Scene, groups: Iterable[Group]) -> list[Letter]:
    table = scene.table
    return [
        (node, Update(conns, table.id, mode, scene.finished(seat, mode), table.seq, True))
        for node, mode, seat, conns in groups
    ]


def event(
    match: str, groups: Iterable[Group], name: str, fields: Mapping[str, str]
) -> list[Letter]:
    return [
        (node, Update(conns, match, mode, to_event(mode, match, name, fields)))
        for node, mode, _, conns in groups
    ]


def news(scene: Scene, before: Table) -> News:
    """The notices and new achievements of a change."""
    game, state = scene.game, scene.table.state
    items: News = []
    for notice in game.notices(before.state, state):
        items.append((notice.seat, "message", {**notice.fields, "text": notice.text}))
    for feat in game.achievements(state):
        if feat not in game.achievements(before.state):
            fields = {"title": feat.title, "caption": feat.caption}
            items.append((feat.seat, "achievementAwarded", fields))
    return items
