"""What a run has to tell: the first violation, and a trace for people to read."""

import logging
import zlib
from collections import Counter
from dataclasses import dataclass, field

from chaos.checker import Violation, ViolationKind
from sim.scheduler import Scheduler

EXPECTED_ERRORS = ("Matches wait for the store.", "The club's records are away.")


@dataclass
class RunReport:
    """A violation stops the run, so that the trace ends where things went wrong."""

    scheduler: Scheduler
    tracing: bool
    violation: Violation | None = None
    lines: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """How often things of interest have happened, to show that the run has reached them."""
    digest: int = 0
    """A checksum of every byte that a node has written to a client, if the run is traced."""

    def note(self, who: str, text: str) -> None:
        if self.tracing:
            self.lines.append(f"{self.scheduler.now:9.3f}  {who:<8} {text}")

    def add_to_digest(self, data: bytes) -> None:
        self.digest = zlib.crc32(data, self.digest)

    def fail(self, kind: ViolationKind, detail: str) -> None:
        if self.violation is None:
            self.violation, self.scheduler.stopped = Violation(kind, detail), True
            self.note("VIOLATION", str(self.violation))


class LogReader(logging.Handler):
    """Puts the nodes' logs in the trace. Any error that no fault explains is a violation."""

    def __init__(self, report: RunReport) -> None:
        super().__init__(logging.INFO)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        report, text = self._report, record.getMessage()
        who = report.scheduler.current.name
        report.note(who, f"logs: {self.format(record)}")
        is_error = record.levelno >= logging.ERROR and not text.startswith(EXPECTED_ERRORS)
        if is_error or record.exc_info or "is set aside" in text:
            cause = f" {record.exc_info[1]!r}" if record.exc_info else ""
            report.fail("failed", f"{who} logged: {text.splitlines()[0]}{cause}")
