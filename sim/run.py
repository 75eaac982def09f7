"""One run: builds the world of a Scenario, plays under its faults, and checks all that happened."""

import asyncio
import contextlib
import gc
import logging
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from chaos.checker import Violation
from sim.checks import club, nodes
from sim.checks.charges import ChargeCheck
from sim.checks.histories import check_histories
from sim.checks.stored import StoredMatches
from sim.checks.tournaments import StoredTournaments
from sim.checks.wire import WireCheck
from sim.database import Database
from sim.faults import FaultInjector
from sim.machines import CLIENT_PORT, GRACE, LINK_PORT, Machine
from sim.membership import RIVALS_HOST, THIEF_HOST, race_for_names
from sim.network import Endpoint, Internet
from sim.people import Person
from sim.plan import FIRST_FAULT, PEOPLE, Scenario
from sim.records import RecordsDisk
from sim.report import LogReader, RunReport
from sim.scheduler import MachineClock, Scheduler
from sim.store import StorePath
from sim.workload import Workload, connect
from tictac.client import UnencryptedPasswordWarning
from tictac.config.address import NodeAddress
from tictac.engine.events import Change
from tictac.engine.state import MatchState

SAMPLE = 0.25
"""Seconds between two looks at the nodes and the stores."""
SETTLING = GRACE + 60
"""Seconds that the cluster has, once the faults are over, for each step of coming to rest."""
LONGEST_FINISH = 4
"""How many times as long the tournaments have to finish."""
READER, READER_HOST = "reader", "10.0.2.1"


@dataclass(frozen=True)
class Verdict:
    """`seconds` is how much virtual time the run took."""

    violation: Violation | None
    counts: Counter[str]
    seconds: float
    trace: list[str]


def run(scenario: Scenario, tracing: bool = False) -> Verdict:
    with _undisturbed():
        return World(scenario, tracing).run()


