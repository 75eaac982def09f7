"""Applies changes to a MatchState: the seating, pacing and endings around a game's own rules.

All of it is pure. Live play and recovery both go through `apply`, so under unchanged rules a log
replays to the states that the players were sent.
"""

from typing import Final, assert_never

from msgspec.structs import replace

from tictac.engine import clocks, offers, rated, roles, seating, timing
from tictac.engine import events as ev
from tictac.engine.events import Change, Joined, Played
from tictac.engine.joining import begin, check_options, join, start, without_role
from tictac.engine.leaving import leave, time_out
from tictac.engine.progress import advance, finish, movers, with_seat
from tictac.engine.rounds import Round
from tictac.engine.state import Lineup, MatchState, Origin, Player
from tictac.protocol.terms import Terms
from tictac.rules.added_names import roles_of
from tictac.rules.game import AnyGame, Outcome, Pacing, Seat, Setup, judge
from tictac.rules.options import read_options
from tictac.rules.refusal import Refusal

FINISHED: Final = Refusal("That match is over.", "finished")
ABORTED, DESERTED = "aborted", "deserted"
"""The `ending`s of a match that counts for nothing: it was stopped, or no player came to it."""


_UNKNOWN_ORIGIN: Final = Origin()


def create(
    game: AnyGame,
    match_id: str,
    creator: Player,
    setup: Setup,
    *,
    clock: float | None = None,
    grace: float = 120.0,
    code: str = "",
    terms: Terms | None = None,
    origin: Origin = _UNKNOWN_ORIGIN,
    lineup: Lineup | None = None,
) -> MatchState | Refusal:
    """A new match at seq 0, with its creator in the first seat, unless the terms name another.

    With a `lineup`, its players have the seats, and the match waits to be begun.
    """
    given = without_role(setup.options)
    values = check_options(game, given, game.options) or read_options(game.options, given)
    if not isinstance(values, dict):
        return values
    state = game.setup(Setup(values, setup.chance))
    if isinstance(state, Refusal):
        return Refusal(state.reason, "bad_argument")
    if game.pacing is Pacing.FREE:
        clock = 0
    capacity = int(game.capacity(state))
    if roles.OPTION in setup.options:
        role = roles.chosen(roles_of(game), setup.options[roles.OPTION], (), capacity)
        if isinstance(role, Refusal):
            return role
        creator = replace(creator, role=role)
    seats = (creator,) + (None,) * (capacity - 1)
    # Compiled code makes a float of an int, and both builds must write the same.
    clock, grace = float(game.clock if clock is None else clock), float(grace)
    typed = {key: str(it) for key, it in given.items()} if given else None  # Tests give numbers.
    match = MatchState(match_id, state, seats, clock, grace, code, options=typed, created=origin.at)
    if terms is not None:
        if refusal := seating.check_terms(terms, creator, capacity):
            return refusal
        if terms.rated and (refusal := rated.check_match(game, creator, capacity, values)):
            return refusal
        match = _on_terms(match, terms.with_move(clock), origin)
    if lineup is not None:
        if (free := capacity - len(lineup.players)) < 0:
            return Refusal(f"A match of {game.name} seats {capacity} at most.", "bad_argument")
        return replace(match, seats=(*lineup.players, *[None] * free), tournament=lineup.tournament)
    if rated.fewest_players(game, match) > 1 or (seating.awaited(match) and capacity > 1):
        return match
    started = start(game, match)
    return started if isinstance(started, Refusal) else timing.after(game, match, started, None)


def _on_terms(match: MatchState, terms: Terms, origin: Origin) -> MatchState:
    kept = clocks.Clocks(origin.at, origin.run) if clocks.are_kept(terms, waiting=True) else None
    draw = origin.draw if terms.seat == "random" else 0
    match = replace(match, terms=terms, clocks=kept, seat_draw=draw)
    return seating.closed_up(match, int(terms.seat)) if terms.seat.isdigit() else match


def apply(game: AnyGame, match: MatchState, change: Change) -> MatchState | Refusal:
    """The match after a change.

    Its seq is one higher, unless the change is Unnumbered or the rules ignored a move.
    """
    if match.phase == "finished":
        return FINISHED
    if match.clocks is None and not match.offers:
        return _play(game, match, change) if type(change) is Played else _apply(game, match, change)
    before = match if match.clocks is None else timing.up_to(match, change)
    after = _apply(game, before, change)
    if isinstance(after, Refusal) or after.seq == before.seq:
        return after
    return timing.after(game, before, offers.after(before, after, change), change)


