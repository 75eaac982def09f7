"""Chooses and makes the move of a bot that has a seat. The match actor waits between the steps."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tictac.bots.requests import MoveRequest
from tictac.engine.events import Played
from tictac.engine.moves import QUIT_WORDS
from tictac.matches.bot_pace import MOVES_AHEAD
from tictac.matches.live import LiveMatch
from tictac.rules.added_names import bot_levels_of
from tictac.rules.game import Seat
from tictac.rules.random_moves import random_moves
from tictac.rules.view import Action

TRYING_SECONDS = 0.01
"""For how long a bot tries other moves after a refusal, before it lets the node do other work."""
LEAST_SECONDS = 0.05
"""A bot that is short of time still thinks for this long."""
LIKE_THE_CHOSEN = 20
"""How many other fillings of a chosen move are drawn, if the game refuses it."""


class BotTurn(Struct, frozen=True):
    """Tells a match actor that a bot has waited long enough, and may choose a move."""

    seat: Seat


class BotMove(Struct, frozen=True):
    """Tells a match actor what a bot chose when the match's `lap` was this. None is any move."""

    seat: Seat
    lap: int
    actions: Sequence[Action]
    move: str | None


def request(live: LiveMatch, seat: Seat, actions: list[Action]) -> MoveRequest | None:
    """What to ask of the bot pool, if the bot is a strong one."""
    match = live.match
    if match.player(seat).bot != "strong":
        return None
    made = MoveRequest.of(live.game, match, seat, actions)
    if match.terms is None or not match.terms.has_bank:
        return made
    left = live.timer.time_left(live.match, seat)
    renewed = min(max(match.terms.increment, match.terms.period), left) / 4
    return replace(
        made, seconds=min(max(left / MOVES_AHEAD + renewed, LEAST_SECONDS), made.seconds)
    )


def play(live: LiveMatch, chosen: BotMove) -> bool:
    """Make the chosen move or, failing that, a random one. Returns whether any was accepted."""
    game, seat, now = live.game, chosen.seat, live.context.runtime.now
    listed = {action.move for action in chosen.actions if not action.blanks}
    deadline = now() + TRYING_SECONDS
    for move in _moves(live, chosen, listed):
        spelt = move if move in listed else game.respell(live.match.state, seat, move)
        if isinstance(spelt, str) and live.change(Played(seat, spelt)) is None:
            return True
        if now() > deadline:
            break
    return False


def _moves(live: LiveMatch, chosen: BotMove, listed: set[str]) -> Iterator[str]:
    """The moves to try: the chosen one, then other fillings of it, and then all the rest."""
    below, move = live.context.random.randrange, " ".join((chosen.move or "").split())
    verb = move.split()[:1]
    alike = [it for it in chosen.actions if it.blanks and it.move.split()[:1] == verb]
    if chosen.move in listed:
        yield chosen.move
    elif alike and move.lower() not in QUIT_WORDS:
        yield move
        yield from random_moves(alike, below, LIKE_THE_CHOSEN)
    if bot_levels_of(live.game):  # Without passing and accepting, a match of go would never end.
        yield from (it.move for it in chosen.actions if it.main and not it.blanks)
    yield from random_moves(chosen.actions, below)
