"""This node's subscribers to the lobby, and what they are sent."""

import asyncio
import functools
import logging
from collections import deque

from tictac.cluster.messages import Call, CallReply, LobbySaid
from tictac.lobby.follower import LobbyFollower
from tictac.lobby.page import LobbyPage
from tictac.protocol.names import fold
from tictac.protocol.text import Mode, to_event
from tictac.sessions.registry import SessionRegistry, SharedUpdate
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

KEPT_MESSAGES = 30


class LobbyFeed:
    """Follows the lobby for as long as this node has a subscriber.

    Invariant: a subscriber is sent a whole page, and then every change to it, in order. A psocket
    drops none of them, and closes the connection of a client that falls too far behind.
    """

    def __init__(self, follower: LobbyFollower, sessions: SessionRegistry) -> None:
        self._follower = follower
        self._sessions = sessions
        self._subscribers: dict[int, None] = {}
        self._waiting: dict[int, Call] = {}
        """The calls of LOB that wait for the first page, by connection."""
        self._page: LobbyPage | None = None
        self._chat: deque[LobbySaid] = deque(maxlen=KEPT_MESSAGES)
        self._replies: dict[Mode, str] = {}
        """The reply to LOB in each mode that has been asked for since the last change."""
        self._tasks = TaskSet(lambda error: log.error("The lobby stopped.", exc_info=error))
        self._following: asyncio.Task[None] | None = None

    def __contains__(self, conn: int) -> bool:
        return conn in self._subscribers

    def subscribe(self, call: Call) -> None:
        """Answer the call with the page, as soon as there is one, and then send its changes."""
        if self._following is None or self._following.done():
            self._following = self._tasks.start(self._follower.follow(self._publish))
        if self._page is None:
            self._waiting[call.caller.conn] = call
        else:
            self._admit(call, self._page)

    def unsubscribe(self, conn: int) -> None:
        if self._following is None:
            return
        self._subscribers.pop(conn, None)
        self._waiting.pop(conn, None)
        if not (self._subscribers or self._waiting):
            self._following.cancel()
            self._following = self._page = None

    def hear(self, said: LobbySaid, skip: int | None) -> None:
        """Keep a chat message for newcomers, and send it to every subscriber but `skip`."""
        self._chat.append(said)
        self._replies.clear()
        fields = {"from": said.name, "text": said.text}
        update = SharedUpdate(lambda mode: to_event(mode, "-", "lobbyMessage", fields))
        sender, sessions = fold(said.name), self._sessions
        for conn in self._subscribers:
            if conn != skip and sender not in sessions.blocked_by(conn):
                sessions.tell(conn, update)

    def _publish(self, page: LobbyPage) -> None:
        before, self._page = self._page, page
        if page != before:
            self._replies.clear()
            if before is not None:
                self._send(SharedUpdate(functools.partial(page.changes_since, before)))
        waiting, self._waiting = self._waiting, {}
        for call in waiting.values():
            self._admit(call, page)

    def _admit(self, call: Call, page: LobbyPage) -> None:
        conn, mode = call.caller.conn, call.caller.mode
        blocked = self._sessions.blocked_by(conn)
        if blocked and any(fold(it.name) in blocked for it in self._chat):
            reply = page.reply(mode, [it for it in self._chat if fold(it.name) not in blocked])
        elif (reply := self._replies.get(mode, "")) == "":
            reply = self._replies[mode] = page.reply(mode, self._chat)
        self._subscribers[conn] = None
        self._sessions.deliver(CallReply(conn, call.number, reply))

    def _send(self, update: SharedUpdate) -> None:
        for conn in self._subscribers:
            self._sessions.tell(conn, update)
