"""Playing with a bot: one function from a state to a move."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from tictac.client.client import Client
from tictac.client.errors import Refused
from tictac.client.events import MatchFinished
from tictac.client.forms import State
from tictac.rules.view import Action

Move: TypeAlias = Action | str | int
Bot: TypeAlias = Callable[[State], Move | Awaitable[Move]]

TRIES = 3
BREATHER = 0.05
_OVERTAKEN = ("finished", "not_a_player", "not_your_turn", "no_such_match", "limit")


async def play_out(client: Client, match: str, bot: Bot) -> State | None:
    """Let a bot play the client's seat. Returns the last state, or None if the seat was lost.

    It reads the client's events, so a client plays out one match at a time. What the bot raises
    is passed on, and so is the third refusal of one move.
    """
    match = match.lower()
    while (state := client.states.get(match)) is not None:
        if state.my_turn:
            await take_turn(client, state, bot)
        elif isinstance(event := await anext(client, None), MatchFinished):
            if event.match == match:
                return event.state
        elif event is None:
            return None
    try:
        state = await client.observe(match)
    except Refused:
        return None
    if not state.finished:
        await client.leave(match)
    return state if state.finished and state.seat is not None else None


async def take_turn(client: Client, state: State, bot: Bot) -> None:
    """Ask the bot until the server takes its move, or the match has gone on without it."""
    for tried in range(1, TRIES + 1):
        move = await _ask(bot, state)
        try:
            if (await client.play(state.match, move)).seq != state.seq:
                return None
        except Refused as refusal:
            latest = client.states.get(state.match)
            if refusal.code not in _OVERTAKEN and latest and latest.seq == state.seq:
                if tried < TRIES:
                    continue
                said = f"{TRIES} moves in a row were refused, the last {str(move)[:40]!r}"
                raise Refused(refusal.code, f"{said}: {refusal.reason}") from None
        # The move came to nothing, and asking again at once might spin.
        return await asyncio.sleep(BREATHER)
    return None


async def _ask(bot: Bot, state: State) -> str:
    # In a thread, so that the client answers the server however long the bot thinks.
    answer = bot(state) if inspect.iscoroutinefunction(bot) else await asyncio.to_thread(bot, state)
    return spell(await answer if inspect.isawaitable(answer) else answer)


def spell(move: object) -> str:
    """A bot's answer, as the text for PLA."""
    if isinstance(move, Action):
        return move.move
    if isinstance(move, str) or hasattr(move, "__index__"):
        return str(move)
    raise TypeError(f"A move is one of state.actions, text or a whole number, not {move!r:.80}.")
