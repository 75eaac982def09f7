"""What all the simulated people share, and how one of them logs in."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from chaos.record import RunLog
from sim.checks.stored import StoredMatches
from sim.checks.tournaments import StoredTournaments
from sim.network import HostNetwork, Internet
from sim.plan import People
from sim.playing import GivenUpMove
from sim.report import RunReport
from tictac.client import Client, Disconnected, events
from tictac.client.addresses import AddressBook
from tictac.client.dialling import Dialler
from tictac.client.login import PasswordLogin, ResumingLogin

PATIENCE = 1000.0
SILENCES = (None, None, 6.0, 12.0)


@dataclass
class Workload:
    """What all the people share."""

    internet: Internet
    addresses: list[str]
    report: RunReport
    stored: StoredMatches
    tournaments: StoredTournaments
    people: People
    log: RunLog = field(default_factory=RunLog)
    given_up: list[GivenUpMove] = field(default_factory=list)
    holders: dict[str, str] = field(default_factory=dict)
    """The id of each name whose REG has been confirmed."""
    send_away: dict[str, Callable[[float], None]] = field(default_factory=dict)
    """For each person who is logged in: makes them leave for so many seconds."""
    winding_down: bool = False
    """Once set, people only finish the matches that they have."""


async def connect(
    work: Workload, name: str, host: str, token: str, chance: Random, password: str = ""
) -> Client:
    """Log in at any node, trying until one answers. The password is for when the token fails."""
    addresses = chance.sample(work.addresses, len(work.addresses))
    dialler = Dialler(AddressBook(addresses), None, False, HostNetwork(work.internet, host))
    now, silence = asyncio.get_running_loop().time, chance.choice(SILENCES)
    async with asyncio.timeout(PATIENCE):
        while True:
            queue = events.EventQueue(10_000)
            login = ResumingLogin(dialler, queue, True, PATIENCE, silence, now, chance)
            try:
                await login.start(name, token, PasswordLogin(password) if password else None)
                return Client(login)
            except Disconnected as failure:
                if failure.code not in ("unreachable", "replaced"):
                    raise
            await asyncio.sleep(0.5)
