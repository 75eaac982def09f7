"""What each change does to a match's Clocks."""

from msgspec.structs import replace

from tictac.engine import clocks
from tictac.engine.events import Change, Played, Resumed, TimedOut, TookBack
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Seat


def due(match: MatchState) -> int | None:
    """When the next deadline comes if no outage puts it off, in milliseconds since 1970."""
    if match.clocks is None or match.terms is None or match.phase == "finished":
        return None
    left = clocks.until_due(match.clocks, match.terms)
    return None if left is None else match.clocks.at + left


def up_to(match: MatchState, change: Change) -> MatchState:
    """The match with its clocks as they stand at the time of a change, before it is made."""
    kept = match.clocks
    assert kept is not None
    if type(change) is Resumed:
        kept = replace(clocks.spend(kept, change.spent), at=change.at, run=change.run)
    elif change.at > kept.at:
        kept = replace(clocks.spend(kept, change.at - kept.at), at=change.at)
    return replace(match, clocks=kept)


def after(
    game: AnyGame, before: MatchState, match: MatchState, change: Change | None
) -> MatchState:
    """`match` with the clocks that a change leaves it. Both matches have those of `up_to`."""
    kept, terms = match.clocks, match.terms
    if kept is None or terms is None or match.phase == "waiting":
        return match
    if not clocks.are_kept(terms, waiting=False) or not match.lap:
        return replace(match, clocks=None)
    seats = [
        kept.seats[seat] if seat < len(kept.seats) and before.seats[seat] else clocks.full(terms)
        for seat in range(len(match.seats))
    ]
    running, new_lap = on_the_clock(game, match), match.lap != before.lap
    restarts = type(change) is TookBack or (match.round is not None and new_lap)
    if type(change) is Played:
        # Where several may move, one could otherwise gain time by moving over and over.
        gains = not (len(before.turn) > 1 and change.seat in running and match.round is None)
        seats[change.seat] = clocks.after_move(seats[change.seat], terms, gains)
    elif type(change) is TimedOut:
        for seat in change.seats or before.turn:
            seats[seat] = clocks.after_miss(seats[seat], terms)
    for seat in kept.running:
        if (restarts or seat not in running) and seat < len(seats):
            seats[seat] = clocks.after_turn(seats[seat], terms)
    return replace(match, clocks=replace(kept, seats=tuple(seats), running=running))


def on_the_clock(game: AnyGame, match: MatchState) -> tuple[Seat, ...]:
    """The seats that the match waits for: those that may move, unless the game excuses some."""
    if len(match.turn) < 2 or (named := game.on_the_clock(match.state)) is None:
        return match.turn
    return tuple(seat for seat in match.turn if seat in named) or match.turn


def is_out_of_time(match: MatchState, seat: Seat) -> bool:
    kept, terms = match.clocks, match.terms
    return kept is not None and terms is not None and clocks.is_out_of_time(kept.seats[seat], terms)
