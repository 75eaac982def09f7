"""One run: start play, inject the faults, finish every match, read the histories, and check."""

import asyncio
import contextlib
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic

from chaos.checker import Violation, check
from chaos.cluster import ChaosCluster, ClusterError
from chaos.plan import FaultRound
from chaos.players import GAMES, PlayerGroup
from chaos.record import RunLog, Step, step
from tictac.client import Client, Disconnected, Refused

PATIENCE = 30.0
"""Seconds after a round of faults within which every client must receive a new state."""
FINISH_FACTOR = 3
"""The last matches must end within this many times the run's `patience`."""


@dataclass
class RunResult:
    """What a run logged, found and measured."""

    record: RunLog = field(default_factory=RunLog)
    violations: list[Violation] = field(default_factory=list)
    waits: list[tuple[FaultRound, float]] = field(default_factory=list)
    """For each round, the longest that any client waited for a new state."""
    reconnections: int = 0
    rated: int = 0


class _Stalled(Exception):
    """Play has stopped although every fault has been undone."""


async def run(
    cluster: ChaosCluster,
    rounds: Iterable[FaultRound],
    *,
    seed: int = 0,
    games: Sequence[str] = (*GAMES, *GAMES),
    rated: Container[str] = ("tictactoe",),
    patience: float = PATIENCE,
    progress: Callable[[FaultRound, float], None] = lambda *_: None,
) -> RunResult:
    """Play under the rounds of faults, with one group of players for each entry of `games`.

    If play stalls or a client meets an error, the remaining rounds are skipped. The log is checked
    in any case.
    """
    result = RunResult()
    ports = [node.port for node in cluster.nodes.values()]
    groups = [
        PlayerGroup(number, game, ports, result.record, seed, game in rated)
        for number, game in enumerate(games)
    ]
    workload = _Workload(groups, patience)
    try:
        async with asyncio.TaskGroup() as tasks:
            await workload.start(tasks)
            for faults in rounds:
                result.waits.append((faults, await workload.run_round(cluster, faults)))
                progress(*result.waits[-1])
            await workload.finish(result.record)
            result.violations += await workload.check_ratings()
            result.rated = sum(len(group.created) for group in groups if group.members)
            await workload.close()
    except* _Stalled as errors:
        result.violations += [Violation("unfinished", str(error)) for error in _flatten(errors)]
    except* (Refused, Disconnected, LookupError, ClusterError) as errors:
        result.violations += [Violation("failed", repr(error)) for error in _flatten(errors)]
    finally:
        await workload.close()
    result.reconnections = sum(player.reconnections for player in workload.players)
    result.violations += [Violation("failed", problem) for problem in cluster.problems()]
    if len(files := list(cluster.folder.rglob("*.records.sqlite"))) > 1:
        result.violations.append(Violation("two keepers", ", ".join(it.name for it in files)))
    await _read_histories(ports, result.record, patience)
    result.violations += check(result.record)
    return result


class _Workload:
    """Starts and stops all groups of players, and checks that they play on after each round."""

    def __init__(self, groups: list[PlayerGroup], patience: float) -> None:
        self.players = [player for group in groups for player in group.players]
        self._groups = groups
        self._patience = patience
        self._playing: dict[asyncio.Task[None], PlayerGroup] = {}
        self._injecting: asyncio.Future[list[BaseException | None]] | None = None
        self._clients: list[Client] = []

    async def start(self, tasks: asyncio.TaskGroup) -> None:
        for player in self.players:
            await player.connect()
            self._clients.append(player.client)
            tasks.create_task(player.listen())
        for player in (it for group in self._groups for it in group.members):
            await player.client.account.register(f"{player.name}'s password")
        self._playing = {tasks.create_task(group.play()): group for group in self._groups}
        await self._await_play()

    async def run_round(self, cluster: ChaosCluster, faults: FaultRound) -> float:
        """Inject the faults, and wait for play to resume. Return the longest wait of any client."""
        for player in self.players:
            player.longest_wait = 0.0
        injections = [asyncio.to_thread(cluster.inject, fault) for fault in faults]
        self._injecting = asyncio.gather(*injections, return_exceptions=True)
        for error in filter(None, await asyncio.shield(self._injecting)):
            raise error
        await asyncio.to_thread(cluster.await_mesh)
        await self._await_play()
        return max(player.longest_wait for player in self.players)

    async def finish(self, record: RunLog) -> None:
        for group in self._groups:
            group.last_match = True
        await asyncio.wait(self._playing, timeout=FINISH_FACTOR * self._patience)
        if late := [group.match for task, group in self._playing.items() if not task.done()]:
            raise _Stalled(f"these matches did not end: {late}")
        for match, log in record.items():
            is_stray = not any(match in group.created for group in self._groups)
            log.may_end_by = ("abandoned",) * is_stray
        if left := (await self.players[0].client.matches()).matches:
            raise _Stalled(f"nobody has withdrawn from {[listing.match for listing in left]}")

    async def check_ratings(self) -> list[Violation]:
        """Each rated match must count once for each of its players."""
        violations, deadline = [], monotonic() + self._patience
        for group in self._groups:
            played = len(group.created)
            while min(counts := await group.rated_matches(), default=played) < played:
                if monotonic() > deadline:
                    break
                await asyncio.sleep(0.1)
            if any(count != played for count in counts):
                detail = (
                    f"{group.players[0].name}'s table played {played}, and is rated for {counts}"
                )
                violations.append(Violation("miscounted", detail))
        return violations

    async def close(self) -> None:
        if self._injecting is not None:
            await self._injecting
        for client in self._clients:
            await client.close()

    async def _await_play(self) -> None:
        """Wait until every client has received a new state."""
        began = monotonic()
        while waiting := [player for player in self.players if player.updated_at < began]:
            if monotonic() > began + self._patience:
                raise _Stalled(f"no news for {', '.join(player.name for player in waiting)}")
            await asyncio.sleep(0.05)


async def _read_histories(ports: Sequence[int], record: RunLog, patience: float) -> None:
    """Add each match's history to the log.

    A history that can't be read stays empty, so every state of that match counts as lost.
    """
    addresses = [f"127.0.0.1:{port}" for port in ports]
    async with await Client.connect("historian", addresses, patience=patience) as client:
        for match, log in record.items():
            with contextlib.suppress(Refused):
                log.history = await _history(client, match)


async def _history(client: Client, match: str) -> list[Step]:
    steps: list[Step] = []
    after = None
    while True:
        page = await client.history(match, after=after)
        steps += map(step, page["steps"])
        if not (after := page.get("next")):
            return steps


def _flatten(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _flatten(inner)
    else:
        yield error
