"""What all the matches on a node share."""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any, Final

from tictac.actors.actor import Ref
from tictac.actors.runtime import Runtime
from tictac.bots.pool import BotPool
from tictac.cluster.messages import Caller, Charge, MatchCost
from tictac.cluster.router import MessageRouter
from tictac.config.settings import Limits
from tictac.matches.audience import SeatIndex
from tictac.matches.bus import MatchBus
from tictac.matches.journal import Journal
from tictac.matches.lobby import Lobby
from tictac.matches.past_logs import PastLogs
from tictac.matches.uptime import UptimeLedger
from tictac.protocol.verbs import VerbTable
from tictac.store.base import Store
from tictac.system.environment import RandomSource
from tictac.watchdog.rules import Watchdog

SLIGHT: Final = 0.001
"""Seconds of work that the limit on commands covers well enough."""
MOST_CHARGED: Final = 1.0
"""The most seconds that one step is charged, in case this node was paused in the middle of it."""


@dataclass(frozen=True, slots=True)
class MatchContext:
    """The parts of its node that a match calls."""

    runtime: Runtime
    router: MessageRouter
    journal: Journal
    store: Store
    bots: BotPool
    limits: Limits
    verbs: VerbTable
    random: RandomSource
    watchdog: Watchdog
    uptime: UptimeLedger
    bus: MatchBus = field(default_factory=MatchBus)
    past_logs: PastLogs = field(default_factory=PastLogs)

    def charge(self, caller: Caller | None, seconds: float) -> None:
        """Count work toward this turn's slice and, unless it is slight, the caller's allowance."""
        self.runtime.work.spent += seconds
        if seconds > SLIGHT and caller and self.router.can_read(caller.node, Charge):
            self.router.send(caller.node, Charge(caller.conn, min(seconds, MOST_CHARGED)))


@dataclass(slots=True)
class MatchIndex:
    """The ways to look up a node's matches. Each match keeps its own entries current."""

    seats: SeatIndex = field(default_factory=SeatIndex)
    lobby: Lobby = field(default_factory=Lobby)
    running: dict[str, Ref[Any]] = field(default_factory=dict)
    """The match actors, by id. A finished match stays until its players have seen the result."""
    invited: dict[str, dict[str, None]] = field(default_factory=dict)
    """The ids of the challenges that wait for an answer, by the folded name that they are for."""
    unfinished: int = 0
    slow: OrderedDict[str, float] = field(default_factory=OrderedDict)
    """When each slow match last handled a message, oldest first, until it is tried for sleep."""
    asleep: int = 0
    """About how many matches sleep in the store."""
    set_aside: dict[str, MatchCost] = field(default_factory=dict)
    """The matches that this node owns but does not run. They stay in the store, untouched."""
