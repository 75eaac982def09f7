"""Builds the replies and updates that tell a match's audience of a change. Sends nothing."""

from collections.abc import Iterable, Mapping

from tictac.cluster.messages import Call, CallReply, ChatUpdate, PlayerEvent, Role, Update
from tictac.cluster.router import MessageRouter
from tictac.engine.notices import Notices
from tictac.engine.renderer import Renderer
from tictac.matches.audience import Group
from tictac.matches.journal import Outgoing
from tictac.protocol.names import fold
from tictac.protocol.text import to_event
from tictac.rules.game import Seat


def state_reply(
    call: Call, renderer: Renderer, seat: Seat | None, role: Role, arriving: bool
) -> Outgoing:
    """The OK that shows a caller the state."""
    caller, match, node = call.caller, renderer.match, renderer.node
    state = renderer.reply(seat, caller.mode, arriving)
    reply = CallReply(caller.conn, call.number, state, "", match.id, node, match.seq, role)
    return caller.node, reply


def after_state(renderer: Renderer, items: Notices, groups: list[Group]) -> list[Outgoing]:
    """The updates that follow a new state: the game's notices, then the result if there is one."""
    outgoing: list[Outgoing] = []
    for seat, name, fields in items:
        recipients = [group for group in groups if seat in (None, group[2])]
        outgoing += event(renderer.match.id, recipients, name, fields)
    if renderer.match.phase == "finished":
        outgoing += match_finished(renderer, groups)
    return outgoing


def match_finished(renderer: Renderer, groups: Iterable[Group]) -> list[Outgoing]:
    match = renderer.match
    return [
        (node, Update(conns, match.id, mode, renderer.finished(seat, mode), match.seq, True))
        for node, mode, seat, conns in groups
    ]


def event(
    match: str, groups: Iterable[Group], name: str, fields: Mapping[str, object]
) -> list[Outgoing]:
    return [
        (node, Update(conns, match, mode, to_event(mode, match, name, fields)))
        for node, mode, _, conns in groups
    ]


def chat(
    router: MessageRouter, match: str, groups: Iterable[Group], fields: Mapping[str, str]
) -> list[Outgoing]:
    """A player's message. A node that can't read a ChatUpdate has no members, and so no blocks."""
    outgoing: list[Outgoing] = []
    for node, mode, _, conns in groups:
        update = Update(conns, match, mode, to_event(mode, match, "message", fields))
        can_block = router.can_read(node, ChatUpdate)
        outgoing.append((node, ChatUpdate(fold(fields["from"]), update) if can_block else update))
    return outgoing


def to_player(
    router: MessageRouter, name: str, player: str, match: str, event: str, fields: dict[str, object]
) -> list[Outgoing]:
    """An event for somebody outside the match's audience, whichever node they are on."""
    message = PlayerEvent(fold(name), player, match, event, fields)
    nodes = (router.name, *router.links)
    return [(node, message) for node in nodes if router.can_read(node, PlayerEvent)]
