"""POS: the game's own state, for a bot that has the rules and wants to try moves."""

import gc
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

import msgspec

from tictac.cluster.messages import NO_SUCH_MATCH, Call
from tictac.engine.offers import NOT_STARTED
from tictac.engine.referee import FINISHED
from tictac.matches.live import LiveMatch
from tictac.protocol.arguments import Arguments
from tictac.protocol.commands import ShowPosition
from tictac.protocol.forms import EncodedPosition
from tictac.protocol.text import to_fields, to_json
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Pacing, Seat
from tictac.rules.refusal import Refusal
from tictac.rules.sampling import parts_of, with_chance

MAX_BYTES = 256 << 10
"""The largest encoded state that is sent. Its reply stays well below `Limits.unsent_bytes`."""

_BLANK = Chance()


def parse_position(arguments: Arguments) -> ShowPosition:
    match, options = arguments.match_and_options(["code"])
    return ShowPosition(match, options.get("code", "").lower())


def show(live: LiveMatch, call: Call, seat: Seat | None, command: ShowPosition) -> Refusal | None:
    game, match = live.game, live.match
    if live.is_hidden(seat, command.code):
        return NO_SUCH_MATCH
    if not game.open_information or game.pacing is Pacing.ROUNDS:
        return Refusal(f"{game.name} has secrets, so its state is not given out.", "secret")
    if match.phase != "playing":
        return FINISHED if match.phase == "finished" else NOT_STARTED
    data = _without_chance(game, match.state)
    if data is None:
        return Refusal(f"The state of {game.name} would tell its next random draws.", "secret")
    if len(data) > MAX_BYTES:
        return Refusal(f"The state of this match is over {MAX_BYTES >> 10} KiB.", "limit")
    position = EncodedPosition(game.name, game.version, match.seq, match.taken(), data)
    if call.caller.mode == "json":
        live.confirm(call, payload=to_json(position))
    else:
        live.confirm(call, payload=to_fields(msgspec.to_builtins(position))[1:])
    return None


def _without_chance(game: AnyGame, state: Any) -> bytes | None:
    """The state encoded with a blank for each Chance, or None if one can't be replaced.

    They are replaced before `encode` runs, so it does not matter how a game writes them.
    """
    blanked = with_chance(state, lambda: _BLANK)
    if any(chance.seed for chance in _chances_in(blanked)):
        return None
    return game.encode(blanked)


def _chances_in(state: Any) -> Iterator[Chance]:
    """Every Chance that a state refers to, also in sets and classes that `with_chance` skips."""
    waiting, seen = [state], {id(state): state}
    while waiting:
        value = waiting.pop()
        if isinstance(value, Chance):
            yield value
        elif not isinstance(value, str | int | float | bytes | type | ModuleType | FunctionType):
            # The collector does not see into a Struct with `gc=False`, but `parts_of` does.
            parts = {id(it): it for it in (*gc.get_referents(value), *parts_of(value).values())}
            waiting += [it for key, it in parts.items() if key not in seen]
            seen |= parts
