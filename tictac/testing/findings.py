"""The settings of a check, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent

from tictac.testing.faults import Fault

MAX_MOVES = 10_000
SLOW = 0.05
SECONDS = 60.0
"""The time that a check may take, unless it was asked for a time or a number of matches."""
SHOWN = 200
"""The longest script that is printed whole."""


@dataclass(frozen=True)
class CheckOptions:
    """The settings of a check. Match number n has the seed `seed` + n."""

    matches: int | None = None
    seed: int = 0
    options: Mapping[str, object] = field(default_factory=dict)
    max_moves: int = MAX_MOVES
    slow: float = SLOW
    seconds: float | None = None


@dataclass(frozen=True)
class FoundFault:
    """A fault and how to reproduce it: `table` is the FakeTable call, and `script` the steps."""

    fault: Fault
    seed: int
    table: str
    script: list[str]

    def __str__(self) -> str:
        lines = "".join(f"    {line}\n" for line in self.script)
        # A leak is always shown whole, because it is hard to see without the script.
        if len(self.script) > SHOWN and self.fault.kind != "leaks":
            last = "".join(lines.splitlines(keepends=True)[-10:]).rstrip()
            return f"{self.fault}\nSeed {self.seed} has {len(self.script)} moves, ending:\n{last}"
        raw = "r" * ("\\" in lines)
        call = f'{self.table}.expect({raw}"""\n{lines}""")' if lines else self.table
        return f"{self.fault}\nTo see it again (seed {self.seed}):\n{indent(call, '    ')}"


@dataclass
class CheckReport:
    """The result of a check: how much was played, and the faults that were found."""

    matches: int = 0
    moves: int = 0
    findings: list[FoundFault] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)
    """What is doubtful or was not checked, by kind. It does not fail the check."""

    def summary(self) -> str:
        found = len(self.findings)
        verdict = f"{found or 'no'} fault{'s' * (found != 1)}"
        played = f"{self.matches} match{'es' * (self.matches != 1)}"
        return f"{verdict} in {played}, {self.moves:,} moves"

    def add(self, finding: FoundFault) -> None:
        """Add a finding. Of two that show the same fault, keep the one with the shorter script."""
        fault = finding.fault
        for at, earlier in enumerate(self.findings):
            if earlier.fault.kind == fault.kind and earlier.fault.place == fault.place:
                self.findings[at] = min(earlier, finding, key=lambda it: len(it.script))
                return
        self.findings.append(finding)
