"""ACC, BOT and BGN: filling a match's seats, and starting it."""

import itertools
from typing import Final

from tictac.cluster.messages import NO_SUCH_MATCH, Call
from tictac.engine import roles
from tictac.engine.events import Begun, Joined
from tictac.engine.moves import NOT_A_PLAYER
from tictac.matches import presence
from tictac.matches.live import LiveMatch
from tictac.protocol.arguments import Arguments
from tictac.protocol.commands import Accept, Begin, MakeOffer, SeatBot
from tictac.rules.added_names import bot_levels_of, roles_of
from tictac.rules.game import Seat
from tictac.rules.refusal import Refusal

_ENDINGS: Final = {
    "expired": "has expired",
    "declined": "was declined",
    "aborted": "was aborted",
    "requeued": "has moved to another match",
}
_WITHDRAWN: Final = "has expired: its sender has left"
_LEVELS: Final = ("random", "strong")


def parse_accept(arguments: Arguments) -> Accept:
    match, options = arguments.match_and_options(None)
    return Accept(match, options.pop("code", "").lower(), options)


def accept(live: LiveMatch, call: Call, seat: Seat | None, command: Accept) -> Refusal | None:
    match = live.match
    if live.is_hidden(seat, command.code, call.caller.name):
        return NO_SUCH_MATCH
    if match.phase == "finished" and not match.lap:
        return Refusal(f"That invitation {_ENDINGS.get(match.ending, _WITHDRAWN)}.", "finished")
    options = command.options
    if options.get(roles.OPTION, "-").lower() in ("", roles.ANY) and not roles_of(live.game):
        # That chooses nothing, and the first release could not replay a log that had it.
        options = {key: value for key, value in options.items() if key != roles.OPTION}
    refusal = live.join(call, options)
    if refusal is None:
        presence.tell_arrival(live, call.caller)
    return refusal


def parse_bot(arguments: Arguments) -> SeatBot:
    match, options = arguments.match_and_options(["level"])
    return SeatBot(match, options.get("level", "strong").lower())


def needs_levels(command: SeatBot) -> type[MakeOffer] | None:
    return None if command.level in _LEVELS else MakeOffer


def seat_bot(live: LiveMatch, call: Call, seat: Seat | None, command: SeatBot) -> Refusal | None:
    if seat is None:
        return NOT_A_PLAYER
    own = bot_levels_of(live.game)
    if command.level not in _LEVELS and command.level not in own:
        return Refusal(f"level is one of {', '.join(['random', *own, 'strong'])}.", "bad_argument")
    kind, level = (command.level, "") if command.level in _LEVELS else ("strong", command.level)
    names = map("bot{}".format, itertools.count(1))
    name = next(name for name in names if live.match.look_alike(name) is None)
    player = f"bot{live.context.random.randbytes(8).hex()}"
    return live.change(Joined(player, name, bot=kind, level=level), call)


def begin(live: LiveMatch, call: Call, seat: Seat | None, _: Begin) -> Refusal | None:
    if seat is None:
        return NOT_A_PLAYER
    if seat != (creator := live.match.creator) and live.match.phase == "waiting":
        return Refusal(f"Only {live.match.player(creator).name} can start it.", "not_your_turn")
    return live.change(Begun(), call)
