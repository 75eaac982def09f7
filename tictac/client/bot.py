"""Playing with a bot: one function from a state to a move."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeAlias

from tictac.client.client import Client
from tictac.client.errors import Refused
from tictac.client.events import MatchFinished
from tictac.client.positions import GamePosition, Rulebook, fetch_position
from tictac.client.turns import is_awaited
from tictac.protocol.forms import EncodedPosition, State
from tictac.rules.game import AnyGame
from tictac.rules.view import Action
from tictac.system.environment import RandomSource

Move: TypeAlias = Action | str | int
Bot: TypeAlias = Callable[[State], Move | Awaitable[Move]]
SearchingBot: TypeAlias = Callable[[State, GamePosition], Move | Awaitable[Move]]
_AnyBot: TypeAlias = Callable[..., Move | Awaitable[Move]]

TRIES = 3
"""How many refused moves in a row a bot may make before `take_turn` raises."""
BREATHER = 0.05
"""Seconds to pause after a move that changed nothing."""
_OVERTAKEN = ("finished", "not_a_player", "not_your_turn", "no_such_match", "limit")
"""Refusals that don't count as the bot's fault."""


async def play_out(
    client: Client, match: str, bot: Bot | SearchingBot, *, games: Iterable[AnyGame] = ()
) -> State | None:
    """Let a bot play the client's seat. Returns the last state, or None if the seat was lost.

    It reads the client's events, so a client plays out one match at a time. What the bot raises
    is passed on, and so is the third refusal of one move. It follows a SeatMoved.

    A bot that needs a second argument gets the GamePosition, by the rules in `games` or else the
    installed ones.
    """
    decode = Rulebook(games).position if looks_ahead(bot) else None
    while (state := client.states.get(match := client.moved_to(match))) is not None:
        if is_awaited(state):
            await take_turn(client, state, bot, decode=decode)
        elif isinstance(event := await anext(client, None), MatchFinished):
            if event.match == client.moved_to(match):
                return event.state
        elif event is None:
            return None
    try:
        state = await client.observe(match)
    except Refused:
        return None
    if not state.finished:
        await client.leave(match)
    played = state.finished and state.seat is not None and state.ending != "requeued"
    return state if played else None


def looks_ahead(bot: _AnyBot) -> bool:
    """Whether a bot takes the position too. `move(state, depth=3)` does not."""
    try:
        parameters = inspect.signature(bot).parameters.values()
    except ValueError:  # Some built-in functions have no signature.
        return False
    positional = (it for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD)
    return sum(it.default is it.empty for it in positional) == 2


async def take_turn(
    client: Client,
    state: State,
    bot: _AnyBot,
    random: RandomSource | None = None,
    decode: Callable[[EncodedPosition], Any] | None = None,
) -> None:
    """Ask the bot until the server takes its move, or the match has gone on without it.

    `random` fills the blanks that the bot leaves. With `decode`, the bot also gets what that
    makes of the match's position.
    """
    if state.my_turn and not is_awaited(state):
        return await asyncio.sleep(BREATHER)
    position = []
    if decode is not None:
        encoded = await fetch_position(client, state.match)
        if encoded is None:
            return await asyncio.sleep(BREATHER)
        if _is_outdated(state, client.states.get(state.match)):
            return None
        position.append(decode(encoded))
    for tried in range(1, TRIES + 1):
        move = await _ask(bot, state, *position)
        if _is_outdated(state, client.states.get(state.match)):
            return None
        try:
            if (await client.play(state.match, move, random=random)).seq != state.seq:
                return None
        except Refused as refusal:
            latest = client.states.get(state.match)
            if refusal.code not in _OVERTAKEN and latest and latest.seq == state.seq:
                if tried < TRIES:
                    continue
                said = f"{TRIES} moves in a row were refused, the last {spell(move)[:40]!r}"
                raise Refused(refusal.code, f"{said}: {refusal.reason}") from None
        # The move changed nothing. Pause, because asking again at once could be a busy loop.
        return await asyncio.sleep(BREATHER)
    return None


def _is_outdated(asked: State, latest: State | None) -> bool:
    """Whether the position changed although only the bot could move, as it does in a takeback.

    In go's count both sides may move, but an `accept` is only for the marks that the bot saw.
    """
    exact = len(asked.turn) == 1 < len(asked.seats) or asked.game == "go"
    return exact and latest is not None and latest.seq != asked.seq


async def _ask(bot: _AnyBot, *given: object) -> Action | str:
    # Run a plain function in a thread, so that the connection is served while the bot computes.
    is_async = inspect.iscoroutinefunction(bot)
    answer = bot(*given) if is_async else await asyncio.to_thread(bot, *given)
    move = await answer if inspect.isawaitable(answer) else answer
    return move if isinstance(move, Action) else spell(move)


def spell(move: object) -> str:
    """A bot's answer, as the text for PLA."""
    if isinstance(move, Action):
        return move.move
    if isinstance(move, str) or hasattr(move, "__index__"):
        return str(move)
    raise TypeError(f"A move is one of state.actions, text or a whole number, not {move!r:.80}.")
