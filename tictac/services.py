"""The parts of a node that its actors share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tictac.actors.runtime import Runtime
from tictac.cluster.asking import Asking
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.directory import Directory
from tictac.cluster.mesh import Mesh
from tictac.cluster.names import Names
from tictac.cluster.placement import Placement
from tictac.cluster.post import Post
from tictac.connections.admission import Admission
from tictac.connections.roster import Roster
from tictac.matches.house import House
from tictac.messages import NodeState
from tictac.protocol.commands import New
from tictac.protocol.parser import Parser
from tictac.settings import Limits, Settings
from tictac.store.base import Store
from tictac.tally import Tally


@dataclass(slots=True)
class Services:
    """All of it lives on the node's one loop, so reading it needs no message and no lock."""

    name: str
    settings: Settings
    limits: Limits
    admission: Admission
    runtime: Runtime
    post: Post
    mesh: Mesh
    asking: Asking
    directory: Directory
    catalogue: Catalogue
    placement: Placement
    """Written only by pbalance."""
    roster: Roster
    names: Names
    house: House
    store: Store
    parser: Parser
    address: str
    """Where clients connect."""
    state: NodeState = "up"
    draining: set[str] = field(default_factory=set)
    """The nodes that are draining. Written only by pbalance."""
    load: int = 0
    """Written only by pstat."""
    commands: int = 0
    tally: Tally = field(default_factory=Tally)
    on_created: list[Callable[[New, str, str], None]] = field(default_factory=list)
    """Told of each match that a client of this node makes: the command, the id and the code."""
