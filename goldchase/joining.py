"""Getting a name, and a seat in the match that the others are in."""

import contextlib
import getpass
import re
from dataclasses import dataclass
from pathlib import Path

from goldchase.maps import Map
from tictac.client import Client, Refused, State

GAME = "goldchase"
MAX_NAMESAKES = 100
_GONE = ("full", "finished", "no_such_match", "name_taken")


@dataclass(frozen=True)
class Wish:
    """What the command line asked for. `file` is where the map came from."""

    name: str | None = None
    map: Map | None = None
    file: Path | None = None


async def join(address: str, wish: Wish, patience: float = 120) -> tuple[Client, State]:
    client = await _log_in(address, wish.name, patience)
    try:
        return client, await take_seat(client, wish)
    except BaseException:
        await client.close()
        raise


async def take_seat(client: Client, wish: Wish) -> State:
    """Join the fullest open match, on the wished map if there is one, or else start a match."""
    page = await client.matches(game=GAME, status="open")
    for listing in sorted(page.matches, key=lambda it: -len(it.players)):
        try:
            if wish.map is None or await _is_on(client, listing.match, wish.map):
                return await client.accept(listing.match)
        except Refused as refusal:
            if refusal.code not in _GONE:
                raise
    if wish.map is None:
        # Unlike NEW, this puts two who come at the same moment into one match.
        return await client.queue(GAME)
    return await _start_on(client, wish.map)


async def _start_on(client: Client, world: Map) -> State:
    try:
        return await client.new(GAME, layout=world.layout())
    except Refused as refusal:
        if refusal.code not in ("too_long", "bad_argument"):
            raise
    # A map that is too large to send may be the node's own.
    state = await client.new(GAME)
    if _shows(state, world):
        return state
    await client.resign(state.match)
    raise Refused(
        "too_long",
        "That map is too large to send to a running node."
        " Start a node with it: tictac node --set goldchase.map=FILE",
    )


async def _is_on(client: Client, match: str, world: Map) -> bool:
    state = await client.observe(match)
    await client.leave(match)
    return _shows(state, world)


def _shows(state: State, world: Map) -> bool:
    return state.status.get("map") == "/".join(world.lines)


async def _log_in(address: str, name: str | None, patience: float) -> Client:
    """A name that was asked for is used as it is. The default gets a number if it is taken."""
    base = _login_name()
    names = [name] if name else [base, *(f"{base}{n}" for n in range(2, MAX_NAMESAKES))]
    for candidate in names[:-1]:
        try:
            return await Client.connect(candidate, address, patience=patience)
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
    return await Client.connect(names[-1], address, patience=patience)


def _login_name() -> str:
    name = ""
    with contextlib.suppress(OSError, KeyError):
        name = getpass.getuser()
    return re.sub(r"^[\W_]+|[^\w.-]", "", name)[:20] or "player"
