"""Tells a match's audience when one of its players drops, and when they are back."""

from tictac.cluster.messages import Caller, NameHolder, NameHolders
from tictac.matches import updates
from tictac.matches.audience import Group, SeatConnection, alone
from tictac.matches.live import LiveMatch
from tictac.rules.game import Seat


def announce_drops(live: LiveMatch) -> None:
    """Tell of each player who has dropped, and is not expected back at any moment."""
    if live.match.phase == "finished":
        return
    audience, now = live.audience, live.context.runtime.now()
    for connection in audience.players.values():
        if connection.caller is None and not connection.away and connection.quiet_until <= now:
            connection.away = audience.any_away = True
            seat = live.match.seat_of(connection.player)
            if seat is not None and (left := live.away().get(seat)) != 0:
                _tell(live, audience.groups(live.match), seat, False, left)


def seek_later_login(live: LiveMatch, conn: int) -> None:
    """This connection has closed. If it has a seat and has not moved, announce that seat.

    The command that took the seat may have been so late that its player had logged in again. That
    login was not told of the seat, and attaches to it now.
    """
    match, router = live.match, live.context.router
    for it in live.audience.players.values() if match.phase != "finished" else ():
        caller, seat = it.caller, match.seat_of(it.player)
        if caller is None or caller.conn != conn or seat is None or match.player(seat).moves:
            continue
        holder = NameHolder(it.name, it.player, it.stamp, match.id, False, device=it.device)
        news = NameHolders(router.name, [holder])
        live.send([(node, news) for node in (router.name, *router.links)])


def announce_return(live: LiveMatch, connection: SeatConnection, caller: Caller) -> None:
    audience, seat = live.audience, live.match.seat_of(connection.player)
    connection.away = False
    audience.any_away = any(it.away for it in audience.players.values())
    if seat is not None and live.match.phase != "finished":
        _tell(live, audience.groups(live.match, skip=caller.conn), seat, True)


def tell_earlier_login(live: LiveMatch, connection: SeatConnection, caller: Caller) -> None:
    """Two logins of a player meet at a seat. Have the earlier one closed, if it is still open.

    Their nodes see to that if they are linked. If not, it would get no updates, and never know.
    """
    bound, known, _ = connection.of_device(caller.device)
    if known == caller.stamp or (bound is not None and bound.node == caller.node):
        return
    if caller.stamp < known:
        node, stamp, connected = caller.node, known, bound is not None
    elif bound is not None:
        node, stamp, connected = bound.node, caller.stamp, True
    else:
        return
    name, match = connection.name, live.match.id
    seat = NameHolder(name, caller.player, stamp, match, connected, device=caller.device)
    live.send([(node, NameHolders(live.context.router.name, [seat]))])


def tell_arrival(live: LiveMatch, caller: Caller) -> None:
    """Tell somebody who has just come who is away. In the other modes, the state shows that."""
    if caller.mode == "text" and live.audience.any_away:
        for seat, left in live.away().items():
            _tell(live, [alone(caller, None)], seat, False, left)


def _tell(
    live: LiveMatch, groups: list[Group], seat: Seat, here: bool, left: float | None = None
) -> None:
    fields: dict[str, object] = {"from": live.match.player(seat).name, "here": here}
    if left is not None:
        fields["left"] = round(left)
    live.send(updates.event(live.match.id, groups, "presence", fields))
