"""Who is at a match: its players, present or not, and its observers."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from tictac.matches.table import Table
from tictac.messages import Call, Caller, Holder
from tictac.protocol.names import fold
from tictac.protocol.text import Mode
from tictac.rules.game import Seat

Group: TypeAlias = tuple[str, Mode, Seat | None, list[int]]
"""Connections that share a node, a mode and a view, and so share a message."""

HANDOVER = 5.0
"""Seconds added to the grace period while a new connection takes an old one's place."""


class Presence:
    """One player's connection to one match."""

    __slots__ = ("caller", "ended", "name", "number", "player", "since", "stamp")

    def __init__(self, player: str, name: str, since: float | None) -> None:
        self.player = player
        self.name = name
        self.caller: Caller | None = None
        self.stamp = 0
        self.number = 0
        self.since = since
        """Since when the match has waited for them: to come back, or to confirm the ending."""
        self.ended = False

    @property
    def holds_name(self) -> bool:
        return not self.ended or self.caller is None

    def admit(self, call: Call) -> bool:
        """Bind the seat to the caller, unless the call is from a replaced login or overtaken."""
        caller = call.caller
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


class SeatIndex:
    """The seats in a node's matches, by folded name and match."""

    def __init__(self) -> None:
        self._by_name: dict[str, dict[str, Presence]] = {}

    def add(self, match: str, presence: Presence) -> None:
        self._by_name.setdefault(presence.name, {})[match] = presence

    def remove(self, match: str, presence: Presence) -> None:
        seats = self._by_name.get(presence.name)
        if seats is not None and seats.get(match) is presence:
            del seats[match]
            if not seats:
                del self._by_name[presence.name]

    def named(self, name: str) -> Mapping[str, Presence]:
        return self._by_name.get(name, {})

    def holders(self) -> Iterator[Holder]:
        for name, seats in self._by_name.items():
            for match, seat in seats.items():
                if seat.holds_name:
                    yield Holder(name, seat.player, seat.stamp, match)


class Audience:
    """Invariant: a connection is a player's or an observer's, never both."""

    __slots__ = ("_index", "_match", "_observers", "players")

    def __init__(self, match: str, index: SeatIndex) -> None:
        self.players: dict[str, Presence] = {}
        self._match = match
        self._index = index
        self._observers: dict[tuple[str, Mode], dict[int, Caller]] = {}

    def seat(self, player: str, name: str, since: float | None = None) -> Presence:
        presence = self.players[player] = Presence(player, fold(name), since)
        self._index.add(self._match, presence)
        return presence

    def release(self, player: str) -> None:
        if (presence := self.players.pop(player, None)) is not None:
            self._index.remove(self._match, presence)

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

    def observer_count(self) -> int:
        return sum(map(len, self._observers.values()))

    def drop(self, conn: int, now: float, replaced: bool) -> None:
        """A connection has closed."""
        self.unwatch(conn)
        for presence in self.players.values():
            if presence.caller is not None and presence.caller.conn == conn:
                presence.caller, presence.since = None, now + HANDOVER * replaced

    def drop_node(self, node: str, now: float) -> None:
        """All of a node's connections are out of reach."""
        self._observers = {key: rest for key, rest in self._observers.items() if key[0] != node}
        for presence in self.players.values():
            if presence.caller is not None and presence.caller.node == node:
                presence.caller, presence.since = None, now

    def end(self, now: float) -> None:
        """The match is over: observers go, and each player stays until they have heard."""
        self._observers = {}
        for presence in self.players.values():
            presence.ended = True
            if presence.since is None:
                presence.since = now

    def groups(self, table: Table, skip: int = -1) -> list[Group]:
        """Everybody who is there, except connection `skip`."""
        groups: list[Group] = []
        for seat, player in enumerate(table.seats):
            if player is not None and (presence := self.players.get(player.id)) is not None:
                caller = presence.caller
                if caller is not None and caller.conn != skip:
                    groups.append((caller.node, caller.mode, seat, [caller.conn]))
        for (node, mode), callers in self._observers.items():
            if conns := [conn for conn in callers if conn != skip]:
                groups.append((node, mode, None, conns))
        return groups

    def named(self, name: str) -> Caller | None:
        """The connection of somebody who is there, by folded name."""
        for presence in self.players.values():
            if presence.name == name:
                return presence.caller
        watching = (caller for callers in self._observers.values() for caller in callers.values())
        return next((caller for caller in watching if fold(caller.name) == name), None)
