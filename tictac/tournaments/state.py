"""One tournament in memory: what is stored of it, the indexes over that, and what has changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import blake2b

from msgspec.structs import replace

from tictac.cluster.messages import Caller
from tictac.protocol.club.tournaments import TournamentRules
from tictac.protocol.look_alikes import shape
from tictac.protocol.names import fold
from tictac.tournaments.stored import Entrant, Person, StoredPairing, TournamentHeader
from tictac.tournaments.tally import Tally


@dataclass
class Unsaved:
    """What has changed since the last commit, and whom to tell of what after the next."""

    header: bool = False
    entrants: dict[int, Entrant] = field(default_factory=dict)
    pairings: dict[int, StoredPairing] = field(default_factory=dict)
    files: dict[int, str] = field(default_factory=dict)
    """The PGN of matches that have ended, by number."""
    news: list[tuple[Person, str, dict[str, object]]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.header or self.entrants or self.pairings)


@dataclass
class TournamentState:
    """Change entrants and pairings only through `set_entrant` and `set_pairing`.

    A pairing is *pending* until it has a match or a result, and *running* while its match is.
    """

    header: TournamentHeader
    entrants: list[Entrant] = field(default_factory=list)
    pairings: dict[int, StoredPairing] = field(default_factory=dict)
    """The stored ones by number, in the order of their latest changes."""
    pending: dict[int, StoredPairing] = field(default_factory=dict)
    """These include the planned ones."""
    running: dict[int, StoredPairing] = field(default_factory=dict)
    by_match: dict[str, int] = field(default_factory=dict)
    by_round: dict[int, dict[int, None]] = field(default_factory=lambda: defaultdict(dict))
    queues: dict[int, dict[int, None]] = field(default_factory=lambda: defaultdict(dict))
    """The numbers of each entrant's pending pairings."""
    tallies: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_player: dict[str, int] = field(default_factory=dict)
    by_name: dict[str, int] = field(default_factory=dict)
    """The listed entrants, by folded name. `by_shape` has them by how their names look."""
    by_shape: dict[str, int] = field(default_factory=dict)
    decided: int = 0
    last_number: int = 0
    changes: int = 0
    """It rises with every change, so that what is derived from the state can be kept."""
    unsaved: Unsaved = field(default_factory=Unsaved)

    # The rest is lost with the director, which costs at most a wait that starts again.
    plan: list[list[tuple[int, ...]]] | None = None
    """A round robin's tables, round by round. None while it has to be worked out."""
    asked: dict[int, float] = field(default_factory=dict)
    """When a node was last asked for the match of each of these pending pairings, in ms."""
    away: dict[int, int] = field(default_factory=dict)
    """Since when each of these entrants has not been connected."""
    resting: dict[int, int] = field(default_factory=dict)
    """Until when each of these programs may take to get ready again, after a failure."""
    ready: set[int] = field(default_factory=set)
    """Those who have said that they are ready again, before their match's ending has arrived."""

    @property
    def rules(self) -> TournamentRules:
        return self.header.rules

    @property
    def is_active(self) -> bool:
        """Whether it needs a director: it is not over, or a match's ending has yet to arrive."""
        return self.header.phase != "finished" or bool(self.running)

    def entrant_of(self, caller: Caller) -> Entrant | None:
        entry = self.by_player.get(caller.player)
        found = None if entry is None else self.entrants[entry]
        return found if found and is_person(found.person, caller) else None

    def seeded(self) -> list[Entrant]:
        """The listed entrants, by rating and then by lot. The order of joining does not matter."""

        def rank(it: Entrant) -> tuple[int, bytes]:
            lot = f"{self.rules.lots}:{fold(it.person.name)}"
            return -it.rating, blake2b(lot.encode(), digest_size=8).digest()

        return sorted((it for it in self.entrants if it.is_listed), key=rank)

    def busy(self) -> set[int]:
        """The entrants who are in a match, or are about to be."""
        seated = {entry for it in self.running.values() for entry in it.seated}
        return seated.union(*(self.pending[number].players for number in self.asked))

    def has_no_free_table(self) -> bool:
        return 0 < self.rules.tables <= len(self.running) + len(self.asked)

    def touch(self) -> None:
        """Note that the header has changed."""
        self.unsaved.header = True
        self.changes += 1

    def tell(self, entry: int, event: str, **fields: object) -> None:
        news = self.entrants[entry].person, event, {"tournament": self.header.id, **fields}
        self.unsaved.news.append(news)

    def set_entrant(self, entrant: Entrant) -> None:
        if entrant.entry < len(self.entrants):
            before = self.entrants[entrant.entry]
            del self.by_player[before.person.id]
            if before.is_listed:
                del self.by_name[fold(before.person.name)]
                self.by_shape.pop(shape(before.person.name), None)
        self.entrants[entrant.entry : entrant.entry + 1] = [entrant]
        self.by_player[entrant.person.id] = entrant.entry
        if entrant.is_listed:
            self.by_name[fold(entrant.person.name)] = entrant.entry
            self.by_shape[shape(entrant.person.name)] = entrant.entry
        self.header.entrants = len(self.by_name)
        self.unsaved.entrants[entrant.entry] = entrant
        self.changes += 1

    def set_pairing(self, pairing: StoredPairing) -> None:
        """Store a pairing that is new, or was planned, or has changed."""
        self.header.stamp += 1
        pairing = self.unsaved.pairings[pairing.number] = replace(pairing, stamp=self.header.stamp)
        self.index(pairing)

    def index(self, pairing: StoredPairing) -> None:
        """Take in a stored pairing, which must have the highest stamp so far."""
        number = pairing.number
        for it, sign in (self.pairings.pop(number, None), -1), (pairing, 1):
            if it is not None and it.result is not None:
                self.decided += sign
                for entry in it.players:
                    self.tallies[entry].count(self.rules, it, entry, sign)
        self.pairings[number] = pairing
        self.by_round[pairing.round][number] = None
        self.last_number = max(self.last_number, number)
        self.changes += 1
        if pairing.match:
            self.by_match[pairing.match] = number
        if pairing.seated:
            self.running[number] = pairing
        else:
            self.running.pop(number, None)
        if pairing.match or pairing.result:
            self.drop_pending(number)
        else:
            self.add_pending(pairing)

    def add_pending(self, pairing: StoredPairing) -> None:
        self.pending[pairing.number] = pairing
        for entry in pairing.players:
            self.queues[entry][pairing.number] = None

    def drop_pending(self, number: int) -> None:
        self.asked.pop(number, None)
        if (pairing := self.pending.pop(number, None)) is not None:
            for entry in pairing.players:
                del self.queues[entry][number]


def is_person(person: Person, caller: Caller) -> bool:
    return person.id == caller.player and (bool(caller.device) or not person.account)


def person_of(caller: Caller) -> Person:
    return Person(caller.player, caller.name, bool(caller.device))
