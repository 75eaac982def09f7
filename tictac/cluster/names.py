"""Cluster-wide names: claimed by asking every node, and reconciled when nodes meet."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from tictac.cluster.asking import Asking
from tictac.cluster.post import Post
from tictac.connections.roster import Evict, Reattach, Roster
from tictac.matches.audience import SeatIndex
from tictac.messages import Caller, Claim, Holder, Holders, Standing
from tictac.protocol.names import fold

HOLDERS_A_MESSAGE = 1000


@dataclass(eq=False)
class _Bid:
    claim: Claim
    beaten: bool = False
    newcomers: set[str] = field(default_factory=set)
    """Nodes that came up too late to be asked."""
    heard: list[tuple[Holder, str]] = field(default_factory=list)
    """Holders of the name, with their nodes, who were announced during the bid."""


class Names:
    """Of rivals who can reach each other, exactly one gets a name.

    Each rival's claim reaches the other's node. If it finds the other still bidding, the better
    claim beats the worse; if it finds the other logged in, it loses. A bid counts as a login when
    nodes meet: what would have been said about it then is said once it has won.
    """

    def __init__(self, post: Post, asking: Asking, roster: Roster, seats: SeatIndex) -> None:
        self._post = post
        self._asking = asking
        self._roster = roster
        self._seats = seats
        self._bids: dict[str, list[_Bid]] = {}
        self._stamp = 0
        asking.on(Claim, self._standing)
        post.on(Holders, self._reconcile)

    async def log_in(self, caller: Caller, resuming: bool) -> tuple[Caller, dict[str, str]] | None:
        """The stamped login and its matches with their owners, or None if the name is taken."""
        name = fold(caller.name)
        bid = _Bid(Claim(name, caller.player, self._next_stamp(), caller.node))
        self._bids.setdefault(name, []).append(bid)
        try:
            standings = await self._asking.everybody(bid.claim, Standing)
        finally:
            self._bids[name].remove(bid)
            if not self._bids[name]:
                del self._bids[name]
        if not _wins(bid, standings.values()) or not self._may_replace(name, caller):
            return None
        # Later than any login that a reachable node knows of, whatever their clocks say.
        stamp = self._next_stamp(max(standing.stamp for standing in standings.values()))
        caller = replace(caller, stamp=stamp)
        holders = [Holder(name, caller.player, stamp)]
        if resuming:
            self._post.broadcast(Holders(caller.node, holders))
        else:
            self.announce(bid.newcomers, holders)
        self._roster.log_in(name, caller)
        for holder, node in bid.heard:
            self._settle(holder, node)
        return caller, {match: node for node, found in standings.items() for match in found.matches}

    def introduce(self, node: str) -> None:
        """Tell a node that has just come up of every name that is held here."""
        for bids in self._bids.values():
            for bid in bids:
                bid.newcomers.add(node)
        logins = self._roster.logins.items()
        holders = [Holder(name, caller.player, caller.stamp) for name, caller in logins]
        self.announce([node], [*holders, *self._seats.holders()])

    def announce(self, nodes: Iterable[str], holders: list[Holder]) -> None:
        for node in nodes:
            for start in range(0, len(holders), HOLDERS_A_MESSAGE):
                part = holders[start : start + HOLDERS_A_MESSAGE]
                self._post.send(node, Holders(self._post.name, part))

    def _may_replace(self, name: str, caller: Caller) -> bool:
        login = self._roster.logins.get(name)
        return login is None or login.player == caller.player

    def _next_stamp(self, after: int = 0) -> int:
        self._stamp = max(self._stamp + 1, after + 1, time.time_ns())
        return self._stamp

    def _standing(self, claim: Claim) -> Standing:
        outbid = False
        for bid in self._bids.get(claim.name, ()):
            if bid.claim.player == claim.player:
                continue
            if (bid.claim.stamp, bid.claim.node) < (claim.stamp, claim.node):
                outbid = True
            else:
                bid.beaten = True
        login, seats = self._roster.logins.get(claim.name), self._seats.named(claim.name)
        own = {match: seat for match, seat in seats.items() if seat.player == claim.player}
        return Standing(
            stamp=max([self._stamp, *(seat.stamp for seat in own.values())]),
            yours=bool(own) or (login is not None and login.player == claim.player),
            connected=login is not None and login.player != claim.player,
            reserved=outbid or any(s.holds_name and m not in own for m, s in seats.items()),
            matches=list(own),
        )

    def _reconcile(self, message: Holders) -> None:
        for holder in message.holders:
            for bid in self._bids.get(holder.name, ()):
                bid.heard.append((holder, message.node))
            self._settle(holder, message.node)

    def _settle(self, holder: Holder, node: str) -> None:
        """Of two players the earlier keeps a name, and of one player's logins the later.

        Stamps tie when both were made from that of a node whose clock is ahead.
        """
        login = self._roster.logins.get(holder.name)
        if login is None:
            return
        if login.player != holder.player:
            if (login.stamp, login.player) > (holder.stamp, holder.player):
                self._roster.tell(login.conn, Evict("name_taken"))
        elif holder.match and login.stamp >= holder.stamp:
            self._roster.tell(login.conn, Reattach(holder.match, node))
        elif (login.stamp, login.node) < (holder.stamp, node):
            self._roster.tell(login.conn, Evict("replaced"))


def _wins(bid: _Bid, standings: Iterable[Standing]) -> bool:
    found = list(standings)
    if any(standing.connected for standing in found):
        return False
    if any(standing.yours for standing in found):
        return True
    return not bid.beaten and not any(standing.reserved for standing in found)
