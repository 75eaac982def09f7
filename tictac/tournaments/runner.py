"""Runs one tournament on the director's node, a batch of changes at a time."""

import asyncio
import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec.structs import replace

from tictac.actors.fair_queue import SLICE
from tictac.cluster.tournament_messages import DirectorAnswer, DirectorCall, TableClaim, TableEnding
from tictac.protocol.club.tournaments import ExportTournament, ShowTournament
from tictac.protocol.tournament_forms import Standing
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RecordsAwayError, RefusalError
from tictac.system.environment import TimeSource
from tictac.system.tasks import TaskSet, wait_at_most
from tictac.tournaments import orders, replies, results, rounds, seating
from tictac.tournaments.pairing.pairer import Pairer, PairingRequest
from tictac.tournaments.pairing.swiss import SwissRequest
from tictac.tournaments.pairing.tables import Seating
from tictac.tournaments.saving import SavedTournament
from tictac.tournaments.standings import standings
from tictac.tournaments.state import TournamentState
from tictac.tournaments.stored import LOST, UNFINISHED, StoredPairing
from tictac.tournaments.supervision import Supervision

log = logging.getLogger(__name__)

Question: TypeAlias = DirectorCall | TableClaim | TableEnding
_Waiting: TypeAlias = tuple[Question, asyncio.Future[DirectorAnswer]]

MAX_WAITING, BATCH = 5000, 200
TICK, SLOW_TICK = 1.0, 30.0
"""Seconds between looks at who is connected and at the matches, without and with slow matches."""
AUDITED = 50
"""How many matches one look asks the nodes about."""
IDLE = 15.0
"""Seconds without a question after which a tournament that needs no running leaves memory."""
AFTER_OUTAGE = 60_000
"""The most milliseconds that a match is given after a load, if its cutoff has passed."""
BUSY = Refusal("That tournament is busy. Try again.", "unavailable")


