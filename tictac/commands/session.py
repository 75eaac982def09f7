"""MOD, PNG and BYE, and the commands that they and CON send on to a client's matches."""

from typing import cast

from msgspec.structs import replace

from tictac.cluster.messages import Attached, Call, Role
from tictac.engine.events import Left
from tictac.engine.moves import NOT_A_PLAYER
from tictac.matches import presence, updates
from tictac.matches.audience import alone
from tictac.matches.journal import Outgoing
from tictac.matches.live import LiveMatch
from tictac.protocol import commands as cmd
from tictac.protocol.arguments import Arguments, IncompleteError, one_of
from tictac.protocol.text import Mode
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal
from tictac.sessions.session import BYE, Session


def attach(live: LiveMatch, call: Call, seat: Seat | None, command: cmd.Attach) -> Refusal | None:
    """Subscribe the caller to the match again, and send the state, and the result if any."""
    if seat is None and not command.watching:
        return NOT_A_PLAYER
    match, caller, renderer = live.match, call.caller, live.renderer()
    role = Role.WATCHING if seat is None else Role.SEATED
    state = renderer.changed(seat, caller.mode, arriving=True)
    attached = Attached(caller.conn, match.id, renderer.node, caller.mode, state, match.seq, role)
    outgoing: list[Outgoing] = [(caller.node, attached)]
    if match.phase == "finished":
        outgoing += updates.match_finished(renderer, [alone(caller, seat)])
    elif seat is None:
        live.audience.watch(caller)
    live.send(outgoing)
    presence.tell_arrival(live, caller)
    if call.number:
        live.confirm(call)
    return None


def parse_mode(arguments: Arguments) -> cmd.SetMode:
    if not arguments.words:
        raise IncompleteError
    mode = one_of("The mode", " ".join(arguments.words), ("text", "json", "board"))
    return cmd.SetMode(cast(Mode, mode))


def set_mode(session: Session, command: cmd.SetMode) -> list[cmd.MatchCommand]:
    """Change the session's mode, and tell each match that is attached."""
    session.caller = replace(session.caller, mode=command.mode)
    return [cmd.ApplyMode(match) for match, it in session.matches.items() if not it.lost]


def apply_mode(live: LiveMatch, call: Call, seat: Seat | None, _: cmd.ApplyMode) -> None:
    """Move an observer to the group of its new mode. A player's mode is updated by every call."""
    if live.audience.is_watching(call.caller.conn):
        live.audience.watch(call.caller)
    live.confirm(call)


def ping(call: Call, _: cmd.Ping) -> str:
    return ""


def bye(session: Session, _: cmd.Bye) -> list[cmd.MatchCommand]:
    session.closing = BYE
    return [cmd.Quit(match) for match in session.matches]


def quit_match(live: LiveMatch, call: Call, seat: Seat | None, _: cmd.Quit) -> None:
    """The match's part of BYE: resign or stop watching, and send the caller no more updates."""
    live.audience.drop(call.caller.conn, live.context.runtime.now(), replaced=False)
    if seat is not None and live.match.phase != "finished":
        live.change(Left(seat, "resign"))
    live.audience.release(call.caller.player)
    live.confirm(call, Role.NONE)
