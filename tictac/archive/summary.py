"""Works out who played a finished match, and how it went for each. No I/O."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from tictac.archive.requests import PastMatch, PastPlayer
from tictac.engine import effects
from tictac.engine.events import LogEntry, Played, TookBack
from tictac.engine.state import MatchState, Player
from tictac.ratings import outcomes

NAMED_LEAVERS = 200
"""Of those who left early, a summary names at most this many, members first."""
_RESULTS = {"wins": "won", "draws": "drawn", "losses": "lost"}


@dataclass
class SummaryBuilder:
    """Reads a match's chapters in order. Its last state alone can't say who left, or when."""

    _seen: dict[str, Player] = field(default_factory=dict)
    _moves: list[int] = field(default_factory=list)
    """The seq of each move that was not taken back."""

    def read(self, events: Sequence[LogEntry]) -> None:
        seq = None
        for step in effects.steps(events):
            if type(step.change) is TookBack:
                del self._moves[bisect_right(self._moves, step.change.to) :]
            elif type(step.change) is Played:
                self._moves += [step.match.seq] if step.match.seq != seq else []
            if step.match.lap:
                self._seen.update((it.id, it) for it in step.match.seats if it)
            seq = step.match.seq

    def summary(self, game: str, match: MatchState, ended: int) -> PastMatch:
        seated = [(seat, it) for seat, it in enumerate(match.seats) if it]
        gone = [it for it in self._seen.values() if match.seat_of(it.id) is None]
        gone = sorted(gone, key=lambda it: not it.account)[:NAMED_LEAVERS]
        results = _results(game, match, [*seated, *((None, it) for it in gone)])
        players = [
            *(_past(it, results, match.scores[seat]) for seat, it in seated),
            *(_past(it, results, None) for it in gone),
        ]
        return PastMatch(
            match.id,
            game,
            players,
            match.created,
            ended,
            match.reason,
            len(self._moves),
            match.ending,
            match.private_code,
        )


def _past(player: Player, results: dict[str, str], score: float | None) -> PastPlayer:
    return PastPlayer(player.id, player.name, results.get(player.id, ""), score, bool(player.bot))


def _results(
    game: str, match: MatchState, players: list[tuple[int | None, Player]]
) -> dict[str, str]:
    """Each player's result, by id. A member's is the one that their profile counts."""
    if not outcomes.counts(match):
        return {}
    others = "lost" if match.winners else "drawn"
    results = {
        it.id: "won" if seat in match.winners else "lost" if seat is None else others
        for seat, it in players
    }
    counted = outcomes.ending_of(game, match, outcomes.GameVerdict()).finishers
    return results | {it.player: _RESULTS[it.result] for it in counted}
