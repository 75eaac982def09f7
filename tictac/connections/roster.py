"""This node's connections, and delivery to their psockets."""

import heapq
import itertools
import secrets
from typing import Any

from msgspec import Struct

from tictac.actors.actor import Ref
from tictac.cluster.post import Post
from tictac.messages import Answer, Attached, Caller, Detach, Invite, Lost, PlayerPage, Update
from tictac.protocol.commands import ListPlayers
from tictac.protocol.names import fold


class Evict(Struct, frozen=True):
    """Close the connection, and tell the client why. `elsewhere` lists nodes to go to."""

    reason: str
    elsewhere: tuple[str, ...] = ()


class Reattach(Struct, frozen=True):
    """The player has a seat in this match, on that node."""

    match: str
    node: str


class Retry(Struct, frozen=True):
    """The cluster has changed, so lost matches may be back."""


class Roster:
    """Finds a psocket by its connection number, and a login by its folded name."""

    def __init__(self, post: Post) -> None:
        self.logins: dict[str, Caller] = {}
        self.subscriptions = 0
        self._post = post
        self._psockets: dict[int, Ref[Any]] = {}
        # From a random start, so that nothing meant for an earlier run reaches a stranger.
        self._numbers = itertools.count(secrets.randbits(62))
        post.on(Answer, self._to_one)
        post.on(Attached, self._to_one)
        post.on(Update, self._to_many)
        post.on(Lost, self._to_many)
        post.on(Invite, self._invite)

    def __len__(self) -> int:
        return len(self._psockets)

    def __contains__(self, conn: int) -> bool:
        return conn in self._psockets

    def enter(self, psocket: Ref[Any]) -> int:
        """Number a new connection."""
        conn = next(self._numbers)
        self._psockets[conn] = psocket
        return conn

    def log_in(self, name: str, caller: Caller) -> None:
        if caller.conn in self._psockets:
            self.logins[name] = caller

    def log_out(self, caller: Caller) -> None:
        """Free the name, unless another connection has resumed under it."""
        name = fold(caller.name)
        login = self.logins.get(name)
        if login is not None and login.conn == caller.conn:
            del self.logins[name]

    def leave(self, caller: Caller) -> None:
        self._psockets.pop(caller.conn, None)
        self.log_out(caller)

    def tell(self, conn: int, message: object) -> None:
        if (psocket := self._psockets.get(conn)) is not None:
            psocket.cast(message)

    def tell_all(self, message: object) -> None:
        for psocket in self._psockets.values():
            psocket.cast(message)

    def page(self, query: ListPlayers) -> PlayerPage:
        """One more player than the limit, so that the asker knows whether a page follows."""
        after = fold(query.after)
        names = heapq.nsmallest(query.limit + 1, (name for name in self.logins if name > after))
        entries = [(self.logins[name].name, self.logins[name].player) for name in names]
        return PlayerPage(entries, len(self.logins))

    def bounce(self, message: Answer | Attached) -> None:
        """Tell a match that the connection which it has just answered is gone."""
        if message.node:
            self._post.send(message.node, Detach(message.match, message.conn))

    def _invite(self, invite: Invite) -> None:
        login = self.logins.get(invite.name)
        if login is not None and login.player == invite.player:
            self.tell(login.conn, invite)

    def _to_one(self, message: Answer | Attached) -> None:
        psocket = self._psockets.get(message.conn)
        if psocket is not None:
            psocket.cast(message)
        else:
            self.bounce(message)

    def _to_many(self, message: Update | Lost) -> None:
        for conn in message.conns:
            psocket = self._psockets.get(conn)
            if psocket is not None:
                psocket.cast(message)
