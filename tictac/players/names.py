"""Names that are unique in the cluster: claimed from every node, and compared when nodes link."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from tictac.cluster.messages import Caller, NameClaim, NameHolder, NameHolders, NameStatus
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.matches.audience import SeatIndex
from tictac.protocol.names import fold
from tictac.sessions.registry import CloseConnection, Reattach, SessionRegistry
from tictac.store.records.request import RecordsAwayError
from tictac.system.environment import TimeSource

HOLDERS_A_MESSAGE = 1000
MANY_CLAIMS = 16


@dataclass(eq=False)
class _PendingClaim:
    """A NameClaim of this node that is waiting for the other nodes' answers."""

    claim: NameClaim
    beaten: bool = False
    """Whether an earlier claim by another player has arrived meanwhile."""
    newcomers: list[str] = field(default_factory=list)
    """Nodes that came up too late to be asked."""
    announced: list[tuple[NameHolder, str]] = field(default_factory=list)
    """Holders of the name, with their nodes, who were announced while the claim was pending."""


@dataclass(frozen=True, slots=True)
class Login:
    """A claim that has won."""

    caller: Caller
    """It has its new stamp."""
    seats: dict[str, str]
    """The owner of each match in which the player has a seat."""
    unasked: tuple[str, ...]
    """The members that did not answer."""


@dataclass
class NameRegistry:
    """Gives each name to one player. Of rivals whose nodes are linked, exactly one gets it.

    To log in, a node sends a NameClaim to every node. If a rival's claim is still pending there,
    the earlier claim wins. If the rival has logged in, the claim loses. Nodes that were not linked
    may each give a name out, so they exchange their holders when they link, and the later login is
    closed. A claim that is pending at that moment joins the exchange as soon as it has won.

    The records have decided who holds an account's name, so its claims always win.
    """

    router: MessageRouter
    queries: ClusterQueries
    sessions: SessionRegistry
    seats: SeatIndex
    time: TimeSource
    kept_for: Callable[[str], set[str]] = lambda name: set()
    """The ids of those for whom a tournament keeps a folded name. node/club/ sets this."""
    _pending: dict[str, list[_PendingClaim]] = field(default_factory=dict)
    _stamp: int = 0

    def has_many_claims(self) -> bool:
        """Whether logins are piling up here, because the other nodes are slow to answer."""
        return len(self._pending) >= MANY_CLAIMS

    async def log_in(self, caller: Caller, resuming: bool) -> Login | None:
        """Claim the caller's name, and log in. Returns None if the name is taken.

        Raises RecordsAwayError for an unchecked login whose seats may be an account's.
        """
        name = fold(caller.name)
        claim = NameClaim(name, caller.player, self._next_stamp(), caller.node, caller.device)
        pending = _PendingClaim(claim)
        self._pending.setdefault(name, []).append(pending)
        try:
            statuses = await self.queries.ask_all(pending.claim, NameStatus)
        finally:
            self._pending[name].remove(pending)
            if not self._pending[name]:
                del self._pending[name]
        if not caller.device and not (_wins(pending, statuses.values()) and self._is_free(claim)):
            return None
        if not caller.checked and any(status.account for status in statuses.values()):
            raise RecordsAwayError
        # The stamp must exceed that of any login on a reachable node, whatever the clocks say.
        stamp = self._next_stamp(max(status.stamp for status in statuses.values()))
        caller = replace(caller, stamp=stamp)
        for node in [*self.router.links, caller.node] if resuming else pending.newcomers:
            self.announce([node], [_holder(name, caller, late=node not in statuses)])
        self.sessions.log_in(name, caller)
        for holder, node in pending.announced:
            self._resolve(holder, node)
        seats = {match: node for node, found in statuses.items() for match in found.matches}
        return Login(caller, seats, tuple(self.queries.missing(statuses)) if resuming else ())

    def introduce(self, node: str) -> None:
        """Tell a node that has just come up of every name that is held here."""
        for rivals in self._pending.values():
            for pending in rivals:
                if node not in pending.newcomers:
                    pending.newcomers.append(node)
        named = self.sessions.named
        holders = [_holder(name, it, True) for name in self.sessions.logins for it in named(name)]
        self.announce([node], [*holders, *self.seats.holders()])

    def announce(self, nodes: Iterable[str], holders: list[NameHolder]) -> None:
        for node in nodes:
            for start in range(0, len(holders), HOLDERS_A_MESSAGE):
                part = holders[start : start + HOLDERS_A_MESSAGE]
                self.router.send(node, NameHolders(self.router.name, part))

    def _is_free(self, claim: NameClaim) -> bool:
        """Whether no login here keeps a guest from the name. Their own earlier one does not."""
        login = self.sessions.logins.get(claim.name)
        return login is None or (login.player == claim.player and not login.device)

    def _next_stamp(self, after: int = 0) -> int:
        self._stamp = max(self._stamp + 1, after + 1, self.time.wall_ns())
        return self._stamp

    def status_of(self, claim: NameClaim) -> NameStatus:
        """This node's answer to a claim. A later rival that is pending here is marked as beaten."""
        outranked = False
        for pending in self._pending.get(claim.name, ()):
            if pending.claim.player == claim.player:
                continue
            if pending.claim.device or (pending.claim.stamp, pending.claim.node) < (
                claim.stamp,
                claim.node,
            ):
                outranked = True
            else:
                pending.beaten = True
        login, seats = self.sessions.logins.get(claim.name), self.seats.named(claim.name)
        own = {match: seat for match, seat in seats.items() if seat.player == claim.player}
        kept = self.kept_for(claim.name)
        held = any(seat.holds_name and match not in own for match, seat in seats.items())
        return NameStatus(
            stamp=max(
                [self._stamp, *(seat.of_device(claim.device).stamp for seat in own.values())]
            ),
            yours=bool(own)
            or claim.player in kept
            or (login is not None and login.player == claim.player),
            connected=not self._is_free(claim),
            reserved=outranked or held or bool(kept - {claim.player}),
            matches=list(own),
            account=any(seat.account for seat in own.values()),
        )

    def reconcile(self, message: NameHolders) -> None:
        """Resolve conflicts between announced holders and the logins on this node."""
        for holder in message.holders:
            for pending in self._pending.get(holder.name, ()):
                pending.announced.append((holder, message.node))
            self._resolve(holder, message.node)

    def _resolve(self, holder: NameHolder, node: str) -> None:
        for login in self.sessions.named(holder.name):
            if (order := _settle(login, holder, node)) is not None:
                self.sessions.tell(login.conn, order)


