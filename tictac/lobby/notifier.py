"""Tells the nodes that show the lobby when this node's share of it has changed."""

from tictac.cluster.messages import LobbyPart, LobbyStale, NotifyOnce
from tictac.cluster.router import MessageRouter


class LobbyNotifier:
    """Answers each NotifyOnce with one LobbyStale, at the next change.

    The note says nothing of the change, so it need not wait for a commit. A node that has lost its
    subscribers does not ask again, and so is sent no more than one note.
    """

    def __init__(self, router: MessageRouter) -> None:
        self._router = router
        self._asking: dict[LobbyPart, dict[str, None]] = {"matches": {}, "players": {}}

    def remember(self, request: NotifyOnce) -> None:
        self._asking[request.part][request.node] = None

    def changed(self, part: LobbyPart) -> None:
        if nodes := self._asking[part]:
            self._asking[part] = {}
            for node in nodes:
                self._router.send(node, LobbyStale(part))
