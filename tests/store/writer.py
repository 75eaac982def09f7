"""Commits a move to each of five matches until it is killed, and prints what is acknowledged."""

import asyncio
import sys
from pathlib import Path

from tests.store.logs import GAMES, move, opening
from tictac.store.postgres.store import PostgresStore
from tictac.store.sqlite import database
from tictac.store.sqlite.store import SqliteStore

MATCHES = "abcde"


def store_at(place):
    if place.startswith("postgresql:"):
        return PostgresStore(place, node="ann", keep=60, lease=0.3, timeout=10)
    return SqliteStore(Path(place), keep=60)


async def write(place):
    database.FOLD_EVENTS = 12  # So that kills land in folds too.
    store = store_at(place)
    await store.open()
    chapters = await store.claim(GAMES, 1)
    if not chapters:
        await store.commit([(match, opening()) for match in MATCHES])
    first = len(chapters[0].events) if chapters else 1
    for number in range(first, first + 5000):
        await store.commit([(match, move(number)) for match in MATCHES])
        print(number, flush=True)


if __name__ == "__main__":
    asyncio.run(write(sys.argv[1]))
