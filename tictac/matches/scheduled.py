"""Begins or discards a match that the server has made for a tournament.

Such a match is stored before anybody hears of it. Its tournament then accepts one match for each
pairing, so a crash at any point can only leave a spare one, which is discarded unseen.
"""

from msgspec import Struct

from tictac.cluster.messages import NameHolder, NameHolders
from tictac.engine.events import Begun, InvitationExpired
from tictac.matches.live import LiveMatch
from tictac.matches.updates import to_player
from tictac.protocol.names import fold


class Fate(Struct, frozen=True):
    """Tells a match actor whether its tournament has accepted the match."""

    accepted: bool


def settle(live: LiveMatch, fate: Fate) -> None:
    """Discard the match, or begin it and have its players' connections attach to it."""
    router, match = live.context.router, live.match
    if match.phase != "waiting" or (place := match.tournament) is None:
        return
    if not fate.accepted or live.change(Begun()) is not None:
        live.change(InvitationExpired())
        return
    live.is_provisional = False
    live.seat_players()
    if live.match.phase == "finished":
        live.audience.end(live.context.runtime.now())
    players = [it for it in match.seats if it]
    fields: dict[str, object] = {"tournament": place.id, "round": place.round}
    for it in players:
        live.send(to_player(router, it.name, it.id, match.id, "paired", fields))
    seats = NameHolders(
        router.name, [NameHolder(fold(it.name), it.id, 0, match.id) for it in players]
    )
    live.send([(node, seats) for node in (router.name, *router.links)])


def is_deserted(live: LiveMatch) -> bool:
    """Whether a tournament's match has seen no move, and none of its players is connected."""
    match = live.match
    if match.tournament is None or match.is_slow or any(it.moved for it in match.leavers):
        return False
    is_attended = any(it.caller for it in live.audience.players.values())
    return not (is_attended or any(it.moves for it in match.seats if it))
