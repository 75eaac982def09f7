"""Guessing which node owns a match, without asking."""

from collections import OrderedDict

from tictac.protocol.names import START_ID_LENGTH

MAX_REMEMBERED = 100_000


class Directory:
    """An id begins with its first owner's start id; matches that have moved are remembered.

    A guess may be stale. The node that gets the command then looks further.
    """

    def __init__(self) -> None:
        self._starts: dict[str, str] = {}
        self._moved: OrderedDict[str, str] = OrderedDict()

    def owner(self, match: str) -> str | None:
        return self._moved.get(match) or self._starts.get(match[:START_ID_LENGTH])

    def maker(self, match: str) -> str | None:
        """The node that made this id, if it is up and has not restarted since."""
        return self._starts.get(match[:START_ID_LENGTH])

    def remember(self, match: str, node: str) -> None:
        if self.owner(match) != node:
            self._moved[match] = node
            if len(self._moved) > MAX_REMEMBERED:
                self._moved.popitem(last=False)

    def node_up(self, node: str, start: str) -> None:
        self._starts[start] = node

    def node_down(self, node: str) -> None:
        self._starts = {start: name for start, name in self._starts.items() if name != node}
