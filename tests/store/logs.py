"""Made-up logs and a polling helper, for the tests of every store."""

import asyncio
import time

from tictac.engine.events import Played, Snapshot
from tictac.store.base import Sleeper

GAMES = ["tictactoe"]


def opening(chapter=0, game="tictactoe", state=b"\x00\xff state"):
    return Snapshot(chapter, game, 1, b"table", state)


def move(number):
    return Played(number % 2, f"move {number}", f"key{number}")


def of(match, *events):
    return [(match, event) for event in events]


def sleeper(match, due, *names, invited=()):
    return Sleeper(match, due, {f"id-{name}": name for name in names}, invited, b"\0summary")


def logs(chapters):
    found = {chapter.match: list(chapter.events) for chapter in chapters}
    assert len(found) == len(chapters), "a match was given twice"
    return found


async def until(attempt):
    """The first true result of awaiting `attempt()`."""
    deadline = time.monotonic() + 30
    while not (result := await attempt()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.02)
    return result
