"""PLA: making a move."""

from tictac.cluster.messages import Call
from tictac.engine import moves, referee
from tictac.engine.events import Left, Played
from tictac.engine.moves import NOT_A_PLAYER, QUIT_WORDS
from tictac.matches.live import LiveMatch
from tictac.protocol.arguments import Arguments, IncompleteError
from tictac.protocol.commands import Play
from tictac.protocol.errors import ProtocolError
from tictac.protocol.json_moves import ends_in_json_string, json_move, move_key
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal


def parse_play(arguments: Arguments) -> Play:
    words = arguments.words
    if len(words) < 2:
        raise IncompleteError
    match = arguments.match(words[0])
    keyed = words[-1].startswith("key=") and not ends_in_json_string(" ".join(words[1:-1]))
    key = move_key(words.pop()[4:]) if keyed else ""
    move = " ".join(words[1:])
    if not move:
        raise ProtocolError(f"The move is missing. The form is: {arguments.usage}")
    if move[0] in "{[":
        return json_move(match, move, key, arguments.json_depth)
    return Play(match, move, key)


def play(live: LiveMatch, call: Call, seat: Seat | None, command: Play) -> Refusal | None:
    """Make the move, or resign. If the move's key was accepted before, only send the state."""
    match, move, key = live.match, command.move, command.key
    if key and match.has_accepted(call.caller.player, key):
        live.send_state(call, seat)
        return None
    if seat is None:
        return NOT_A_PLAYER
    if command.by_position is not None:
        found = referee.check_turn(match, seat) or moves.resolve(
            live.game.legal_moves(match.state, seat), command.by_position, move
        )
    elif move.lower() in QUIT_WORDS or move in live.game.quit_words:
        return live.change(Left(seat, "resign", key), call)
    else:
        found = live.game.respell(match.state, seat, move) if seat in match.turn else move
    if isinstance(found, Refusal):
        return found
    return live.change(Played(seat, found, key), call)
