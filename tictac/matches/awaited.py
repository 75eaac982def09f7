"""Publishes on the bus whom a match has begun to wait for, once that is committed."""

from collections.abc import Sequence
from typing import TypeAlias

from tictac.engine import seating
from tictac.matches.bus import ChallengeIssued, TurnChanged
from tictac.matches.live import LiveMatch

TurnMarks: TypeAlias = dict[str, str]
"""The accounts whose clocks run, by id, each with the mark of its turn."""


def publish_challenges(live: LiveMatch) -> None:
    match = live.match
    left = match.terms.expires if match.terms else 0
    _publish(
        live, [ChallengeIssued(live.game, match, name, left) for name in seating.awaited(match)]
    )


def publish_turns(live: LiveMatch, known: TurnMarks | None) -> TurnMarks:
    """Publish the turns of a slow match that are not `known`, and return those that there are.

    A turn lasts until its player moves, misses a move or is no longer waited for, or until its
    round closes. With None, as after a load, every turn is published as a possible repeat.
    """
    match, clocks, marks, begun = live.match, live.match.clocks, {}, []
    if clocks is None or match.phase != "playing":
        return {}
    for seat in clocks.running:
        if not (player := match.player(seat)).account:
            continue
        lap = 0 if match.round is None else match.lap
        mark = marks[player.id] = f"{len(player.moves)}.{clocks.seats[seat].missed}.{lap}"
        if known is None or known.get(player.id) != mark:
            connection = live.audience.players.get(player.id)
            here = connection is not None and connection.caller is not None
            left = live.timer.time_left(match, seat)
            begun.append(TurnChanged(live.game, match, seat, left, mark, known is None, here))
    _publish(live, begun)
    return marks


def _publish(live: LiveMatch, events: Sequence[TurnChanged | ChallengeIssued]) -> None:
    bus = live.context.bus
    if events and bus.on_awaited:
        live.context.journal.then(lambda: bus.announce(events))
