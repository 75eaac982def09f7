"""What the stores hold of each match, as of the latest commit. The other checks judge by it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sim.database import Database, Lease
from sim.report import RunReport
from tictac.engine import effects, replay
from tictac.engine.events import Change, Closed, LogEntry, Played, Snapshot
from tictac.engine.state import MatchState


@dataclass
class StoredMatches:
    report: RunReport
    on_change: Callable[[MatchState, Change, MatchState], None] = lambda *_: None
    states: dict[str, MatchState] = field(default_factory=dict)
    """Each lacks its game's own state."""
    unclosed: dict[str, Database] = field(default_factory=dict)
    games: dict[str, str] = field(default_factory=dict)
    lineups: dict[str, list[str]] = field(default_factory=dict)
    """The names of those whom each match was first stored with."""
    _players: dict[str, set[str]] = field(default_factory=dict)
    """The ids of those who have had a seat in each match since its start."""
    writers: dict[tuple[str, int], Lease | None] = field(default_factory=dict)
    """The lease that last wrote to a match at each seq."""

    def committed(self, database: Database, match: str, event: LogEntry) -> None:
        self.report.counts[f"stored: {type(event).__name__}"] += 1
        if isinstance(event, Closed):
            del self.unclosed[match]
            return self.report.note("store", f"{match} is closed")
        if isinstance(event, Snapshot):
            self.states[match], self.unclosed[match] = replay.without_state(event), database
            self.games[match] = event.game
            self.lineups.setdefault(match, [it.name for it in self.states[match].seats if it])
            what = f"chapter {event.chapter} of {event.game}, {self.states[match].terms or ''}"
        else:
            before = self.states[match]
            self.states[match] = effects.after(before, event)
            self.on_change(before, event, self.states[match])
            what = f"{type(event).__name__} {event.move if isinstance(event, Played) else ''}"
        state, owner = self.states[match], database.owners.get(match)
        if state.lap:
            self._players.setdefault(match, set()).update(it.id for it in state.seats if it)
        self.writers[match, state.seq] = owner
        where = f"seq {state.seq} {state.phase} {state.reason}".rstrip()
        return self.report.note("store", f"{match} {where}, by {owner and owner.node}: {what}")

    def unfinished(self) -> list[str]:
        return [match for match in self.unclosed if self.states[match].phase != "finished"]

    def played_by(self, player: str) -> list[MatchState]:
        return [self.states[match] for match, ids in self._players.items() if player in ids]
