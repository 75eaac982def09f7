"""Reads from a finished match who won, drew and lost, in which order, and what they earned."""

from collections.abc import Sequence

from msgspec import Struct

from tictac.engine.effects import UNKNOWN
from tictac.engine.naming import named
from tictac.engine.referee import ABORTED, DESERTED
from tictac.engine.state import MatchState
from tictac.protocol.text import escape
from tictac.ratings.requests import CountEnding, Finisher, PlayerResult, RatedSide
from tictac.rules.added_names import teams_of
from tictac.rules.game import AnyGame, Seat

MOST_EARNED, LONGEST_TITLE, LONGEST_CAPTION = 20, 80, 240
"""Bounds on the achievements that one player takes from one match."""


class GameVerdict(Struct, frozen=True):
    """What only a match's rules can say of its last state."""

    teams: list[list[Seat]] = []
    achievements: dict[Seat, dict[str, str]] = {}


def ask_rules(game: AnyGame, match: MatchState) -> GameVerdict:
    earned: dict[Seat, dict[str, str]] = {}
    for it in named(list(game.achievements(match.state)), match):
        if len(own := earned.setdefault(it.seat, {})) < MOST_EARNED:
            own[escape(it.title)[:LONGEST_TITLE]] = escape(it.caption)[:LONGEST_CAPTION]
    return GameVerdict([list(team.seats) for team in teams_of(game, match.state)], earned)


def counts(match: MatchState) -> bool:
    """Whether a finished match has a result."""
    return bool(match.lap) and match.ending not in (ABORTED, DESERTED) and match.reason != UNKNOWN


def ending_of(game: str, match: MatchState, verdict: GameVerdict) -> CountEnding:
    """The request that adds a finished match to the profiles of its accounts."""
    seats = {it.id: it.seat for it in match.leavers if it.account}
    seats |= {it.id: seat for seat, it in enumerate(match.seats) if it and it.account}
    left = _losing_leavers(match)
    finishers = []
    for player, seat in seats.items():
        result = "losses" if player in left else _result(match, seat)
        holder = match.seats[seat] if seat < len(match.seats) else None
        earned = verdict.achievements.get(seat, {}) if holder is None or holder.id == player else {}
        finishers.append((seat, Finisher(player, result, player in left, earned)))
    sides = _sides(match, finishers, verdict.teams) if match.is_rated else []
    return CountEnding(match.id, game, [it for _, it in finishers], sides)


def _losing_leavers(match: MatchState) -> set[str]:
    """Those who left, but for any who came back, or whom the game let win as they left.

    A player whose leaving ended the match still has their seat.
    """
    return {
        it.id
        for it in match.leavers
        if (seat := match.seat_of(it.id)) is None
        or (it.seq == match.seq and seat not in match.winners)
    }


def _result(match: MatchState, seat: Seat) -> PlayerResult:
    return "wins" if seat in match.winners else "losses" if match.winners else "draws"


def _sides(
    match: MatchState, finishers: Sequence[tuple[Seat, Finisher]], teams: list[list[Seat]]
) -> list[RatedSide]:
    """Winners come first, then the others by score, and then those who left.

    A leaver stays in their team, so that leaving gives its other members no opponent to beat.
    """
    team_of = {seat: number for number, team in enumerate(teams) for seat in team}
    members: dict[object, list[str]] = {}
    merits: dict[object, tuple[int, float]] = {}
    for seat, it in finishers:
        side = team_of.get(seat, it.player)
        members.setdefault(side, []).append(it.player)
        score = match.scores[seat] if it.result == "losses" and not it.left else 0.0
        merit = (0 if it.left else 2 if it.result == "wins" else 1, score)
        merits[side] = max(merit, merits.get(side, merit))
    if len(set(team_of.values()) & members.keys()) > 1:
        # These left, and the game has taken them off their teams.
        merits = {side: it for side, it in merits.items() if it[0] or isinstance(side, int)}
    return [
        RatedSide(members[side], 1 + sum(other > merit for other in merits.values()))
        for side, merit in merits.items()
    ]
