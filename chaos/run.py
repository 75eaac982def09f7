"""One run: play, suffer the rounds of faults, finish every match, read the histories, check."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic

from chaos.checker import Violation, check
from chaos.plan import Round
from chaos.record import Record, Step, step
from chaos.stage import Stage, StageError
from chaos.tables import GAMES, Table
from tictac.client import Client, Disconnected, Refused

PATIENCE = 30.0
"""Seconds from the end of a round until everybody must have seen a match go on."""
TO_FINISH = 3
"""The last matches have this many times as long to end."""


@dataclass
class Result:
    record: Record = field(default_factory=Record)
    violations: list[Violation] = field(default_factory=list)
    waits: list[tuple[Round, float]] = field(default_factory=list)
    """For each round, the longest that any client waited for a new state."""
    reconnections: int = 0


class _Stalled(Exception):
    """Play has stopped although no fault is left."""


async def run(
    stage: Stage,
    rounds: Iterable[Round],
    *,
    seed: int = 0,
    games: Sequence[str] = (*GAMES, *GAMES),
    patience: float = PATIENCE,
    progress: Callable[[Round, float], None] = lambda *_: None,
) -> Result:
    """Play at one table for each of `games`.

    Faults end early if play stalls or a client meets an error; the check is made anyway.
    """
    result = Result()
    ports = [node.port for node in stage.nodes.values()]
    tables = [Table(number, game, ports, result.record, seed) for number, game in enumerate(games)]
    room = _Room(tables, patience)
    try:
        async with asyncio.TaskGroup() as group:
            await room.open(group)
            for faults in rounds:
                result.waits.append((faults, await room.endure(stage, faults)))
                progress(*result.waits[-1])
            await room.finish()
    except* _Stalled as errors:
        result.violations += [Violation("unfinished", str(error)) for error in _leaves(errors)]
    except* (Refused, Disconnected, LookupError, StageError) as errors:
        result.violations += [Violation("failed", repr(error)) for error in _leaves(errors)]
    finally:
        await room.close()
    result.reconnections = sum(person.reconnections for person in room.people)
    result.violations += [Violation("failed", complaint) for complaint in stage.complaints()]
    await _read_histories(ports, result.record)
    result.violations += check(result.record)
    return result


class _Room:
    def __init__(self, tables: list[Table], patience: float) -> None:
        self.people = [person for table in tables for person in table.people]
        self._tables = tables
        self._patience = patience
        self._playing: list[asyncio.Task[None]] = []
        self._harming: asyncio.Future[list[BaseException | None]] | None = None
        self._clients: list[Client] = []

    async def open(self, group: asyncio.TaskGroup) -> None:
        for person in self.people:
            await person.connect()
            self._clients.append(person.client)
            group.create_task(person.listen())
        self._playing = [group.create_task(table.play()) for table in self._tables]
        await self._await_play()

    async def endure(self, stage: Stage, faults: Round) -> float:
        """The longest wait that the faults cause."""
        for person in self.people:
            person.longest_wait = 0.0
        harms = [asyncio.to_thread(stage.suffer, fault) for fault in faults]
        self._harming = asyncio.gather(*harms, return_exceptions=True)
        for error in filter(None, await asyncio.shield(self._harming)):
            raise error
        await asyncio.to_thread(stage.await_mesh)
        await self._await_play()
        return max(person.longest_wait for person in self.people)

    async def finish(self) -> None:
        for table in self._tables:
            table.last_match = True
        await asyncio.wait(self._playing, timeout=TO_FINISH * self._patience)
        if late := [t for t, it in zip(self._tables, self._playing, strict=True) if not it.done()]:
            raise _Stalled(f"these matches did not end: {[table.match for table in late]}")
        for person in self.people:
            await person.resign_strays()
        if left := (await self.people[0].client.matches()).matches:
            raise _Stalled(f"no client knows of {[listing.match for listing in left]}")
        await self.close()

    async def close(self) -> None:
        if self._harming is not None:
            await self._harming
        for client in self._clients:
            await client.close()

    async def _await_play(self) -> None:
        began = monotonic()
        while waiting := [person for person in self.people if person.heard_at < began]:
            if monotonic() > began + self._patience:
                raise _Stalled(f"no news for {', '.join(person.name for person in waiting)}")
            await asyncio.sleep(0.05)


async def _read_histories(ports: Sequence[int], record: Record) -> None:
    """A history that can't be read stays empty, so all that was told of it counts as lost."""
    addresses = [f"127.0.0.1:{port}" for port in ports]
    async with await Client.connect("historian", addresses, patience=PATIENCE) as client:
        for match, story in record.items():
            with contextlib.suppress(Refused):
                story.history = await _history(client, match)


async def _history(client: Client, match: str) -> list[Step]:
    steps: list[Step] = []
    after = None
    while True:
        page = await client.history(match, after=after)
        steps += map(step, page["steps"])
        if not (after := page.get("next")):
            return steps


def _leaves(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _leaves(inner)
    else:
        yield error
