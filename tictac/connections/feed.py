"""What a client hears from the cluster: answers and updates, checked and put in order."""

from time import monotonic
from typing import Any

from tictac.connections.replies import Replies, Slot
from tictac.connections.roster import Reattach, Retry
from tictac.connections.subscriptions import Subscriptions
from tictac.messages import Answer, Attached, Caller, Lost, NodeDown, Tie, Update
from tictac.protocol import commands as cmd
from tictac.protocol.text import to_event
from tictac.rules.refusal import Refusal
from tictac.services import Services

FIRST_RETRY, LAST_RETRY = 0.5, 8.0

UNKNOWN = Refusal(
    "No answer came in time, so this may or may not have happened.", "unknown_outcome"
)


class Feed:
    """Invariant: for one match, what is written never has a lower seq than what went before."""

    __slots__ = ("_node", "_retry_wait", "caller", "latest", "matches", "replies", "retry_at")

    def __init__(self, node: Services, replies: Replies, caller: Caller) -> None:
        self.caller = caller
        self.replies = replies
        self.matches = Subscriptions(node)
        self.latest = ""
        """The match that `.` stands for."""
        self.retry_at = 0.0
        """If not 0: when lost subscriptions are to be attached again."""
        self._node = node
        self._retry_wait = FIRST_RETRY

    def answer(self, answer: Answer) -> None:
        slot = self.replies.find(answer.number)
        if slot is None or slot.parts:
            return self._unclaimed(answer, slot)
        if answer.error:
            return self.replies.refuse(slot, Refusal(answer.payload, answer.error))
        known, seq = self.matches.get(answer.match), answer.seq
        if known is not None and 0 <= seq < known.seq:  # From a former owner.
            return self.replies.refuse(slot, UNKNOWN)
        if known is None or known.lost or known.tie is not answer.tie or known.node != answer.node:
            known = self.matches.tie(answer.match, answer.node, answer.tie)
        if known is not None and seq >= 0:
            known.seq = seq
        if type(slot.command) is not cmd.Play:
            self._arrived(slot.command, answer)
        return self.replies.accept(slot, answer.match, answer.payload)

    def update(self, update: Update) -> None:
        known, seq = self.matches.get(update.match), update.seq
        if known is None or known.lost:
            return
        if seq >= known.seq:
            known.seq = seq
        elif seq >= 0:
            return
        if update.final:
            self.matches.finish(update.match)
        self.replies.update(update.match, update.payload, update.mode == self.caller.mode)

    def attached(self, attached: Attached) -> None:
        known = self.matches.get(attached.match)
        if known is None or attached.seq < known.seq:
            return
        self.matches.tie(attached.match, attached.node, attached.tie)
        if attached.mode != self.caller.mode:
            known.lost = True
            self.retry_soon()
        else:
            known.seq = attached.seq
            self.replies.update(attached.match, attached.payload)

    def event(self, match: str, name: str, fields: dict[str, Any]) -> None:
        self.replies.update(match, to_event(self.caller.mode, match, name, fields))

    def cluster_changed(self, message: NodeDown | Lost | Reattach | Retry) -> None:
        match message:
            case NodeDown(node):
                self.matches.lose_node(node)
                self._give_up_on(node)
            case Lost(_, match, node):
                if (known := self.matches.get(match)) is not None and known.node == node:
                    known.lost = True
            case Reattach(match, node):
                if (known := self.matches.get(match)) is None or known.lost or known.node != node:
                    self.matches.expect(match, node)
        if any(self.matches.lost()):
            self.retry_soon()

    def retry_soon(self) -> None:
        self.retry_at, self._retry_wait = monotonic(), FIRST_RETRY

    def attachments(self, now: float) -> list[cmd.Attach]:
        """The commands that would bring lost subscriptions back. The next try comes later."""
        wanted = [cmd.Attach(match, it.tie is Tie.WATCHING) for match, it in self.matches.lost()]
        self.retry_at = now + self._retry_wait if wanted else 0.0
        self._retry_wait = min(2 * self._retry_wait, LAST_RETRY)
        return wanted

    def _give_up_on(self, node: str) -> None:
        """No answer will come from that node's matches, so don't wait for the deadline."""
        for slot in list(self.replies.slots):
            if slot.reply is None and isinstance(slot.command, cmd.MatchCommand):
                known = self.matches.get(slot.command.match)
                if known is not None and known.node == node:
                    self.replies.refuse(slot, UNKNOWN)

    def _arrived(self, command: cmd.Command | None, answer: Answer) -> None:
        if isinstance(command, (*cmd.SEATING, cmd.Observe)):
            self.latest = answer.match
        if isinstance(command, cmd.New):
            for listener in self._node.on_created:
                listener(command, answer.match, answer.code)

    def _unclaimed(self, answer: Answer, whole: Slot | None) -> None:
        """An answer to part of a command, to an attach, or to a command that has timed out."""
        known = self.matches.get(answer.match)
        if answer.error in ("no_such_match", "not_a_player") and known is not None and known.lost:
            self.matches.end(answer.match)
            self.event(answer.match, "matchLost", {"reason": answer.error})
        elif answer.tie is Tie.GONE:
            self.matches.end(answer.match)
        elif answer.tie is not Tie.SAME:
            self.matches.expect(answer.match, answer.node, answer.tie)
            self.retry_soon()
        elif answer.error and whole is not None and known is not None:
            known.lost = True
            self.retry_soon()
        if whole is not None:
            whole.parts -= 1
            if not whole.parts:
                self.replies.accept(whole)
