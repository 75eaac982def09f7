"""MSG: talking to the others in a match."""

from tictac.cluster.messages import Call
from tictac.engine import referee
from tictac.engine.state import MatchState
from tictac.lobby.chat import INVISIBLE_NAME
from tictac.matches import updates
from tictac.matches.audience import alone
from tictac.matches.live import LiveMatch
from tictac.protocol.arguments import Arguments, IncompleteError
from tictac.protocol.commands import Say
from tictac.protocol.errors import ProtocolError
from tictac.protocol.look_alikes import is_invisible
from tictac.protocol.names import fold
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal


def parse_say(arguments: Arguments) -> Say:
    words = arguments.words
    addressed = len(words) > 1 and words[1].startswith("to=")
    text = " ".join(words[2 if addressed else 1 :])
    if not text:
        raise IncompleteError
    if words[1] == "to=":
        raise ProtocolError("to= needs a name.")
    return Say(arguments.match(words[0]), text, words[1][3:] if addressed else "")


def say(live: LiveMatch, call: Call, seat: Seat | None, command: Say) -> Refusal | None:
    match, audience, caller = live.match, live.audience, call.caller
    if match.phase == "finished":
        return referee.FINISHED if seat is None else _say_afterwards(live, call, command)
    if seat is None and not audience.is_watching(caller.conn):
        return Refusal("Join or watch that match before you talk there.", "not_a_player")
    if refusal := _check_name(match, seat, caller.name):
        return refusal
    fields = {"from": caller.name, "text": command.text}
    if not command.to:
        groups = audience.groups(match, skip=caller.conn)
    elif recipients := audience.named(match, fold(command.to)):
        groups = [alone(it, None) for it in recipients]
        fields["to"] = recipients[0].name
    else:
        return Refusal(f"Nobody called {command.to} is there.", "bad_argument")
    if seat is None:
        fields["from.role"] = "observer"
    if seat is None and match.phase == "playing" and match.terms and match.terms.chat == "separate":
        if any(it and fold(it.name) == fold(command.to) for it in match.seats):
            return Refusal("Observers can't talk to the players of this match.", "forbidden")
        groups = [group for group in groups if group[2] is None]
    live.confirm(call)
    live.send(updates.chat(live.context.router, match.id, groups, fields))
    return None


def _say_afterwards(live: LiveMatch, call: Call, command: Say) -> Refusal | None:
    """Talk to the other players of a finished match, who may have left its audience."""
    match, caller, router = live.match, call.caller, live.context.router
    if refusal := _check_name(match, match.seat_of(caller.player), caller.name):
        return refusal
    others = [it for it in match.seats if it and not it.bot and it.id != caller.player]
    fields: dict[str, object] = {"from": caller.name, "text": command.text}
    if command.to:
        if not (others := [it for it in others if fold(it.name) == fold(command.to)]):
            return Refusal(f"Nobody called {command.to} is there.", "bad_argument")
        fields["to"] = others[0].name
    live.confirm(call)
    for player in others:
        live.send(updates.to_player(router, player.name, player.id, match.id, "message", fields))
    return None


def _check_name(match: MatchState, seat: Seat | None, name: str) -> Refusal | None:
    """Refuse a sender who could be taken for a player, or for the game itself."""
    if is_invisible(name):
        return INVISIBLE_NAME
    if seat is None and (player := match.look_alike(name)) is not None:
        reason = f"You could be taken for the player {player.name}."
        return Refusal(f"{reason} To talk here, log in under another name.", "name_taken")
    return None
