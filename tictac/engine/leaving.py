"""What becomes of a match when a player leaves, or their time runs out."""

from msgspec.structs import replace

from tictac.engine import seating, timing
from tictac.engine.progress import advance, close_round, finish, with_seat
from tictac.engine.state import Leaver, MatchState
from tictac.rules.added_names import teams_of
from tictac.rules.game import AnyGame, Outcome, Seat

KEPT_LEAVERS = 16
"""How many players `MatchState.departed` keeps."""


def leave(game: AnyGame, match: MatchState, seat: Seat, reason: str, key: str = "") -> MatchState:
    match = replace(match, seats=with_seat(match, seat, match.player(seat).with_move(key)))
    match = _unseat(game, match, seat, reason)
    return advance(game, match) if match.phase == "playing" else match


def _unseat(game: AnyGame, match: MatchState, seat: Seat, reason: str) -> MatchState:
    """Remove a player. If that ends the match, they keep their seat, so the result names them."""
    departed = (*match.departed[1 - KEPT_LEAVERS :], match.player(seat))
    if match.phase == "waiting":
        if seat == match.creator:
            return finish(game, match, Outcome(), "abandoned")
        match = replace(match, seats=with_seat(match, seat, None), departed=departed)
        return seating.closed_up(match, match.creator)
    if (it := match.player(seat)).account or match.tournament is not None:
        leaver = Leaver(it.id, it.name, seat, match.seq, reason, bool(it.moves), it.account)
        match = match.with_leaver(leaver)
    others = tuple(other for other in match.taken() if other != seat)
    state = game.leave(match.state, seat)
    if state is None:
        mates = {
            it for team in teams_of(game, match.state) if seat in team.seats for it in team.seats
        }
        return finish(game, match, Outcome([it for it in others if it not in mates]), reason)
    match = replace(match, state=state)
    outcome = game.outcome(state)
    if outcome is not None:
        return finish(game, match, outcome, "win" if seat in outcome.winners else reason)
    if match.tournament is not None and len(others) == 1:  # Some games would let one play on.
        return finish(game, match, Outcome(others), reason)
    if all(match.player(other).bot for other in others):
        return finish(game, match, Outcome(), reason)
    remaining = None if match.round is None else match.round.without(seat)
    return replace(match, seats=with_seat(match, seat, None), departed=departed, round=remaining)


def time_out(game: AnyGame, match: MatchState, seats: tuple[Seat, ...]) -> MatchState:
    for seat in seats:
        if (match := _run_out(game, match, seat)).phase == "finished":
            return match
    if match.round is None:
        return advance(game, replace(match, lap=match.lap + 1))
    # Those who have left may have emptied their own banks, while the others still have time.
    if match.clocks is not None and set(match.round.awaited).isdisjoint(seats):
        return advance(game, match)
    return advance(game, close_round(game, match, match.round))


def _run_out(game: AnyGame, match: MatchState, seat: Seat) -> MatchState:
    """The match once one seat's time is up."""
    if (outcome := game.outcome_on_time(match.state, seat)) is not None:
        return finish(game, match, outcome, "timeout", drawn=not outcome.winners)
    state = game.time_out(match.state, seat)
    if state is not None and not timing.is_out_of_time(match, seat):
        return replace(match, state=state)
    if state is not None and (outcome := game.outcome(state)) is not None:
        return finish(game, replace(match, state=state), outcome, "timeout", not outcome.winners)
    return _unseat(game, match, seat, "timeout")