def _holder(name: str, login: Caller, late: bool) -> NameHolder:
    return NameHolder(name, login.player, login.stamp, late=late, device=login.device)


def _settle(login: Caller, holder: NameHolder, node: str) -> CloseConnection | Reattach | None:
    """What to tell a login, given a holder of the same name on `node`.

    An account keeps its name, and of two guests the earlier does. Of two logins with one token, the
    later stays. If the holder is a seat of the same player, the login is attached to its match. Two
    stamps can be equal when both were derived from the stamp of a node whose clock is ahead, so the
    player id or the node breaks the tie.
    """
    if not login.device and holder.device and not holder.match:
        return CloseConnection("name_taken")
    if login.player != holder.player:
        is_later = (login.stamp, login.player) > (holder.stamp, holder.player)
        return CloseConnection("name_taken") if is_later and not login.device else None
    if login.device != holder.device:
        return Reattach(holder.match, node) if holder.match and login.device else None
    if holder.match and login.stamp >= holder.stamp:
        return Reattach(holder.match, node)
    if not holder.connected:
        # The seat's last login is gone, and may only seem later because its node's clock is ahead.
        # A client that is dropped with no reason logs in again, with a higher stamp.
        return CloseConnection("")
    is_earlier = (login.stamp, login.node) < (holder.stamp, node)
    doubtful = holder.late or bool(holder.match)
    return CloseConnection("replaced", doubtful=doubtful) if is_earlier else None


def _wins(pending: _PendingClaim, statuses: Collection[NameStatus]) -> bool:
    if any(status.connected for status in statuses):
        return False
    if any(status.yours for status in statuses):
        return True
    return not pending.beaten and not any(status.reserved for status in statuses)
