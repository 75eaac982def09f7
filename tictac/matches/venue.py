"""What all the matches on a node share."""

from dataclasses import dataclass, field
from typing import Any

from tictac.actors.actor import Ref
from tictac.actors.runtime import Runtime
from tictac.bots.pool import Pool
from tictac.cluster.post import Post
from tictac.matches.audience import SeatIndex
from tictac.matches.journal import Journal
from tictac.matches.lobby import Lobby
from tictac.settings import Limits
from tictac.store.base import Store


@dataclass(slots=True)
class Venue:
    runtime: Runtime
    post: Post
    journal: Journal
    store: Store
    bots: Pool
    limits: Limits
    seats: SeatIndex = field(default_factory=SeatIndex)
    lobby: Lobby = field(default_factory=Lobby)
    running: dict[str, Ref[Any]] = field(default_factory=dict)
    """The match actors, by id. A finished one stays until its players have heard."""
    unfinished: int = 0