def _apply(game: AnyGame, match: MatchState, change: Change) -> MatchState | Refusal:
    if type(change) is Played:
        return _play(game, match, change)
    if type(change) is Joined:
        return join(game, replace(match, seq=match.seq + 1), change)
    if isinstance(change, ev.Unnumbered):
        return _apply_unnumbered(game, match, change)
    match = replace(match, seq=match.seq + 1)
    match change:
        case ev.Begun():
            return begin(game, match)
        case ev.Left(seat, reason, key):
            return leave(game, match, seat, reason, key)
        case ev.TimedOut(seats):
            return time_out(game, match, seats or match.turn)
        case ev.InvitationExpired():
            return finish(game, replace(match, ending="expired"), Outcome(), "abandoned")
        case ev.RematchCancelled():
            return finish(game, replace(match, ending="declined"), Outcome(), "abandoned")
        case ev.Requeued():
            return finish(game, replace(match, ending="requeued"), Outcome(), "abandoned")
        case ev.TookBack():
            return Refusal("A takeback is made by `take_back`.", "internal")
        case _:
            assert_never(change)


def _apply_unnumbered(
    game: AnyGame, match: MatchState, change: ev.Unnumbered
) -> MatchState | Refusal:
    match change:
        case ev.OfferMade(seat, kind):
            after = offers.agree(game, match, seat, kind)
            if isinstance(after, Refusal) or not offers.is_agreed(after, offers.DRAW):
                return after
            drawn = replace(match, seq=match.seq + 1, ending="agreed")
            return finish(game, drawn, Outcome(), "draw")
        case ev.OfferDeclined():
            return replace(match, offers=())
        case ev.ChallengeDeclined(name):
            others = len(seating.awaited(match)) - 1
            match = seating.without_invited(match, name)
            seated = [it for it in match.seats if it]
            has_company = others or sum(not it.bot for it in seated) > 1
            if has_company and others + len(seated) >= game.min_seats:
                return match
            return _apply(game, match, ev.RematchCancelled(name))
        case ev.Registered(seat):
            return seating.with_account(match, seat)
        case ev.Resumed():
            return match


def take_back(
    game: AnyGame, match: MatchState, earlier: MatchState, change: ev.TookBack
) -> MatchState:
    """The match back at an earlier position. Time that was used, and moves' keys, stay used."""
    before = match if match.clocks is None else timing.up_to(match, change)
    pairs = zip(match.seats, earlier.seats, strict=True)
    seats = tuple(now and then and replace(now, moves=then.moves) for now, then in pairs)
    after = replace(before, state=earlier.state, turn=earlier.turn, seats=seats, offers=())
    return timing.after(game, before, replace(after, seq=match.seq + 1, lap=match.lap + 1), change)


def abort(game: AnyGame, match: MatchState, ending: str = ABORTED) -> MatchState:
    """The match once it is stopped from outside, as by an operator: abandoned, with no winner."""
    aborted = replace(match, seq=match.seq + 1, offers=(), ending=ending)
    return timing.after(game, match, finish(game, aborted, Outcome(), "abandoned"), None)


def resume(game: AnyGame, match: MatchState) -> MatchState:
    """A match in play, with the turn or the ending that other rules than its own now give it."""
    if game.pacing is not Pacing.ROUNDS:
        match = replace(match, round=None)
    elif match.round is None:
        match = replace(match, round=Round(movers(game, match, match.state)))
    return timing.after(game, match, advance(game, match), None)


def check_turn(match: MatchState, seat: Seat) -> Refusal | None:
    """A Refusal if this seat may not move now, and otherwise None."""
    if seat in match.turn:
        return None
    if match.phase == "finished":
        return FINISHED
    if match.phase == "waiting":
        return offers.NOT_STARTED
    names = " and ".join(match.player(other).name for other in match.turn)
    if match.round is not None:
        return Refusal(f"This round is waiting for {names}.", "not_your_turn")
    return Refusal(f"It is {names or 'nobody'}'s turn.", "not_your_turn")


def _play(game: AnyGame, match: MatchState, played: Played) -> MatchState | Refusal:
    seat = played.seat
    if seat not in match.turn and (refusal := check_turn(match, seat)):
        return refusal
    state = judge(game, match.state, seat, played.move)
    if isinstance(state, Refusal):
        return state
    player = match.player(seat)
    if state is match.state and match.round is None:
        return replace(match, seats=with_seat(match, seat, player.with_move(played.key)))
    seats, seq = with_seat(match, seat, player.with_move(played.key, played.move)), match.seq + 1
    if match.round is not None:
        sealed = match.round.seal(seat, played.move)
        return advance(game, replace(match, state=state, seats=seats, seq=seq, round=sealed))
    if game.outcome(state) is not None:
        return advance(game, replace(match, state=state, seats=seats, seq=seq))
    turn = movers(game, match, state)
    return replace(match, state=state, seats=seats, seq=seq, turn=turn, lap=match.lap + 1)
