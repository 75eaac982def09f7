import asyncio
from types import SimpleNamespace

from tictac.arena.contest import play_all
from tictac.arena.schedule import round_robin


async def play(names, jobs, away=()):
    """The fixtures as they began, each with the number of matches that were then running."""
    entrants = {it: SimpleNamespace(name=it, away=99 if it in away else 0) for it in names}
    busy, begun, recorded = set(), [], []

    async def hold(number, players):
        table = {player.name for player in players}
        assert not busy & table
        busy.update(table)
        begun.append((table, len(busy) // 2))
        for _ in range(number % 3 + 1):
            await asyncio.sleep(0)
        busy.difference_update(table)
        return number

    fixtures = round_robin(names, 2, 1, seed=0)
    await play_all(fixtures, entrants, hold, recorded.append, jobs=jobs, patience=60)
    assert sorted(recorded) == list(range(1, len(fixtures) + 1))
    return begun


async def test_matches_run_side_by_side_with_no_bot_in_two():
    assert max(running for _, running in await play("abcdefgh", jobs=3)) == 3


async def test_the_matches_of_a_bot_that_is_away_come_last():
    begun = await play("abcd", jobs=2, away="a")
    assert ["a" in table for table, _ in begun] == [False] * 6 + [True] * 6
