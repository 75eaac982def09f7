"""Strays: matches made by a NEW or QUE whose reply was lost, and that was then sent again."""

from collections import deque

from tictac.protocol.forms import State

KEPT = 100
"""How many lost attempts, and how many strays, are remembered."""


class Strays:
    """Recognises a stray when its node is back, so that the client can withdraw from it unseen."""

    def __init__(self) -> None:
        self._lost: deque[str] = deque(maxlen=KEPT)
        self._known: deque[str] = deque(maxlen=KEPT)

    def __contains__(self, match: str) -> bool:
        return match in self._known

    def expect(self, game: str) -> None:
        """Note an attempt that may have made a match, although no such match has shown up."""
        self._lost.append(game.lower())

    def release(self, match: str) -> None:
        """The client has withdrawn from a stray that went on, and now wants it after all."""
        if match in self._known:
            self._known.remove(match)

    def claim(self, state: State) -> bool:
        """Whether a seat that nothing announced is a stray's. In a stray, nothing has happened."""
        if state.seq > 0 or state.seat != state.creator or state.game not in self._lost:
            return False
        self._lost.remove(state.game)
        self._known.append(state.match)
        return True