@dataclass
class TournamentRunner:
    """Applies the questions that wait, moves the tournament on, commits, and only then answers.

    Invariant: whatever leaves the runner is made between a commit and the next change. If a commit
    fails, the runner ends, and the next question or poll starts another from the records.
    """

    saved: SavedTournament
    supervision: Supervision
    pairer: Pairer
    time: TimeSource
    is_director: Callable[[], bool]
    state: TournamentState | None = None
    _waiting: list[_Waiting] = field(default_factory=list)
    _wanted: asyncio.Event = field(default_factory=asyncio.Event)
    _tasks: TaskSet = field(default_factory=TaskSet)
    _pairing: tuple[PairingRequest, asyncio.Task[list[list[Seating]]]] | None = None
    _audit: asyncio.Task[dict[str, str]] | None = None
    _audited: int = 0
    _rows: tuple[int, dict[int, Standing]] = (-1, {})
    _loaded_at: int = 0
    _advanced_at: int = 0
    _asked_at: float = 0.0
    _tick_at: float = 0.0
    _is_outdated: bool = False

    async def ask(self, question: Question) -> DirectorAnswer:
        if len(self._waiting) >= MAX_WAITING:
            return _refusal(BUSY)
        answer: asyncio.Future[DirectorAnswer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        self._asked_at = self.time.now()
        self._wanted.set()
        return await answer

    def note_version(self, version: int) -> None:
        """The records had this version a moment ago. One more than ours may be our own commit."""
        if self.state is not None and version > self.saved.version:
            self._is_outdated = True
            self._wanted.set()

    async def run(self) -> None:
        """Returns once the tournament needs no running here. Every question has been answered."""
        batch: list[_Waiting] = []
        failure, last = RecordsAwayError(may_have_run=True).refusal, RecordsAwayError().refusal
        try:
            state = await self._load()
            while state is not None and self._is_needed(state):
                self._wanted.clear()
                # A question that comes during the check may know of a version that it misses.
                count = min(len(self._waiting), BATCH)
                if (count or self._is_outdated) and not await self.saved.is_current():
                    state = await self._load()
                    continue
                batch, self._waiting = self._waiting[:count], self._waiting[count:]
                batch = [it for it in batch if not it[1].done()]
                if not await self._step(state, batch) and not self._waiting:
                    await wait_at_most(self._time_to_wait(state), self._wanted.wait())
            last = orders.NO_SUCH_TOURNAMENT if state is None else last
        except RefusalError as error:
            failure = error.refusal
        except Exception:
            log.exception("Tournament %s failed, and will be loaded again.", self.saved.id)
            failure = Refusal("Something went wrong in the server.", "internal")
        finally:
            self._tasks.cancel()
            for waiting, refusal in (batch, failure), (self._waiting, last):
                for _, answer in waiting:
                    if not answer.done():
                        answer.set_result(_refusal(refusal))

    async def _load(self) -> TournamentState | None:
        self._tasks.cancel()
        self._pairing = self._audit = None
        self.state = await self.saved.load()
        self._rows, self._loaded_at, self._is_outdated = (-1, {}), self.time.wall_ms(), False
        return self.state

    def _is_needed(self, state: TournamentState) -> bool:
        is_recent = self.time.now() < self._asked_at + (IDLE if self.is_director() else TICK)
        return bool(self._waiting) or is_recent or (state.is_active and self.is_director())

    async def _step(self, state: TournamentState, batch: list[_Waiting]) -> bool:
        """One batch. Returns whether it changed anything, so that more may follow from it."""
        refusals = [self._apply(state, question) for question, _ in batch]
        is_tick, self._is_outdated = self.time.now() >= self._tick_at, False
        if is_tick:
            self._tick_at = self.time.now() + (SLOW_TICK if state.rules.slow else TICK)
        tables = await self._advance(state, is_tick)
        await self.saved.note_accounts(state, [it for _, seated in tables for it in seated])
        saved = await self.saved.commit(state)
        self.supervision.tell(saved)
        for pairing, seated in tables:
            self.supervision.prepare(state, pairing, seated)
        if (
            is_tick
            or saved.header
            or saved.entrants
            or any(it.seated and it.result for it in saved.pairings.values())
        ):
            self.supervision.stop_matches(state)
        began = self.time.now()
        for (question, answer), refusal in zip(batch, refusals, strict=True):
            if not answer.done():
                payload = "" if refusal else self._read(state, question)
                answer.set_result(_refusal(refusal) if refusal else DirectorAnswer(payload))
            if self.time.now() > began + SLICE:
                await asyncio.sleep(0)
                began = self.time.now()
        return bool(saved)

    def _apply(self, state: TournamentState, question: Question) -> Refusal | None:
        now = self.time.wall_ms()
        if isinstance(question, DirectorCall):
            return orders.obey(state, question, now)
        if isinstance(question, TableClaim):
            return results.claim(state, question, now)
        results.end(state, question, now)
        return None

    def _read(self, state: TournamentState, question: Question) -> str:
        if isinstance(question, DirectorCall):
            caller, command = question.caller, question.command
            if isinstance(command, ShowTournament):
                rows, now = self._standings(state), self.time.wall_ms()
                return replies.tournament(state, rows, caller, command, now)
            if isinstance(command, ExportTournament) and command.format != "pgn":
                return replies.results_file(state, self._standings(state), caller, command)
        return ""

    def _standings(self, state: TournamentState) -> dict[int, Standing]:
        if self._rows[0] != state.changes:
            self._rows = state.changes, standings(state)
        return self._rows[1]

    # Moving on.

    async def _advance(
        self, state: TournamentState, is_tick: bool
    ) -> list[tuple[StoredPairing, tuple[int, ...]]]:
        header = state.header
        now = self._advanced_at = self.time.wall_ms()
        if header.phase == "waiting" and now >= rounds.waits_until(state):
            if header.due and header.entrants >= rounds.fewest_entrants(state):
                rounds.start(state)
            else:
                rounds.finish(state, now, "cancelled")
        self._check_matches(state, is_tick, now)
        may_open = self._pairing[1].done() if self._pairing else rounds.is_between_rounds(state)
        is_seating = bool(state.pending) or may_open
        if (
            header.phase != "finished"
            and (is_tick or is_seating)
            and (wanted := seating.wanted_logins(state))
        ):
            seating.note_logins(state, await self.supervision.find_logins(state, wanted), now)
        if header.phase == "playing":
            self._pair(state, now)
        return seating.seat_tables(state, now) if state.pending else []

    def _pair(self, state: TournamentState, now: int) -> None:
        """Take in the pairings that have been worked out, and begin on the next when it is time."""
        header, rules = state.header, state.rules
        if self._pairing is not None:
            request, task = self._pairing
            if not task.done():
                return
            self._pairing = None
            if isinstance(request, SwissRequest):
                rounds.open_round(state, dict(enumerate(task.result()[0], 1)))
            elif request == rounds.plan_request(state):
                rounds.adopt_plan(state, task.result())
        if rules.format == "roundrobin" and state.plan is None:
            self._work_out(rounds.plan_request(state))
        elif not rounds.is_between_rounds(state) or now < header.due:
            return
        elif not rounds.has_next_round(state):
            rounds.finish(state, now)
        elif rules.pause and header.round and not header.due:
            header.due = now + math.ceil(1000 * rules.pause)
            state.touch()
        elif (swiss := rounds.open_next_round(state)) is None:
            return
        elif len(swiss.players) < rules.least:
            rounds.finish(state, now)
        else:
            self._work_out(swiss)

    def _work_out(self, request: PairingRequest) -> None:
        self._pairing = request, self._tasks.start(self.pairer.pair(request))
        self._pairing[1].add_done_callback(lambda _: self._wanted.set())

    def _check_matches(self, state: TournamentState, is_tick: bool, now: int) -> None:
        """Draw the matches that have lasted too long, and look for some that will never end."""
        cutoff = 1000 * state.rules.cutoff
        if self._audit is not None and self._audit.done():
            found, self._audit = self._audit.result(), None
            for it in [it for it in state.running.values() if it.match in found]:
                self._give_up(state, it, found[it.match], now)
        if not (is_tick and state.running):
            return
        if cutoff and now >= self._loaded_at + min(cutoff, AFTER_OUTAGE):
            for it in [it for it in state.running.values() if now >= it.started + cutoff]:
                if it.result is None:
                    results.stop(state, it, UNFINISHED)
        due = [it for it in state.running.values() if now > it.started + 1000 * TICK]
        if due and self._audit is None:
            first = self._audited if self._audited < len(due) else 0
            self._audited = first + AUDITED
            hosts = {it.match: it.host for it in due[first : self._audited]}
            self._audit = self._tasks.start(self.supervision.find_tables(hosts))

    def _give_up(self, state: TournamentState, it: StoredPairing, found: str, now: int) -> None:
        """Act on a match that gives no result. `found` is as `find_tables` has it."""
        if found in ("missing", "discarded") and it.result is None:
            results.reopen(state, it)
        elif found == "stranded":
            # A node that has just started may have yet to hear of the match's node.
            if it.result and now >= self._loaded_at + AFTER_OUTAGE:
                results.stop(state, replace(it, seated=()), LOST)
        elif found != "set aside" or state.rules.cutoff or it.result:
            results.stop(state, replace(it, seated=()), LOST)

    def _time_to_wait(self, state: TournamentState) -> float:
        header, now = state.header, self.time.wall_ms()
        due = rounds.waits_until(state) if header.phase == "waiting" else header.due
        waits = [IDLE, (due - now) / 1000 if due > self._advanced_at else math.inf]
        if state.pending:
            waits.append(TICK)
        if state.running or (state.rules.patience is not None and header.phase != "finished"):
            waits.append(self._tick_at - self.time.now())
        return max(0.001, min(waits))


def _refusal(refusal: Refusal) -> DirectorAnswer:
    return DirectorAnswer(refusal.reason, refusal.code)