class World:
    """Everything in one run. Each part has a source of chance of its own."""

    def __init__(self, scenario: Scenario, tracing: bool) -> None:
        self._scenario = scenario
        scheduler = self._scheduler = Scheduler()
        report = self._report = RunReport(scheduler, tracing)
        self._stored = StoredMatches(report)
        self._tournaments = StoredTournaments(self._stored, report)
        self._internet = Internet(scheduler, self._chance("network"), self._tap)
        self._machines = self._make_machines()
        addresses = [f"{it.host}:{CLIENT_PORT}" for it in self._machines]
        self._work = Workload(
            self._internet, addresses, report, self._stored, self._tournaments, scenario.people
        )
        self._people = [
            Person(name, f"10.0.1.{number}", self._work, self._chance(name))
            for number, name in enumerate(PEOPLE, 1)
        ]
        self._names = {it.host: it.name for it in self._people} | {READER_HOST: READER}
        self._names |= {_phone(it): f"{it.name}'s phone" for it in self._people}
        self._names |= {RIVALS_HOST: "rival", THIEF_HOST: "thief"}
        machines, people = (
            {it.name: it for it in self._machines},
            {it.name: it for it in self._people},
        )
        self._injector = FaultInjector(machines, people, self._internet, report)
        self._charges = ChargeCheck(
            self._stored,
            self._machines,
            report,
            lambda: self._injector.skew,
            self._tournaments.is_removed,
        )
        self._stored.on_change = self._changed

    def run(self) -> Verdict:
        report, reader, root = self._report, LogReader(self._report), logging.getLogger()
        report.note("world", str(self._scenario))
        root.addHandler(reader)
        try:
            self._scheduler.run(self._play())
        finally:
            root.removeHandler(reader)
        report.note("world", f"ends; the checksum of all that clients were sent is {report.digest}")
        return Verdict(report.violation, report.counts, self._scheduler.now, list(report.lines))

    def _chance(self, purpose: str) -> Random:
        return Random(f"{purpose} {self._scenario.seed}")

    def _make_machines(self) -> list[Machine]:
        scenario, world, machines = self._scenario, self._scheduler.world, []
        addresses = [
            NodeAddress(name, f"10.0.0.{number}", LINK_PORT)
            for number, name in enumerate(scenario.nodes, 1)
        ]
        shared = Database(True, world.time, self._stored.committed) if scenario.shared else None
        shared_records = RecordsDisk(self._tournaments.recorded) if scenario.shared else None
        for address in addresses:
            chance = self._chance(address.name)
            database = shared or Database(False, world.time, self._stored.committed)
            path = StorePath(database, world, self._chance(f"{address.name}'s store"))
            clock = MachineClock(self._scheduler, chance.uniform(100, 1e6))
            machines.append(
                Machine(
                    address,
                    addresses,
                    clock,
                    path,
                    shared_records or RecordsDisk(self._tournaments.recorded),
                    self._internet,
                    self._report,
                    chance,
                )
            )
        return machines

    def _changed(self, before: MatchState, change: Change, match: MatchState) -> None:
        self._charges.changed(before, change, match)
        self._tournaments.changed(before, match)

    def _tap(self, host: str, server_end: Endpoint) -> WireCheck | None:
        if host not in self._names:
            return None
        return WireCheck(self._names[host], server_end, self._stored, self._work.log, self._report)

    async def _play(self) -> None:
        report, faults, world = self._report, self._scenario.faults, self._scheduler.world
        for machine in self._machines:
            machine.start()
        await asyncio.sleep(FIRST_FAULT / 4)
        idle = [nodes.holdings(machine) for machine in self._machines]
        world.call_soon(self._sample)
        lives = [asyncio.create_task(person.live()) for person in self._people]
        lives += map(asyncio.create_task, self._club_workload())
        for life in lives:
            life.add_done_callback(self._life_ended)
        for fault in faults:
            world.call_at(fault.at, self._injector.inject, fault)
        await asyncio.sleep(max((it.at + it.seconds for it in faults), default=20) - world.time())

        report.note("world", "the faults are over")
        self._work.winding_down = True
        await self._until(self._is_at_rest)
        await asyncio.gather(*(person.look_for_slow_matches() for person in self._people))
        await self._finish_tournaments()
        if not await self._until(lambda: self._is_at_rest() and not self._stored.unfinished()):
            down = [it.name for it in self._machines if it.node is None]
            waiting = self._stored.unfinished() or down or "a client"
            return report.fail("unfinished", f"long after the last fault, it waits for {waiting}")
        if not await self._until(lambda: not self._still_shown()):
            return report.fail("unfinished", f"clients were never told: {self._still_shown()}")
        for life in lives:
            life.cancel()
        await asyncio.wait(lives)
        await self._read_histories()
        await asyncio.gather(*(person.say_goodbye() for person in self._people))
        if await self._until(lambda: not self._stored.unclosed):
            await self._check_results()
        if not await self._until(lambda: not self._left_over(idle)):
            report.fail("left over", ", ".join(self._left_over(idle)))
        return None

    def _club_workload(self) -> Iterator[Coroutine[Any, Any, None]]:
        if self._scenario.people != "guests":
            yield race_for_names(self._work, self._chance("rivals"))
            for person in self._people:
                yield person.membership.steal_tokens()
                if person.membership.has_phone:
                    yield person.membership.keep_a_phone(_phone(person))

    async def _finish_tournaments(self) -> None:
        """Wait for them all to finish, and then read each one's results."""
        tournaments = self._tournaments
        if not tournaments.held:
            return
        for person in self._people:
            await person.tournaments.start_or_end_all(person.client)
        for _ in range(LONGEST_FINISH):
            if await self._until(lambda: not tournaments.unfinished()):
                break
        else:
            waiting = [it.header.id for it in tournaments.unfinished()]
            self._report.fail("unfinished", f"long after the last fault, it waits for {waiting}")
        for held in tournaments.held.values():
            await self._people[0].tournaments.show(self._people[0].client, held)

    async def _check_results(self) -> None:
        for person in self._people:
            if person.membership.is_member:
                async with await person.membership.log_in(person.host) as member:
                    await club.check_results(member, self._stored, self._report)

    async def _read_histories(self) -> None:
        work, chance = self._work, self._chance(READER)
        reader = await connect(work, READER, READER_HOST, "", chance)
        await check_histories(reader, work)
        await reader.bye()

    def _sample(self) -> None:
        self._scheduler.world.call_later(SAMPLE, self._sample)
        self._charges.sample(SAMPLE)
        nodes.check_owners(self._machines, self._report)
        club.check_keepers(self._machines, self._report)
        if self._tournaments.held:
            self._report.counts["samples of two directors"] += (
                nodes.count_directors(self._machines) > 1
            )
        if self._work.winding_down:
            present = {it.name: it.client for it in self._people if it.is_present}
            self._tournaments.check_heard(
                {name: it for name, it in present.items() if it.connected}
            )
        for end in self._internet.endpoints:
            if end.accepted and isinstance(end.tap, WireCheck):
                end.tap.check_patience()

    def _is_at_rest(self) -> bool:
        """Whether all nodes are linked, and no client has a command under way but for its moves."""
        size = len(self._machines) - 1
        linked = all(it.node and len(it.node.parts.router.links) == size for it in self._machines)
        return linked and all(it.is_idle for it in self._people)

    def _still_shown(self) -> list[str]:
        """The matches that a client still takes for unfinished, in its states or its lobby."""
        shown = []
        for person in self._people:
            lobby = person.client.lobby
            shown += [f"{person.name} of {match}" for match in person.client.states]
            if (phone := person.membership.phone) is not None:
                shown += [f"{person.name}'s phone of {match}" for match in phone.states]
            shown += (
                [f"{person.name}'s lobby of {it.match}" for it in lobby.matches] if lobby else []
            )
        return shown

    def _left_over(self, idle: list[dict[str, int]]) -> list[str]:
        found = [f"{match} is not closed" for match in self._stored.unclosed]
        for machine, usual in zip(self._machines, idle, strict=True):
            held = nodes.holdings(machine).items()
            found += [
                f"{machine.name} has {n} {it}, not {usual[it]}" for it, n in held if n > usual[it]
            ]
        return found

    def _life_ended(self, life: asyncio.Task[None]) -> None:
        if not life.cancelled() and life.exception() is not None:
            self._report.fail("failed", f"a client raised {life.exception()!r}")

    async def _until(self, condition: Callable[[], bool]) -> bool:
        """Whether the condition comes to hold for two looks in a row."""
        held = False
        for _ in range(SETTLING):
            before, held = held, condition()
            if before and held:
                return True
            await asyncio.sleep(1)
        return False


def _phone(person: Person) -> str:
    return person.host.replace("10.0.1.", "10.0.4.")


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Keep the garbage collector, whose timing differs by process, out of a run.

    Afterwards it ends the tasks of the run's processes, whose complaints mean nothing.
    """
    root, hook = logging.getLogger(), sys.unraisablehook
    level, handlers, root.handlers = root.level, root.handlers, [logging.NullHandler()]
    root.setLevel(logging.INFO)
    gc.disable()
    try:
        with warnings.catch_warnings(action="ignore", category=UnencryptedPasswordWarning):
            yield
    finally:
        sys.unraisablehook = lambda _: None
        with warnings.catch_warnings(action="ignore"):
            while gc.collect():
                pass
        gc.enable()
        sys.unraisablehook, root.handlers = hook, handlers
        root.setLevel(level)
