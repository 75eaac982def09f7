"""Every node's part in tournaments: it makes their matches, and reports to the director."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, field

from tictac.actors.fair_queue import Job
from tictac.cluster import tournament_messages as trn
from tictac.engine.events import InvitationExpired
from tictac.engine.referee import ABORTED, DESERTED
from tictac.engine.state import MatchState
from tictac.matches.bus import MatchEnded, MatchPrepared
from tictac.matches.creation import DELAY, MatchSpec
from tictac.matches.record_writer import MAX_CHARACTERS, summary
from tictac.matches.registry import MatchRegistry
from tictac.protocol.tournament_forms import TournamentRef
from tictac.rules.record_file import RecordFile
from tictac.sessions.registry import SessionRegistry
from tictac.store.base import Chapter, StoreError
from tictac.store.records.request import RecordsAwayError
from tictac.system.tasks import TaskSet
from tictac.tournaments.director import Director
from tictac.tournaments.orders import NO_SUCH_TOURNAMENT
from tictac.tournaments.results import NOT_WANTED

log = logging.getLogger(__name__)

RETRY = 0.5


@dataclass
class TableHost:
    """A match's log drives its claim and its ending, so both are sent again after any crash."""

    matches: MatchRegistry
    sessions: SessionRegistry
    director: Director
    tasks: TaskSet = field(default_factory=TaskSet)

    def prepare(self, order: trn.PrepareTable) -> None:
        self.matches.context.runtime.work.add(self._prepare(order), delay=DELAY)

    def _prepare(self, order: trn.PrepareTable) -> Job:
        lineup, place = order.lineup, order.lineup.tournament
        spec = MatchSpec(order.new, lineup.players[0], lineup, order.seed, order.code)
        refusal = self.matches.creator.schedule(spec)
        if refusal is not None and refusal.code not in ("unavailable", "limit"):
            log.warning(
                "Tournament %s gets no match %d. %s", place.id, place.number, refusal.reason
            )
            self.tasks.start(self._ask_once(trn.TableClaim(place.id, place.number, "", [])))
        yield from ()

    def on_prepared(self, prepared: MatchPrepared) -> None:
        self.tasks.start(self._claim(prepared))

    async def _claim(self, prepared: MatchPrepared) -> None:
        match, place = prepared.match, prepared.match.tournament
        assert place is not None
        players, here = [it.id for it in match.seats if it], self.matches.context.router.name
        claim = trn.TableClaim(place.id, place.number, match.id, players, here)
        while prepared.is_here():
            error = await self._ask_once(claim)
            if error in ("", NOT_WANTED.code, NO_SUCH_TOURNAMENT.code):
                prepared.decide(not error)
                return
            await asyncio.sleep(RETRY)

    async def _ask_once(self, question: trn.TableClaim | trn.TableEnding) -> str:
        """The answer's error code, or "" if the director has stored what it was told."""
        with contextlib.suppress(RecordsAwayError):
            return (await self.director.ask(question)).error
        return "unavailable"

    async def on_ended(self, ended: MatchEnded) -> None:
        if (place := ended.match.tournament) is not None:
            error = await self._ask_once(ending_of(place, ended.match, self._pgn(ended)))
            if error not in ("", NO_SUCH_TOURNAMENT.code):
                raise RecordsAwayError

    def _pgn(self, ended: MatchEnded) -> str:
        game, match, watchdog = ended.game, ended.match, self.matches.context.watchdog
        try:
            file = watchdog.run(game, match.id, game.export_record, match.state, summary(match))
        except Exception:
            log.exception("The rules of %s failed to write match %s.", game.name, match.id)
            return ""
        if isinstance(file, RecordFile) and file.extension == "pgn":
            return file.text.replace("\0", "") if len(file.text) <= MAX_CHARACTERS else ""
        return ""

    def find_logins(self, query: trn.FindLogins) -> trn.FoundLogins:
        logins = (it for name in query.players.values() for it in self.sessions.named(name))
        return trn.FoundLogins({it.player: it.stamp for it in logins if it.player in query.players})

    async def find_tables(self, query: trn.FindTables) -> trn.FoundTables | None:
        context, states = self.matches.context, dict[str, trn.TableState]()
        for match in query.matches:
            if self.matches.is_set_aside(match):
                states[match] = "set aside"
            elif self.matches.is_running(match):
                states[match] = "open"
            elif query.read_store:
                try:
                    stored = await context.store.read(match)
                except StoreError:
                    return None
                if stored is not None:
                    states[match] = _state_of(stored)
        return trn.FoundTables(states)


def _state_of(stored: Chapter) -> trn.TableState:
    if not stored.closed:
        return "open"
    is_discarded = any(isinstance(it, InvitationExpired) for it in stored.events)
    return "discarded" if is_discarded else "closed"


def ending_of(place: TournamentRef, match: MatchState, pgn: str) -> trn.TableEnding:
    seated = {seat: it for seat, it in enumerate(match.seats) if it}
    winners = [seated[seat].id for seat in match.winners]
    left = {it.id: it.reason for it in match.leavers if it.id not in winners}
    if match.ending == DESERTED:
        left |= {it.id: "absent" for it in seated.values()}
    elif match.reason == "timeout" and winners and all(it.seq != match.seq for it in match.leavers):
        # The game has given its own outcome on time, so nobody was unseated.
        left |= {it.id: "timeout" for it in seated.values() if it.id not in winners}
    moved = [it.id for it in seated.values() if it.moves]
    moved += [it.id for it in match.leavers if it.moved and it.id not in moved]
    reason = match.ending if match.ending in (ABORTED, DESERTED) else match.reason
    return trn.TableEnding(place.id, place.number, match.id, winners, reason, left, moved, pgn)
