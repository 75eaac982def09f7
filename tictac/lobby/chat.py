"""Chat in the lobby: its limits, and its way to every node."""

from tictac.cluster.messages import Caller, LobbySaid
from tictac.cluster.router import MessageRouter
from tictac.lobby.feed import LobbyFeed
from tictac.protocol.look_alikes import is_invisible
from tictac.rules.refusal import Refusal
from tictac.sessions.rate_limit import Bucket
from tictac.system.environment import Now

MAX_LENGTH = 300
"""The longest message, in characters."""
# Messages a second, and how many may come at once: from one connection, and from everybody.
TALKER_RATE, TALKER_BURST = 0.5, 5
LOBBY_RATE, LOBBY_BURST = 2.0, 20

INVISIBLE_NAME = Refusal("Your name can't be seen. To talk, log in under another.", "bad_name")


class LobbyChat:
    """Each message is written to every subscriber in the cluster, so the limits are tight.

    A node counts the messages of all nodes toward the lobby's limit, and refuses only its own
    clients'. Every subscriber therefore gets every message.
    """

    def __init__(self, router: MessageRouter, feed: LobbyFeed, now: Now) -> None:
        self._router = router
        self._feed = feed
        self._now = now
        self._lobby = Bucket(LOBBY_RATE, now(), least=LOBBY_BURST)
        self._talkers: dict[int, Bucket] = {}
        """The allowance of each open connection that has talked."""

    def say(self, caller: Caller, text: str) -> Refusal | None:
        if refusal := self._check(caller, text) or self._count(caller.conn):
            return refusal
        router, said = self._router, LobbySaid(caller.name, text)
        for node in router.links:
            if router.can_read(node, LobbySaid):
                router.send(node, said)
        self._feed.hear(said, skip=caller.conn)
        return None

    def hear(self, said: LobbySaid) -> None:
        """Take in a message from another node."""
        self._lobby.overdraw(1, self._now())
        self._feed.hear(said, skip=None)

    def forget(self, conn: int) -> None:
        self._talkers.pop(conn, None)

    def _check(self, caller: Caller, text: str) -> Refusal | None:
        if caller.conn not in self._feed:
            return Refusal("Enter the lobby with LOB before you talk there.", "not_watching")
        if is_invisible(caller.name):
            return INVISIBLE_NAME
        if len(text) > MAX_LENGTH:
            reason = f"A message in the lobby is at most {MAX_LENGTH} characters."
            return Refusal(reason, "bad_argument")
        return None

    def _count(self, conn: int) -> Refusal | None:
        now = self._now()
        talker = self._talkers.setdefault(conn, Bucket(TALKER_RATE, now, least=TALKER_BURST))
        if not talker.take(1, now):
            reason = f"Slow down: in the lobby, the most is a message every {1 / TALKER_RATE:g} s."
            return Refusal(reason, "limit")
        if not self._lobby.take(1, now):
            return Refusal("Too many are talking in the lobby. Try again in a moment.", "limit")
        return None
