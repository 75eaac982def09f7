"""How long a node waits for others before it acts without them. It all follows from one setting."""

from dataclasses import dataclass

FIRST_RELEASE_SILENCE = 3.0
"""The `silence` of a node whose hello gives none."""


@dataclass(frozen=True, slots=True)
class Timing:
    """The waits that follow from `--takeover-after`. All are in seconds."""

    lease: float = 2.0
    """How long a node that has fallen silent keeps its matches on a shared store."""

    @property
    def heartbeat(self) -> float:
        """Between two renewals of the lease, and two looks for matches that have lost theirs."""
        return min(self.lease / 8, 0.5)

    @property
    def silence(self) -> float:
        """After which a silent link is closed, and its node counts as down."""
        return self.lease * 0.75

    @property
    def patience(self) -> float:
        """After which a database host that does not answer is given up for the next."""
        return self.lease / 2


DEFAULT = Timing()
