"""Does a planned fault to the machines, the network, the stores or the people, and undoes it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from sim.machines import Machine
from sim.network import Internet
from sim.people import Person
from sim.plan import FaultKind, SeededFault
from sim.report import RunReport
from sim.store import Trouble

K = TypeVar("K")

LONGEST_DELAY = 2.0
LONGEST_JUMP = 60.0
MOST_DRIFT = 0.05
"""A lease allows for clocks that differ in speed by 10%."""

_TROUBLES: Mapping[FaultKind, Trouble] = {
    "commits fail": "failing",
    "answers lost": "forgetful",
    "store cut off": "down",
    "full disk": "full",
}


@dataclass
class FaultInjector:
    machines: Mapping[str, Machine]
    people: Mapping[str, Person]
    internet: Internet
    report: RunReport
    skew: float = 0.0
    """By how many seconds the wall clocks have been put wrong, in all."""

    def inject(self, fault: SeededFault) -> None:
        """Only a fault that finds its target there is counted."""
        self.report.note("FAULT", str(fault))
        chance = Random(fault.seed)
        if fault.target in self.people:
            done = self._to_person(fault, self.people[fault.target])
        elif fault.kind == "all crash":
            running = [it for it in self.machines.values() if it.process is not None]
            for machine in running:
                machine.kill(fault.seconds * chance.uniform(0.5, 1))
            done = bool(running)
        elif fault.kind in ("kill", "power cut", "pause", "drain"):
            done = self._to_process(fault, self.machines[fault.target], chance)
        else:
            done = self._to_surroundings(fault, self.machines[fault.target], chance)
        if done:
            self.report.counts.update(["faults", f"fault: {fault.kind}"])
        else:
            self.report.note("FAULT", f"#{fault.number} finds its target away")

    def _to_process(self, fault: SeededFault, machine: Machine, chance: Random) -> bool:
        if (process := machine.process) is None:
            return False
        if fault.kind in ("kill", "power cut"):
            if fault.kind == "power cut":
                self._count(fault, self.internet.unplugged, [machine.host])
            machine.kill(fault.seconds + 0.001, silently=fault.kind == "power cut")
        elif not machine.is_running:
            return False
        elif fault.kind == "pause":
            process.state, timers_first = "paused", chance.random() < 0.5
            self._undo(fault, lambda: process.unpause(timers_first))
        elif machine.node is None or machine.node.stopping.is_set():
            return False
        else:
            machine.stop(fault.seconds)
        return True

    def _to_surroundings(self, fault: SeededFault, machine: Machine, chance: Random) -> bool:
        internet, host, other = self.internet, machine.host, self.machines[fault.other].host
        match fault.kind:
            case "partition":
                hosts = [it.host for it in self.machines.values()]
                side = [host, *[other] * (chance.random() < 0.3)]
                self._part(fault, side, [it for it in hosts if it not in side])
            case "partial partition":
                self._part(fault, [host], [other])
            case "one-way partition":
                self._count(fault, internet.blocked, [(host, other)])
            case "clients cut off":
                self._part(fault, [host], [it.host for it in self.people.values()])
            case "delay":
                delays = internet.delays.setdefault(host, [])
                delays.append(delay := LONGEST_DELAY * chance.random() ** 2)
                self._undo(fault, lambda: delays.remove(delay))
            case "split":
                self._count(fault, internet.splitting, [host])
            case "reset":
                ends = internet.of(host)
                for end in chance.sample(ends, (len(ends) + 1) // 2):
                    end.reset()
                    end.peer.reset()
                return bool(ends)
            case "clock jump":
                jump = chance.uniform(-1, 1) * chance.choice((1, 5, LONGEST_JUMP))
                machine.clock.wall_offset += jump
                self.skew += abs(jump)
            case "clock drift":
                machine.clock.set_rate(1 + chance.uniform(-MOST_DRIFT, MOST_DRIFT))
                self.skew += MOST_DRIFT * fault.seconds
                self._undo(fault, lambda: machine.clock.set_rate(1))
            case "commits stall":
                until = internet.scheduler.now + fault.seconds
                machine.path.stalled_until = max(machine.path.stalled_until, until)
            case "store outage":
                for it in self.machines.values():
                    self._count(fault, it.path.troubles, [_TROUBLES["store cut off"]])
            case _:
                self._count(fault, machine.path.troubles, [_TROUBLES[fault.kind]])
        return True

    def _to_person(self, fault: SeededFault, person: Person) -> bool:
        if not (ends := self.internet.of(person.host)) or not person.is_present:
            return False
        if fault.kind == "client vanishes":
            for end in ends:
                end.vanish()
            person.leave_for(fault.seconds)
        elif fault.kind == "client resends":  # Its commands arrive, but it gets no answers.
            for end in ends:
                end.peer.frozen = True
                self._undo(fault, end.peer.thaw)
        else:  # Its last commands are held up, and arrive after it has logged in again.
            for end in ends:
                end.frozen = True
                self._undo(fault, end.thaw)
            person.start_afresh_soon()
        return True

    def _part(self, fault: SeededFault, side: list[str], rest: list[str]) -> None:
        ways = [way for one in side for two in rest for way in ((one, two), (two, one))]
        self._count(fault, self.internet.blocked, ways)

    def _count(self, fault: SeededFault, counter: Counter[K], keys: Iterable[K]) -> None:
        counter.update(keys := list(keys))
        self._undo(fault, lambda: counter.subtract(keys))

    def _undo(self, fault: SeededFault, action: Callable[[], object]) -> None:
        def undo() -> None:
            self.report.note("FAULT", f"#{fault.number} is over")
            action()
            self.internet.reopen()

        self.internet.scheduler.world.call_later(fault.seconds, undo)
