"""A match's audience: its players, connected or not, and its observers."""

from collections.abc import Callable, Iterator, Mapping
from typing import Final, NamedTuple, TypeAlias

from tictac.cluster.messages import Call, Caller, NameHolder
from tictac.engine.state import MatchState, Player
from tictac.protocol.names import fold
from tictac.protocol.text import Mode
from tictac.rules.game import Seat

Group: TypeAlias = tuple[str, Mode, Seat | None, list[int]]
"""Connections that share a node, a mode and a view, and so share a message."""

HANDOVER: Final = 5.0
"""Seconds added to the grace period while a new connection takes an old one's place."""


KEPT_DEVICES: Final = 64
"""A seat remembers this many devices, and beyond that only those that are connected."""


class DeviceConnection(NamedTuple):
    """How one more of an account's devices is connected. The fields are SeatConnection's."""

    caller: Caller | None = None
    stamp: int = 0
    number: int = 0


def alone(caller: Caller, seat: Seat | None) -> Group:
    """The group that has just this connection."""
    return caller.node, caller.mode, seat, [caller.conn]


class SeatConnection:
    """How one seated player is connected to one match."""

    __slots__ = (
        "account", "away", "caller", "device", "ended", "name", "number", "others", "player",
        "quiet_until", "since", "stamp",
    )  # fmt: skip

    def __init__(self, player: str, name: str, since: float | None, account: bool = False) -> None:
        """`name` is the player's, folded."""
        self.player, self.name, self.account = player, name, account
        self.since = since
        """Since when the match has waited for the player to come back, or to confirm its ending."""
        self.caller: Caller | None = None
        """The player's connection, or None while they have none."""
        self.stamp = self.number = 0
        """The stamp and the number of the latest call that was admitted."""
        self.ended = False
        """Whether the match has finished."""
        self.quiet_until = 0.0
        """Until then the player is expected back at any moment, so nobody is told of the drop."""
        self.away = False
        """Whether the others are shown that the player has dropped."""
        self.device = ""
        """The device of `caller`, `stamp` and `number`. If any device is connected, this one is."""
        self.others: dict[str, DeviceConnection] | None = None
        """An account's other devices."""

    @property
    def holds_name(self) -> bool:
        """Whether the seat keeps the name from others.

        Once the match has ended, it does so only while its player is disconnected.
        """
        return not self.ended or self.caller is None

    def admit(self, call: Call) -> bool:
        """Bind the seat to the call's connection, and return True, unless the call is stale.

        A call is stale if a later login, or a later call of the same login, has been admitted.
        """
        caller = call.caller
        if caller.device != self.device and not self._turn_to(call):
            return False
        if caller.stamp != self.stamp:
            if caller.stamp < self.stamp:
                return False
            self.stamp, self.number = caller.stamp, 0
        if call.number:
            if call.number < self.number:
                return False
            self.number = call.number
        self.caller = caller
        if not self.ended:
            self.since = None
        return True

    def callers(self) -> list[Caller]:
        others = [it.caller for it in self.others.values()] if self.others else []
        return [it for it in (self.caller, *others) if it is not None]

    def of_device(self, device: str) -> DeviceConnection:
        if device == self.device:
            return DeviceConnection(self.caller, self.stamp, self.number)
        return (self.others or {}).get(device, DeviceConnection())

    def drop(self, is_gone: Callable[[Caller], bool]) -> bool:
        """Forget the connections that have closed. Returns whether the last one has just gone."""
        others = self.others or {}
        for device, it in others.items():
            if it.caller is not None and is_gone(it.caller):
                others[device] = it._replace(caller=None)
        if self.caller is None or not is_gone(self.caller):
            return False
        self.caller = None
        if connected := [device for device, it in others.items() if it.caller is not None]:
            self._swap(connected[0])
        return not connected

    def _turn_to(self, call: Call) -> bool:
        """Make the call's device the current one, unless the call is stale or a guest's."""
        caller = call.caller
        _, stamp, number = self.of_device(caller.device)
        if not caller.device or (caller.stamp, call.number or number) < (stamp, number):
            return False
        self._swap(caller.device)
        return True

    def _swap(self, device: str) -> None:
        others = self.others or {}
        if self.device:  # A guest's login ends when the player registers.
            others[self.device] = DeviceConnection(self.caller, self.stamp, self.number)
        self.caller, self.stamp, self.number = others.pop(device, DeviceConnection())
        for idle in [it for it in others if others[it].caller is None][:-KEPT_DEVICES]:
            del others[idle]
        self.device, self.others = device, others or None


