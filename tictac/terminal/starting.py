"""The ways into a match."""

from tictac.client import Client, GameInfo, Refused, State

LEVELS = ("strong", "random")


async def start(client: Client, game: GameInfo, way: str, options: dict[str, str]) -> State:
    """`way` is `quick`, `public`, `private`, or a bot's level."""
    if way == "quick":
        if options:
            raise Refused("bad_argument", "A quick match takes no options.")
        return await client.queue(game.name)
    # A match against bots is private, so that no passer-by takes their seat.
    state = await client.new(game.name, **{"private": way != "public", **options})
    if way not in LEVELS:
        return state
    try:
        for _ in range(min(max(game.min_seats, 2), state.capacity) - 1):
            state = await client.bot(state.match, way)
        return await client.begin(state.match) if state.phase == "waiting" else state
    except Refused:
        await client.resign(state.match)
        raise


async def rematch(client: Client, old: State) -> State:
    """Another match with the same people. The bots come along, seated by the first to ask."""
    state = await client.rematch(old.match)
    if state.seat == 0 and not state.bots:
        for level in old.bots.values():
            state = await client.bot(state.match, level)
    if state.phase == "waiting" and state.seat == 0 and len(state.seats) >= max(2, len(old.seats)):
        return await client.begin(state.match)
    return state


async def enter(client: Client, match: str, code: str | None = None) -> State:
    """Go back to one's seat, or take a free one, or else watch."""
    try:
        return await client.accept(match, code=code)
    except Refused as refusal:
        if refusal.code not in ("already_seated", "full", "finished"):
            raise
    return await client.observe(match, code=code)
