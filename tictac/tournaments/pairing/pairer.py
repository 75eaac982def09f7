"""Works pairings out in a child process, unless they are so few that the loop can spare the time.

Run as a module, this is that process. It answers one request, and ends.
"""

import asyncio
from dataclasses import dataclass, field
from typing import TypeAlias

import msgspec

from tictac.system.process import ChildProcess, read_frame, take_pipes, write_frame
from tictac.tournaments.pairing import round_robin, swiss
from tictac.tournaments.pairing.round_robin import RoundRobinRequest
from tictac.tournaments.pairing.swiss import SwissRequest
from tictac.tournaments.pairing.tables import Seating

PairingRequest: TypeAlias = RoundRobinRequest | SwissRequest

FEW_MATCHES = 1000
MAX_PROCESSES = 2
LONGEST = 300.0
"""Seconds after which a child process is killed."""


def solve(request: PairingRequest) -> list[list[Seating]]:
    """All the rounds of a round robin, or the next round of a Swiss tournament."""
    if isinstance(request, SwissRequest):
        return [swiss.pair(request)]
    return round_robin.schedule(request)


@dataclass
class Pairer:
    """A node is given one, so that a simulation can do without processes."""

    _free: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_PROCESSES))

    async def pair(self, request: PairingRequest) -> list[list[Seating]]:
        if _is_quick(request):
            return solve(request)
        async with self._free, asyncio.timeout(LONGEST):
            child = await ChildProcess.start("-P", "-m", __name__, own_group=True)
            try:
                child.send(msgspec.msgpack.encode(request))
                return msgspec.msgpack.decode(await child.receive(), type=list[list[Seating]])
            finally:
                await child.stop()


def _is_quick(request: PairingRequest) -> bool:
    """A Swiss round is never quick: even importing its library would hold the loop up."""
    if isinstance(request, SwissRequest):
        return False
    schedules = len({since for _, since in request.field})
    each = round_robin.count_matches(len(request.field), request.seats, request.cycles)
    return schedules * each <= FEW_MATCHES


if __name__ == "__main__":
    question, answer = take_pipes()
    asked = msgspec.msgpack.decode(read_frame(question), type=PairingRequest)
    write_frame(answer, msgspec.msgpack.encode(solve(asked)))
