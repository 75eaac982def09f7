#!/usr/bin/env python3
"""A few players who keep matches going, so that a new cluster has something to watch.

Usage: tictac-demo [HOST[:PORT]]
"""

import asyncio
import contextlib
import random
import secrets
import signal
import sys
from collections.abc import Awaitable, Callable

from tictac.client import DEFAULT_ADDRESS, Client, Disconnected, Refused, State

PACE = 1.0
"""Seconds between looks at the board, on average: slow enough for a person to follow."""

Seating = Callable[[Client], Awaitable[State]]


async def quick_match(client: Client) -> State:
    """Play whoever asks next, be that another demo player or a visitor."""
    return await client.queue("tictactoe")


def against_bots(game: str, bots: int) -> Seating:
    async def sit(client: Client) -> State:
        state = await client.new(game)
        for _ in range(bots):
            state = await client.bot(state.match, "random")
        return state

    return sit


PLAYERS = [
    quick_match,
    quick_match,
    quick_match,
    against_bots("tictactoe", 1),
    against_bots("scotland", 2),
]


async def play_out(client: Client, match: str) -> None:
    while True:
        await asyncio.sleep(PACE * random.uniform(0.5, 1.5))
        if (state := client.states.get(match)) is None:
            return
        if state.actions:
            with contextlib.suppress(Refused):  # The match has moved on; look again.
                await client.play(match, random.choice(state.actions))


async def keep_playing(address: str, sit: Seating) -> None:
    while True:
        # A new name each time, since one that was dropped is held for the grace period.
        name = f"demo-{secrets.token_hex(2)}"
        try:
            # Only `states` is read, so events need no room.
            async with await Client.connect(name, address, queue_size=1) as client:
                print(f"{name} is playing.")
                while True:
                    await play_out(client, (await sit(client)).match)
        except (Disconnected, Refused) as error:
            print(f"{name} will start again: {error}")
            await asyncio.sleep(3 * PACE)


async def main(address: str = DEFAULT_ADDRESS) -> None:
    """Play until SIGTERM or Ctrl-C, and then resign."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with asyncio.TaskGroup() as group:
        players = [group.create_task(keep_playing(address, sit)) for sit in PLAYERS]
        await stop.wait()
        for player in players:
            player.cancel()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:2]))
