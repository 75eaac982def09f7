"""Chooses a bot's move, in the way that a node's bots do."""

import random
from itertools import chain

from tictac.bots.requests import MoveRequest
from tictac.bots.worker import SEARCH_PLAYOUTS, think
from tictac.dev.messages import BotLevel, MatchStep
from tictac.dev.replaying import ReplayedMatch
from tictac.rules.random_moves import random_moves
from tictac.rules.refusal import Refusal


def choose_move(
    replayed: ReplayedMatch, name: str, level: BotLevel, chance: random.Random
) -> str | None:
    """A move in the last state that the rules don't refuse, or None if none was found."""
    game, match = replayed.game, replayed.states[-1]
    seat = match.seat_of(name)
    if seat is None or not (actions := replayed.table.renderer(match).actions(seat)):
        return None
    best = None
    if level == "strong":
        request = MoveRequest.of(game, match, seat, actions)
        best = think(game, request, chance, request.seconds, SEARCH_PLAYOUTS)
    for move in chain([best] if best else [], random_moves(actions, chance.randrange)):
        try:
            after = replayed.table.after(match, MatchStep("play", name, move), checking=False)
        except Exception:
            return move  # It becomes a step, which shows the traceback and is tried at each save.
        if not isinstance(after, Refusal):
            return move
    return None
