"""Checks the replies and updates that reach a psocket, before they are written to its client."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from tictac.cluster.messages import (
    Attached,
    CallReply,
    NodeDown,
    Role,
    SubscriptionLost,
    Update,
    set_aside_cause,
)
from tictac.protocol.commands import Attach, New
from tictac.protocol.text import to_event
from tictac.rules.refusal import Refusal
from tictac.sessions.output_queue import OutputQueue
from tictac.sessions.registry import Reattach, RetryAttach
from tictac.sessions.reply_slot import ReplySlot
from tictac.sessions.session import Session
from tictac.system.environment import Now

UNKNOWN: Final = Refusal(
    "No answer came in time, so this may or may not have happened.", "unknown_outcome"
)


@dataclass(slots=True)
class InboundFilter:
    """Drops stale replies and updates, passes the rest on, and notices lost subscriptions.

    Invariant: for one match, no line has a lower seq than a line that was written before it.
    """

    _session: Session
    _output: OutputQueue
    _now: Now
    _on_created: Callable[[New, str, str], None]
    retry_at: float = 0.0
    """When lost subscriptions are to be attached again, or 0 if none is lost."""

    def reply(self, reply: CallReply) -> None:
        slot = self._output.find(reply.number)
        if slot is None or slot.parts:
            return self._other_reply(reply, slot)
        if reply.error:
            return self._output.refuse(slot, Refusal(reply.payload, reply.error))
        matches, role, seq = self._session.matches, reply.role, reply.seq
        known = matches.get(reply.match)
        if known is not None and 0 <= seq < known.seq:  # The reply is from a former owner.
            return self._output.refuse(slot, UNKNOWN)
        if known is None or known.lost or known.role is not role or known.node != reply.node:
            known = matches.record(reply.match, reply.node, role)
        if known is not None and seq >= 0:
            known.seq = seq
        if slot.verb.joins:
            self._session.latest = reply.match
            if isinstance(slot.command, New):
                self._on_created(slot.command, reply.match, reply.code)
        return self._output.accept(slot, reply.match, reply.payload)

    def update(self, update: Update) -> None:
        known, seq = self._session.matches.get(update.match), update.seq
        if known is None or known.lost:
            return
        if seq >= known.seq:
            known.seq = seq
        elif seq >= 0:
            return
        if update.final:
            self._session.matches.finish(update.match)
        self._output.update(update.match, update.payload, update.mode == self._session.caller.mode)

    def attached(self, attached: Attached) -> None:
        known = self._session.matches.get(attached.match)
        if known is None or attached.seq < known.seq:
            return
        self._session.matches.record(attached.match, attached.node, attached.role)
        if attached.mode != self._session.caller.mode:
            known.lost = True
            self.retry_soon()
        else:
            known.seq = attached.seq
            self._output.update(attached.match, attached.payload)

    def event(self, match: str, name: str, fields: dict[str, Any]) -> None:
        if name == "requeued" and match == self._session.latest:
            self._session.latest = fields["to"] or match
        elif name == "paired":
            self._session.latest = match
        self._output.update(match, to_event(self._session.caller.mode, match, name, fields))

    def cluster_changed(self, news: NodeDown | SubscriptionLost | Reattach | RetryAttach) -> None:
        matches = self._session.matches
        match news:
            case NodeDown(node):
                matches.lose_node(node)
            case SubscriptionLost(_, match, node):
                if (known := matches.get(match)) is not None and known.node == node:
                    known.lost = True
            case Reattach(match, node):
                if (known := matches.get(match)) is None or known.lost or known.node != node:
                    matches.expect(match, node)
            case RetryAttach(back):
                if not matches.make_due(back, self._now()):
                    return
        if any(matches.lost()):
            self.retry_soon()

    def retry_soon(self) -> None:
        self.retry_at = self._now()

    def attachments(self, now: float) -> list[Attach]:
        """The Attach commands for the lost subscriptions that are due. Also schedules the next."""
        matches = self._session.matches
        wanted = [Attach(match, it.role is Role.WATCHING) for match, it in matches.take_due(now)]
        self.retry_at = min((it.due for _, it in matches.lost()), default=0.0)
        return wanted

    def _other_reply(self, reply: CallReply, whole: ReplySlot | None) -> None:
        """Handle the reply to an Attach, to a command that timed out, or to a part of `whole`."""
        known = self._session.matches.get(reply.match)
        if known is not None and (cause := set_aside_cause(reply)) and cause != known.cause:
            known.cause = cause
            text = f"This match is set aside: {cause}. The server's operator can start it again."
            self.event(reply.match, "message", {"text": text, "match.aside": "yes"})
        if reply.error in ("no_such_match", "not_a_player") and known is not None and known.lost:
            self._session.matches.end(reply.match)
            self.event(reply.match, "matchLost", {"reason": reply.error})
        elif reply.role is Role.NONE:
            self._session.matches.end(reply.match)
        elif reply.role is not Role.UNCHANGED:
            self._session.matches.expect(reply.match, reply.node, reply.role)
            self.retry_soon()
        elif reply.error and whole is not None and known is not None:
            known.lost = True
            self.retry_soon()
        if whole is not None:
            whole.parts -= 1
            if not whole.parts:
                self._output.accept(whole)
