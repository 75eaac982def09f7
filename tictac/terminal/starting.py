"""The commands that start a match, ask for a rematch, or enter a match."""

from collections.abc import Iterable
from dataclasses import dataclass

from tictac.client import Client, GameInfo, Refused, State


@dataclass(frozen=True)
class MatchPlan:
    """How to start a match. `way` is `bot`, `quick`, `public`, `challenge` or `private`."""

    game: GameInfo
    way: str
    options: dict[str, str]
    level: str = "strong"


async def start(client: Client, plan: MatchPlan) -> State:
    if plan.way == "quick":
        return await client.queue(plan.game.name, **plan.options)
    # A match against bots is private, so that no other player takes a bot's seat.
    private = plan.way in ("bot", "private")
    state = await client.new(plan.game.name, **{"private": private, **plan.options})
    if plan.way != "bot":
        return state
    seats = min(max(plan.game.min_seats, 2), state.capacity)
    return await _seat_bots(client, state, [plan.level] * (seats - 1), seats)


async def rematch(client: Client, match: str, old: State | None, swap: bool) -> State:
    """Ask for a rematch. The first player to ask also seats the bots of the `old` state."""
    state = await client.rematch(match, swap=swap)
    if old is None or state.seat != state.creator or state.bots:
        return state
    levels = [old.bot_levels.get(bot, level) for bot, level in old.bots.items()]
    return await _seat_bots(client, state, levels, max(2, len(old.seats)))


async def enter(client: Client, match: str, code: str | None = None) -> State:
    """Return to the player's seat in a match, or take a free one, or else watch."""
    try:
        return await client.accept(match, code=code)
    except Refused as refusal:
        if refusal.code not in ("already_seated", "full", "finished", "forbidden"):
            raise
    return await client.observe(match, code=code)


async def _seat_bots(client: Client, state: State, levels: Iterable[str], seats: int) -> State:
    """Seat bots, and begin if that makes `seats` players. If a bot is refused, withdraw."""
    try:
        for level in levels:
            state = await client.bot(state.match, level)
        ready = state.phase == "waiting" and len(state.seats) >= seats
        return await client.begin(state.match) if ready else state
    except Refused:
        await client.resign(state.match)
        raise