class SeatIndex:
    """The seats in a node's matches, by folded name and match."""

    def __init__(self) -> None:
        self._by_name: dict[str, dict[str, SeatConnection]] = {}

    def add(self, match: str, connection: SeatConnection) -> None:
        self._by_name.setdefault(connection.name, {})[match] = connection

    def remove(self, match: str, connection: SeatConnection) -> None:
        seats = self._by_name.get(connection.name)
        if seats is not None and seats.get(match) is connection:
            del seats[match]
            if not seats:
                del self._by_name[connection.name]

    def named(self, name: str) -> Mapping[str, SeatConnection]:
        return self._by_name.get(name, {})

    def holders(self) -> Iterator[NameHolder]:
        for name, seats in self._by_name.items():
            for match, seat in seats.items():
                current = DeviceConnection(seat.caller, seat.stamp)
                devices = {seat.device: current, **(seat.others or {})}
                for device, it in devices.items() if seat.holds_name else ():
                    yield NameHolder(
                        name, seat.player, it.stamp, match, bool(it.caller), device=device
                    )


class Audience:
    """The players and observers of one match. A connection is one or the other, never both."""

    __slots__ = ("_index", "_match", "_observers", "any_away", "players")

    def __init__(self, match: str, index: SeatIndex) -> None:
        self.players: dict[str, SeatConnection] = {}
        self.any_away = False
        """False if no player is `away`. It spares most changes a search."""
        self._match = match
        self._index = index
        self._observers: dict[tuple[str, Mode], dict[int, Caller]] = {}

    def seat(self, player: Player, since: float | None = None) -> SeatConnection:
        connection = SeatConnection(player.id, fold(player.name), since, account=player.account)
        self.players[player.id] = connection
        self._index.add(self._match, connection)
        return connection

    def release(self, player: str) -> None:
        if (connection := self.players.pop(player, None)) is not None:
            self._index.remove(self._match, connection)

    def watch(self, caller: Caller) -> None:
        self.unwatch(caller.conn)
        self._observers.setdefault((caller.node, caller.mode), {})[caller.conn] = caller

    def unwatch(self, conn: int) -> bool:
        for key, callers in self._observers.items():
            if callers.pop(conn, None) is not None:
                if not callers:
                    del self._observers[key]
                return True
        return False

    def is_watching(self, conn: int) -> bool:
        return any(conn in callers for callers in self._observers.values())

    def is_attended(self) -> bool:
        """Whether any person is connected, as a player or an observer."""
        return bool(self._observers) or any(it.caller for it in self.players.values())

    def observer_count(self) -> int:
        return sum(map(len, self._observers.values()))

    def drop(self, conn: int, now: float, replaced: bool) -> None:
        """Forget a connection that has closed. If it is a player's, the grace period starts."""
        self.unwatch(conn)
        for connection in self.players.values():
            if connection.drop(lambda caller: caller.conn == conn):
                connection.since = connection.quiet_until = now + HANDOVER * replaced

    def drop_node(self, node: str, now: float) -> None:
        """Forget the connections of a node that has gone down."""
        self._observers = {key: rest for key, rest in self._observers.items() if key[0] != node}
        for connection in self.players.values():
            if connection.drop(lambda caller: caller.node == node):
                connection.since = connection.quiet_until = now

    def end(self, now: float) -> None:
        """Drop the observers of a finished match. Each player stays until they see the result."""
        self._observers = {}
        for connection in self.players.values():
            connection.ended = True
            if connection.since is None:
                connection.since = now

    def groups(self, match: MatchState, skip: int = -1) -> list[Group]:
        """Every connected player and observer, except connection `skip`."""
        groups: list[Group] = []
        for seat, player in enumerate(match.seats):
            if player is not None and (connection := self.players.get(player.id)) is not None:
                caller = connection.caller
                if caller is not None and caller.conn != skip:
                    groups.append((caller.node, caller.mode, seat, [caller.conn]))
                if connection.others is not None:
                    groups += [
                        alone(it, seat) for it in connection.callers()[1:] if it.conn != skip
                    ]
        if not self._observers:
            return groups
        for (node, mode), callers in self._observers.items():
            if conns := [conn for conn in callers if conn != skip]:
                groups.append((node, mode, None, conns))
        return groups

    def named(self, match: MatchState, name: str) -> list[Caller]:
        """The connections of the player or observer who has this folded name.

        A seat's name never leads to an observer, even if a bot or an absent player has the seat.
        """
        for player in filter(None, match.seats):
            if fold(player.name) == name:
                connection = self.players.get(player.id)
                return connection.callers() if connection else []
        groups = self._observers.values()
        return [it for callers in groups for it in callers.values() if fold(it.name) == name]
