"""The sums of each entrant's results, kept up to date as pairings change."""

from collections import Counter
from dataclasses import dataclass, field

from tictac.protocol.club.tournaments import TournamentRules
from tictac.tournaments.stored import BYE, CANCELLED, StoredPairing


@dataclass(slots=True)
class Tally:
    """One entrant's sums."""

    earned: float = 0.0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeits: int = 0
    byes: int = 0
    moved: int = 0
    """In how many matches they have made a move."""
    failures: int = 0
    """In how many they have reported a fault or, with `patience`, not played to the end."""
    met: Counter[int] = field(default_factory=Counter)
    scored: dict[int, float] = field(default_factory=dict)
    """What they have scored against each opponent."""
    seats: Counter[int] = field(default_factory=Counter)
    """How often they have had each seat."""

    @property
    def points(self) -> float:
        """A program that has failed and never moved earns nothing by its opponents' failures."""
        return 0.0 if self.failures and not self.moved else self.earned

    def count(self, rules: TournamentRules, pairing: StoredPairing, entry: int, sign: int) -> None:
        """Add a pairing of this entrant to the sums or, with a `sign` of -1, take it off."""
        if (result := pairing.result) is None or result.reason == CANCELLED:
            return
        if result.reason == BYE:
            self.byes += sign
            self.earned += sign * (rules.format == "swiss")
            return
        score, why = result.score(entry), result.left.get(entry)
        has_fault = entry in pairing.faults and not result.corrected
        self.earned += sign * score
        self.won += sign * (score == 1)
        self.drawn += sign * (score == 0.5)
        self.lost += sign * (score == 0)
        self.forfeits += sign * (not score and (has_fault or why not in (None, "resign")))
        self.moved += sign * (entry in result.moved or (result.corrected and score > 0))
        self.failures += sign * (has_fault or (rules.patience is not None and why is not None))
        self.seats[pairing.players.index(entry)] += sign * bool(pairing.match)
        for other in pairing.players:
            if other != entry:
                self.met[other] += sign
                self.scored[other] = self.scored.get(other, 0.0) + sign * score
