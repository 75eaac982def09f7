"""Finds the contest that `tictac bot` is to play in."""

import asyncio
from collections.abc import Callable, Coroutine

from tictac.client import Client


async def play_next_contest(
    client: Client,
    organiser: str,
    play: Callable[[str], Coroutine[None, None, None]],
    say: Callable[[str], None],
) -> None:
    """Play in the organiser's newest contest, as an older one that waits has lost its arena."""
    seen, playing = "", asyncio.Future[None]()
    try:
        while not playing.done():
            for it in (await client.tournaments.find(organiser=organiser, limit=1)).items:
                if it.id != seen and it.phase == "playing" and not it.entered:
                    say("The contest has begun. Waiting for the next one.")
                elif it.id != seen and it.phase != "finished":
                    playing.cancel()
                    playing = asyncio.create_task(play(it.id))
                if it.phase == "playing" and it.entered:
                    await playing
                seen = it.id
            await asyncio.wait([playing], timeout=1)
        playing.result()
    finally:
        playing.cancel()
