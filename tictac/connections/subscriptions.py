"""The matches that one connection plays or watches."""

from collections.abc import Iterator

from tictac.messages import Detach, Seen, Tie
from tictac.protocol.commands import SEATING, Command, Observe
from tictac.rules.refusal import Refusal
from tictac.services import Services


class Subscription:
    """`lost` means that updates may be missing until the match has been attached again."""

    __slots__ = ("lost", "node", "seq", "tie")

    def __init__(self, node: str, tie: Tie) -> None:
        self.node = node
        self.tie = tie
        self.seq = -1
        self.lost = False


class Subscriptions(dict[str, Subscription]):
    """By match id."""

    __slots__ = ("_node", "ended")

    def __init__(self, node: Services) -> None:
        self._node = node
        self.ended: tuple[tuple[str, str], ...] = ()

    def tie(self, match: str, owner: str, tie: Tie) -> Subscription | None:
        """Record what the match's owner says this connection now is to it."""
        if tie is Tie.GONE:
            self.end(match)
            return None
        subscription = self.get(match)
        if tie is Tie.SAME:
            return subscription
        if subscription is None:
            subscription = self[match] = Subscription("", tie)
            self._node.roster.subscriptions += 1
        if subscription.node != owner:
            subscription.node = owner
            self._node.directory.remember(match, owner)
        subscription.tie, subscription.lost = tie, False
        return subscription

    def expect(self, match: str, owner: str, tie: Tie = Tie.SEATED) -> None:
        """Record a subscription that has yet to be attached."""
        if (subscription := self.tie(match, owner, tie)) is not None:
            subscription.lost = True

    def end(self, match: str) -> None:
        if self.pop(match, None) is not None:
            self._node.roster.subscriptions -= 1

    def finish(self, match: str) -> None:
        """The match's last update has been written, but may never arrive."""
        if self[match].tie is Tie.SEATED:
            self.ended += ((match, self[match].node),)
        self.end(match)

    def confirm_endings(self, player: str) -> None:
        """The client has shown signs of life, so its finished matches need wait no longer."""
        for match, owner in self.ended:
            self._node.post.send(owner, Seen(match, player))
        self.ended = ()

    def lose_node(self, node: str) -> None:
        for subscription in self.values():
            if subscription.node == node:
                subscription.lost = True

    def lost(self) -> Iterator[tuple[str, Subscription]]:
        return ((match, subscription) for match, subscription in self.items() if subscription.lost)

    def check_room(self, command: Command | None) -> Refusal | None:
        """Refuse a command that would add one match too many."""
        limits = self._node.limits
        if isinstance(command, SEATING) and self._at_least(limits.matches, Tie.SEATED):
            return Refusal(f"You may play {limits.matches} matches at once.", "limit")
        watching = isinstance(command, Observe) and command.match not in self
        if watching and self._at_least(limits.watching, Tie.WATCHING):
            return Refusal(f"You may watch {limits.watching} matches at once.", "limit")
        return None

    def _at_least(self, count: int, tie: Tie) -> bool:
        return len(self) >= count and sum(it.tie is tie for it in self.values()) >= count

    def detach_all(self, conn: int, replaced: bool) -> None:
        for match, subscription in list(self.items()):
            self._node.post.send(subscription.node, Detach(match, conn, replaced))
            self.end(match)
