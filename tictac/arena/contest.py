"""Playing a list of fixtures side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence

from tictac.arena.schedule import Fixture
from tictac.arena.standings import Result
from tictac.arena.terms import Entrant

Hold = Callable[[int, Sequence[Entrant]], Awaitable[Result]]


async def play_all(
    fixtures: Sequence[Fixture],
    entrants: Mapping[str, Entrant],
    hold: Hold,
    record: Callable[[Result], None],
    *,
    jobs: int,
    patience: float,
) -> None:
    """A bot is in one match at a time, so its clock never runs while it thinks about another.

    The matches of a bot that is away are put off, and forfeited only when nothing else is left
    and it has been away for `patience` seconds.
    """
    waiting = dict(enumerate(fixtures, 1))
    running: dict[asyncio.Future[Result], Fixture] = {}
    try:
        while waiting or running:
            away = {name: entrant.away for name, entrant in entrants.items() if entrant.away}
            if all(away.keys() & fixture for fixture in waiting.values()):
                away = {name: since for name, since in away.items() if since < patience}
            taken = set(away).union(*running.values())
            for number, fixture in list(waiting.items()):
                if len(running) < jobs and taken.isdisjoint(fixture):
                    taken.update(waiting.pop(number))
                    match = hold(number, [entrants[name] for name in fixture])
                    running[asyncio.ensure_future(match)] = fixture
            if not running:
                await asyncio.sleep(0.2)
                continue
            done, _ = await asyncio.wait(running, timeout=1, return_when=asyncio.FIRST_COMPLETED)
            for ended in done:
                del running[ended]
                record(ended.result())
    finally:
        for unfinished in running:
            unfinished.cancel()
        await asyncio.gather(*running, return_exceptions=True)
