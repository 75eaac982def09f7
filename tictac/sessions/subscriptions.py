"""The matches that one connection plays or watches."""

import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass

from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import Detach, ResultSeen, Role
from tictac.cluster.router import MessageRouter
from tictac.config.settings import Limits
from tictac.rules.refusal import Refusal
from tictac.sessions.counters import CommandCounters
from tictac.sessions.reply_slot import ReplySlot

# The first and the longest pause, in seconds, between attempts to attach a lost subscription.
FIRST_RETRY, LAST_RETRY = 0.5, 8.0


@dataclass(slots=True)
class Subscription:
    """One match that a connection plays or watches, on its owner `node`."""

    node: str
    role: Role
    seq: int = -1
    """The highest seq that has been written to the client."""
    lost: bool = False
    """Whether updates may be missing, until the match has been attached again."""
    due: float = 0.0
    """When to try to attach it next, or 0 if that has yet to be decided."""
    pause: float = FIRST_RETRY
    cause: str = ""
    """Why the match is set aside, once the client has been told."""


class Subscriptions(dict[str, Subscription]):
    """A connection's subscriptions, by match id."""

    __slots__ = ("_counters", "_locator", "ended")

    def __init__(self, counters: CommandCounters, locator: MatchLocator) -> None:
        self._counters = counters
        self._locator = locator
        self.ended: tuple[tuple[str, str], ...] = ()
        """Matches, with their owners, whose result has been written but may not have arrived."""

    def record(self, match: str, owner: str, role: Role) -> Subscription | None:
        """Record what the match's owner says this connection now is to it."""
        if role is Role.NONE:
            self.end(match)
            return None
        subscription = self.get(match)
        if role is Role.UNCHANGED:
            return subscription
        if subscription is None:
            subscription = self[match] = Subscription("", role)
            self._counters.subscriptions += 1
        if subscription.node != owner:
            subscription.node = owner
            self._locator.remember(match, owner)
        subscription.role, subscription.lost, subscription.cause = role, False, ""
        subscription.due, subscription.pause = 0.0, FIRST_RETRY
        return subscription

    def expect(self, match: str, owner: str, role: Role = Role.SEATED) -> None:
        """Record a subscription as lost, so that it will be attached."""
        if (subscription := self.record(match, owner, role)) is not None:
            subscription.lost = True

    def end(self, match: str) -> None:
        if self.pop(match, None) is not None:
            self._counters.subscriptions -= 1

    def finish(self, match: str) -> None:
        """End a subscription after its last update. A player has yet to confirm the result."""
        if self[match].role is Role.SEATED:
            self.ended += ((match, self[match].node),)
        self.end(match)

    def confirm_endings(self, router: MessageRouter, player: str) -> None:
        """Tell finished matches that the player has seen the result, so that they can close.

        Call this when the client has sent more input or has closed in an orderly way.
        """
        for match, owner in self.ended:
            router.send(owner, ResultSeen(match, player))
        self.ended = ()

    def lose_node(self, node: str) -> None:
        for subscription in self.values():
            if subscription.node == node:
                subscription.lost = True

    def lost(self) -> list[tuple[str, Subscription]]:
        return [(match, subscription) for match, subscription in self.items() if subscription.lost]

    def is_out_of_reach(self, match: str) -> bool:
        """Whether this is a subscription whose owner is down, with no news of another."""
        it = self.get(match)
        return it is not None and it.lost and not self._locator.has_lead(match, it.node)

    def make_due(self, matches: Container[str] | None, now: float) -> bool:
        """Have these lost subscriptions, or all, attached now. Returns whether there are any."""
        back = [it for match, it in self.lost() if matches is None or match in matches]
        for it in back:
            it.due, it.pause = now, FIRST_RETRY
        return bool(back)

    def take_due(self, now: float) -> Iterator[tuple[str, Subscription]]:
        """The lost subscriptions to attach now. Each is given the time of its next attempt.

        A match whose owner is down waits for news of a new one. Searching for all of a dead node's
        matches at once would stall the survivors, so the searches come late, and spread out.
        """
        for match, it in self.lost():
            if not it.due and self.is_out_of_reach(match):
                spread = zlib.crc32(match.encode()) / 2**32
                it.due, it.pause = now + LAST_RETRY * (1 + spread) / 2, LAST_RETRY
            elif it.due <= now:
                it.due, it.pause = now + it.pause, min(2 * it.pause, LAST_RETRY)
                yield match, it

    def check_room(self, slot: ReplySlot, limits: Limits) -> Refusal | None:
        """Refuse a command that would add one match too many."""
        if slot.verb.joins == "seat" and self._at_least(limits.matches, Role.SEATED):
            return Refusal(f"You may play {limits.matches} matches at once.", "limit")
        watching = slot.verb.joins == "audience" and slot.match not in self
        if watching and self._at_least(limits.watching, Role.WATCHING):
            return Refusal(f"You may watch {limits.watching} matches at once.", "limit")
        return None

    def _at_least(self, count: int, role: Role) -> bool:
        return len(self) >= count and sum(it.role is role for it in self.values()) >= count

    def detach_all(self, router: MessageRouter, conn: int, replaced: bool) -> None:
        for match, subscription in list(self.items()):
            router.send(subscription.node, Detach(match, conn, replaced))
            self.end(match)
