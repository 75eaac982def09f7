"""The simulated machines, each of which runs a real node and starts it again when it ends."""

import asyncio
from dataclasses import dataclass, field
from random import Random

from sim.bots import SimulatedBots
from sim.games import GAMES
from sim.network import HostNetwork, Internet
from sim.pairer import SimulatedPairer
from sim.records import RecordsDisk, SimulatedHashing, SimulatedRecords
from sim.report import RunReport
from sim.scheduler import MachineClock, Process
from sim.store import SimulatedStore, StorePath
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.node.node import Node
from tictac.system.environment import Environment
from tictac.system.errors import OperatorError

CLIENT_PORT, LINK_PORT = 8000, 4370
GRACE = 200
"""The nodes' `--grace`. No run of faults keeps a player away for that long."""
RESTART = 1.0
"""Seconds until a node that could not start is tried again."""


@dataclass(eq=False)
class Machine:
    """`node` is set from when a process has started its node until that process ends."""

    address: NodeAddress
    peers: list[NodeAddress]
    clock: MachineClock
    path: StorePath
    records: RecordsDisk
    internet: Internet
    report: RunReport
    chance: Random
    node: Node | None = None
    process: Process | None = None
    store: SimulatedStore = field(init=False)
    _down_for: float = RESTART
    _task: asyncio.Task[None] = field(init=False)

    @property
    def name(self) -> str:
        return self.address.name

    @property
    def host(self) -> str:
        return self.address.host

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.state == "running"

    def start(self) -> None:
        self.report.note(self.name, "starts")
        self.process = self.internet.scheduler.spawn(self.name, self.clock)
        self.store = SimulatedStore(self.path, self.name, self.clock.now)
        self._down_for = RESTART
        self._task = self.process.create_task(self._serve())

    def kill(self, down_for: float, silently: bool = False) -> None:
        """End the process at once, and start another later."""
        assert self.process is not None
        self.process.state, self.process, self.node = "dead", None, None
        self.internet.end_process(self.host, silently)
        self.internet.scheduler.world.call_later(down_for, self.start)

    def stop(self, down_for: float) -> None:
        """Have the node drain and end, as on SIGTERM, and start another later."""
        assert self.node is not None and self.process is not None
        self._down_for = down_for
        self.process.call_soon(self.node.stopping.set)

    async def _serve(self) -> None:
        chance = Random(self.chance.getrandbits(64))
        network = HostNetwork(self.internet, self.host)
        settings = Settings("cookie", self.address, self.peers, port=CLIENT_PORT, grace=GRACE)
        environment = Environment(self.clock.source(), network, chance)
        try:
            node = Node(settings, GAMES, self.store, environment, SimulatedBots(chance))
            node.records = SimulatedRecords(self.path, self.records)
            node.hashing = SimulatedHashing(chance)
            node.pairer = SimulatedPairer(chance)
            async with node:
                self.node = node
                await node.stopping.wait()
            if node.failure:
                self.report.fail("failed", f"{self.name} gave up: {node.failure}")
        except OperatorError as error:
            self.report.note(self.name, f"ends: {error}")
        except Exception as error:
            self.report.fail("failed", f"{self.name} crashed: {error!r}")
            raise
        self.kill(self._down_for)
