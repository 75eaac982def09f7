"""Logs a player in, and seats them in an open match or a new one."""

import contextlib
import getpass
import re
from dataclasses import dataclass
from pathlib import Path

from goldchase.maps import GoldMap
from tictac.client import Client, Refused, State

GAME = "goldchase"
NAME_SUFFIX_LIMIT = 100
FOR_MEMBERS = "That server is for members, and goldchase plays as a guest. Use: tictac play {}"
_NOT_JOINABLE = ("full", "finished", "no_such_match", "name_taken")


@dataclass(frozen=True)
class JoinOptions:
    """What the command line asked for. `file` is where the map came from."""

    name: str | None = None
    map: GoldMap | None = None
    file: Path | None = None


async def join(address: str, options: JoinOptions, patience: float = 120) -> tuple[Client, State]:
    client = await _log_in(address, options.name, patience)
    try:
        if (club := await client.club.info()) and not club.guests:
            raise Refused("forbidden", FOR_MEMBERS.format(address))
        return client, await take_seat(client, options)
    except BaseException:
        await client.close()
        raise


async def take_seat(client: Client, options: JoinOptions) -> State:
    """Join the fullest open match, or else start one; on the map in `options`, if there is one."""
    page = await client.matches(game=GAME, status="open")
    for listing in sorted(page.matches, key=lambda it: -len(it.players)):
        try:
            if options.map is None or await _match_has_map(client, listing.match, options.map):
                return await client.accept(listing.match)
        except Refused as refusal:
            if refusal.code not in _NOT_JOINABLE:
                raise
    if options.map is None:
        # Unlike NEW, QUE puts two players who arrive at the same moment into one match.
        return await client.queue(GAME)
    return await _create_match(client, options.map)


async def _create_match(client: Client, world: GoldMap) -> State:
    """Start a match on the given map."""
    try:
        return await client.new(GAME, layout=world.layout())
    except Refused as refusal:
        if refusal.code not in ("too_long", "bad_argument"):
            raise
    # The map is too large to send, but it may be the node's default map.
    state = await client.new(GAME)
    if _has_map(state, world):
        return state
    await client.resign(state.match)
    raise Refused(
        "too_long",
        "That map is too large to send to a running node."
        " Start a node with it: tictac node --set goldchase.map=FILE",
    )


async def _match_has_map(client: Client, match: str, world: GoldMap) -> bool:
    state = await client.observe(match)
    await client.leave(match)
    return _has_map(state, world)


def _has_map(state: State, world: GoldMap) -> bool:
    return state.status.get("map") == "/".join(world.lines)


async def _log_in(address: str, name: str | None, patience: float) -> Client:
    """Log in as `name`, or else as the system's user, with a number added if that is taken."""
    base = _login_name()
    names = [name] if name else [base, *(f"{base}{n}" for n in range(2, NAME_SUFFIX_LIMIT))]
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
