"""Checks the lines sent to a client: their order, their secrets, and that they are stored."""

import re
from collections import deque
from dataclasses import dataclass, field

from chaos.record import RunLog
from sim.checks.stored import StoredMatches
from sim.games import SECRET
from sim.network import Endpoint
from sim.report import RunReport
from sim.scheduler import Process

PATIENCE = 10.0
"""Seconds for a reply: 5 for the command, and as long for the login before it to resume."""
SHOWN = 110
"""The most characters of a line that the trace shows."""

_secrets = re.compile(rb"%b(\w+)" % SECRET.encode()).findall
_state = re.compile(rb'"instanceID":"(\w+)","gameID":"\w+","seq":(\d+),"phase":"(\w+)"').search


@dataclass
class WireCheck:
    """The Tap of one connection. Lines are judged as the node writes them, arrive or not."""

    name: str
    server_end: Endpoint
    stored: StoredMatches
    log: RunLog
    report: RunReport
    _unanswered: deque[bytes] = field(default_factory=deque)
    _turn_since: float = 0.0
    """Since when the oldest unanswered command has had its turn."""
    _asked: bytes = b""
    _heard: bytes = b""

    def asked(self, data: bytes, server: Process) -> None:
        *lines, self._asked = (self._asked + data).split(b"\n")
        for line in lines:
            if not self._unanswered:
                self._turn_since = self.report.scheduler.now
            self._unanswered.append(line.split()[1])
            self.report.note(self.name, f"> {server.name}: {line.decode()[:SHOWN]}")

    def answered(self, data: bytes) -> None:
        for line in data.splitlines():
            kind, cmdid, match = [*line.split(b" ", 3), b""][:3]
            state = _state(line)
            if self.report.tracing:
                self._trace(line, state)
            if kind != b"UPD":
                self._check_order(cmdid)
            if state is not None:
                self._check_stored(state[1].decode(), int(state[2]))
            self._check_secrets(match.decode(), line)
            if line.startswith(b"ERROR") and match == b"internal":
                self.report.fail("failed", f"{self.name} was told: {line.decode()}")

    def heard(self, data: bytes) -> None:
        *lines, self._heard = (self._heard + data).split(b"\r\n")
        for line in lines:
            if b'{"steps":' not in line:
                self.log.add_line(self.name, line)

    def check_patience(self) -> None:
        process, now = self.server_end.process, self.report.scheduler.now
        waited = now - max(self._turn_since, process.woke_at)
        if self._unanswered and process.state == "running" and waited > PATIENCE:
            cmdid = self._unanswered[0].decode()
            self.report.fail("unanswered", f"{process.name} leaves {self.name}'s {cmdid} waiting")

    def _check_order(self, cmdid: bytes) -> None:
        due = self._unanswered.popleft() if self._unanswered else b"none"
        self._turn_since = self.report.scheduler.now
        if cmdid != due:
            detail = f"{self.name} got the reply to {cmdid.decode()}, and {due.decode()} was due"
            self.report.fail("unanswered", detail)

    def _check_stored(self, match: str, seq: int) -> None:
        if match not in self.stored.states or self.stored.states[match].seq < seq:
            self.report.fail("lost", f"{self.name} was sent seq {seq} of {match} before its commit")

    def _check_secrets(self, match: str, line: bytes) -> None:
        for owner in _secrets(line):
            state = self.stored.states.get(match)
            is_revealed = b'{"steps":' in line and state is not None and state.phase == "finished"
            if owner.decode() != self.name.partition("'")[0] and not is_revealed:
                self.report.fail("leaked", f"in {match}, {self.name} saw {owner.decode()}'s secret")

    def _trace(self, line: bytes, state: re.Match[bytes] | None) -> None:
        self.report.add_to_digest(line)
        text = line.decode()[:SHOWN]
        if state is not None and b'{"steps":' not in line:
            event = re.search(r'"event":"(\w+)"', text)
            words = [
                *text.split()[:3],
                event and event[1],
                "seq",
                state[2].decode(),
                state[3].decode(),
            ]
            text = " ".join(filter(None, words))
        self.report.note(self.name, f"< {self.server_end.process.name}: {text}")
