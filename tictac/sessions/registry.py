"""This node's connections, and delivery to their psockets."""

import bisect
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from tictac.actors.actor import Ref
from tictac.cluster import messages as msg
from tictac.cluster.router import MessageRouter
from tictac.protocol.commands import ListPlayers
from tictac.protocol.names import fold
from tictac.protocol.text import Mode
from tictac.sessions.counters import CommandCounters
from tictac.system.environment import RandomSource

_BLOCKABLE: Final = ("message", "challenged", "expired", "rematchOffered")
"""The events that don't reach a player who has blocked their sender."""
_NOBODY: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Rights:
    """What the records say of a login. Sent to its psocket, it also marks the login as checked."""

    muted: bool = False
    blocked: frozenset[str] = frozenset()
    """The folded names of those from whom the player wants to hear nothing."""


@dataclass(frozen=True, slots=True)
class LoggedIn:
    """Tells a psocket that CON or REG succeeded. `seats` has the owners of the player's matches."""

    number: int
    caller: msg.Caller
    token: str
    seats: dict[str, str]
    rights: Rights | None = None
    unasked: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CloseConnection:
    """Close the connection, and tell the client why. `elsewhere` lists nodes to go to."""

    reason: str
    elsewhere: tuple[str, ...] = ()
    doubtful: bool = False
    """For `replaced`: only two nodes' clocks say that the other login is the later."""
    logged_out: str = ""
    """Why the login is no longer valid, if it is not: `banned` or `revoked`."""


@dataclass(frozen=True, slots=True)
class Reattach:
    """Tells a psocket that its player has a seat in this match, on that node."""

    match: str
    node: str


@dataclass(frozen=True, slots=True)
class RetryAttach:
    """Tells a psocket that the cluster has changed, so its lost matches may be back."""

    matches: frozenset[str] | None = None
    """If given, the only matches that have come back."""


class SharedUpdate(dict[Mode, str]):
    """An update about no match, for many psockets. Each looks up the payload for its own mode.

    A payload is written when the first psocket needs it.
    """

    def __init__(self, write: Callable[[Mode], str]) -> None:
        self._write = write

    def __missing__(self, mode: Mode) -> str:
        return self.setdefault(mode, self._write(mode))


class SessionRegistry:
    """Finds a psocket by its connection number, and a login by its folded name."""

    def __init__(self, router: MessageRouter, random: RandomSource) -> None:
        self.logins: dict[str, msg.Caller] = {}
        """The first login under each name. `named` has an account's others too."""
        self._blocks: dict[int, frozenset[str]] = {}
        """The `blocked` of each connection's Rights, where there are any."""
        self._further: dict[str, list[msg.Caller]] = {}
        self.counters = CommandCounters()
        self.draining = False
        """Whether this node is being drained, and so sends its clients to other nodes."""
        self.on_logins_changed: Callable[[], None] = lambda: None
        self.on_leave: Callable[[int], None] = lambda conn: None
        """Called with each connection that closes. node/wiring.py sets both callbacks."""
        self._names: list[str] = []
        """The keys of `logins`, sorted, so that a page can be read without a scan."""
        self._router = router
        self._psockets: dict[int, Ref[Any]] = {}
        # Start at random, so that a message meant for a connection of an earlier run of this node
        # can't reach a new client.
        self.numbers = itertools.count(random.getrandbits(62))

    def __len__(self) -> int:
        return len(self._psockets)

    def enter(self, conn: int, psocket: Ref[Any]) -> Ref[Any]:
        """Register a new connection. Its transport shares the reference, which saves memory."""
        return self._psockets.setdefault(conn, psocket)

    def named(self, name: str) -> list[msg.Caller]:
        """The logins under a folded name. Only an account can have several."""
        return [self.logins[name], *self._further.get(name, ())] if name in self.logins else []

    def log_in(self, name: str, caller: msg.Caller) -> None:
        """Record a login, in place of any that it replaces."""
        if caller.conn in self._psockets:
            beside = [
                it
                for it in self.named(name)
                if it.player == caller.player
                and caller.device
                and it.device not in ("", caller.device)
            ]
            self._set_logins(name, [*beside, caller])

    def log_out(self, caller: msg.Caller) -> None:
        """Free the name, unless another connection has it too, or has resumed under it."""
        logins = self.named(name := fold(caller.name))
        if len(others := [it for it in logins if it.conn != caller.conn]) < len(logins):
            self._set_logins(name, others)

    def _set_logins(self, name: str, logins: list[msg.Caller]) -> None:
        self._further.pop(name, None)
        if not logins:
            del self.logins[name]
            del self._names[bisect.bisect_left(self._names, name)]
        else:
            if name not in self.logins:
                bisect.insort(self._names, name)
            self.logins[name] = logins[0]
            if len(logins) > 1:
                self._further[name] = logins[1:]
        self.on_logins_changed()

    def leave(self, caller: msg.Caller) -> None:
        self._psockets.pop(caller.conn, None)
        self._blocks.pop(caller.conn, None)
        self.log_out(caller)
        self.on_leave(caller.conn)

    def note_blocks(self, conn: int, names: frozenset[str]) -> None:
        if names:
            self._blocks[conn] = names
        else:
            self._blocks.pop(conn, None)

    def blocked_by(self, conn: int) -> frozenset[str]:
        """The folded names from which a connection is to get nothing."""
        return self._blocks.get(conn, _NOBODY)

    def tell(self, conn: int, message: object) -> None:
        if (psocket := self._psockets.get(conn)) is not None:
            psocket.cast(message)

    def tell_all(self, message: object) -> None:
        for psocket in self._psockets.values():
            psocket.cast(message)

    def page(self, query: ListPlayers) -> msg.NodePlayers:
        """This node's part of WHO. One entry beyond the limit shows that another page follows."""
        start = bisect.bisect_right(self._names, fold(query.after))
        names = self._names[start : start + query.limit + 1]
        entries = [(self.logins[name].name, self.logins[name].player) for name in names]
        return msg.NodePlayers(entries, len(self.logins))

    def report_gone(self, message: msg.CallReply | msg.Attached) -> None:
        """Tell a match that the connection which it has just replied to is gone."""
        if message.node:
            self._router.send(message.node, msg.Detach(message.match, message.conn))

    def notify(self, event: msg.PlayerEvent) -> None:
        can_block = event.event in _BLOCKABLE or event.fields.get("offer") == "challenge"
        sender = fold(event.fields.get("from", "")) if can_block else ""
        for login in self.named(event.name):
            if event.player in ("", login.player) and sender not in self.blocked_by(login.conn):
                self.tell(login.conn, event)

    def invite(self, it: msg.RematchInvite) -> None:
        fields = {"from": it.sender}
        self.notify(msg.PlayerEvent(it.name, it.player, it.match, "rematchOffered", fields))

    def deliver(self, message: msg.CallReply | msg.Attached) -> None:
        psocket = self._psockets.get(message.conn)
        if psocket is not None:
            psocket.cast(message)
        else:
            self.report_gone(message)

    def deliver_chat(self, chat: msg.ChatUpdate) -> None:
        for conn in chat.update.conns:
            if chat.sender not in self.blocked_by(conn):
                self.tell(conn, chat.update)

    def deliver_to_each(self, message: msg.Update | msg.SubscriptionLost) -> None:
        for conn in message.conns:
            psocket = self._psockets.get(conn)
            if psocket is not None:
                psocket.cast(message)
