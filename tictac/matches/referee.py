"""How a table changes: seats, pacing and endings around a game's own rules. Pure.

Live play and recovery both go through `apply`, so a log always replays to what was told.
"""

from collections.abc import Mapping
from typing import Any, assert_never

from msgspec.structs import replace

from tictac.matches.rounds import Round
from tictac.matches.table import Player, Table
from tictac.protocol.names import fold
from tictac.rules.game import AnyGame, Joiner, Outcome, Pacing, Seat, Setup
from tictac.rules.refusal import Refusal
from tictac.store.events import Begun, Change, Joined, Left, Played, TimedOut

KEPT_LEAVERS = 16
FINISHED = Refusal("That match is over.", "finished")


def create(
    game: AnyGame,
    match: str,
    creator: Player,
    setup: Setup,
    *,
    clock: float | None = None,
    grace: float = 120.0,
    code: str = "",
) -> Table | Refusal:
    """A new table at seq 0, with its creator in the first seat."""
    if refusal := _check_options(game, setup.options, game.options):
        return refusal
    state = game.setup(setup)
    if isinstance(state, Refusal):
        return Refusal(state.reason, "bad_argument")
    if game.pacing is Pacing.FREE:
        clock = 0
    seats = (creator,) + (None,) * (game.capacity(state) - 1)
    clock = game.clock if clock is None else clock
    table = Table(match, state, seats, clock, grace, code, options=dict(setup.options) or None)
    return _start(game, table) if game.min_seats == 1 else table


def apply(game: AnyGame, table: Table, change: Change) -> Table | Refusal:
    """The table after a change. Its seq is one higher, unless the rules ignored a move."""
    if table.phase == "finished":
        return FINISHED
    if type(change) is Played:
        return _play(game, table, change)
    table = replace(table, seq=table.seq + 1)
    match change:
        case Joined():
            return _join(game, table, change)
        case Begun():
            return _begin(game, table)
        case Left(seat, reason, key):
            return _leave(game, table, seat, reason, key)
        case TimedOut():
            return _time_out(game, table)
        case _:
            assert_never(change)  # type: ignore[arg-type]


def check_turn(table: Table, seat: Seat) -> Refusal | None:
    """Why this seat may not move now, if it may not."""
    if seat in table.turn:
        return None
    if table.phase == "finished":
        return FINISHED
    if table.phase == "waiting":
        return Refusal("The match is still waiting for players.", "not_started")
    names = " and ".join(table.player(other).name for other in table.turn)
    if table.round is not None:
        return Refusal(f"This round is waiting for {names}.", "not_your_turn")
    return Refusal(f"It is {names or 'nobody'}'s turn.", "not_your_turn")


def _play(game: AnyGame, table: Table, played: Played) -> Table | Refusal:
    seat = played.seat
    if seat not in table.turn and (refusal := check_turn(table, seat)):
        return refusal
    move = game.parse(played.move)
    if isinstance(move, Refusal):
        return move
    state = game.evaluate(table.state, seat, move)
    if isinstance(state, Refusal):
        return state
    player = table.player(seat)
    if state is table.state and table.round is None:
        return replace(table, seats=_seated(table, seat, player.having(played.key)))
    seats, seq = _seated(table, seat, player.having(played.key, played.move)), table.seq + 1
    if table.round is not None:
        sealed = table.round.seal(seat, played.move)
        return _settle(game, replace(table, state=state, seats=seats, seq=seq, round=sealed))
    if game.outcome(state) is not None:
        return _settle(game, replace(table, state=state, seats=seats, seq=seq))
    turn = _movers(game, table, state)
    return replace(table, state=state, seats=seats, seq=seq, turn=turn, lap=table.lap + 1)


def _join(game: AnyGame, table: Table, joined: Joined) -> Table | Refusal:
    free = [seat for seat, holder in enumerate(table.seats) if holder is None]
    if refusal := _check_joiner(game, table, joined, free):
        return refusal
    player = Player(joined.player, joined.name, joined.bot)
    if table.phase == "waiting":
        table = replace(table, seats=_seated(table, free[0], player))
        return _start(game, table) if len(free) == 1 else table
    joiner = Joiner(joined.name, joined.options)
    seat = game.choose_seat(table.state, free, joiner)
    if isinstance(seat, Refusal):
        return seat
    if seat not in free:
        return Refusal("That seat is taken.", "full")
    state = game.join(table.state, seat, joiner)
    if isinstance(state, Refusal):
        return state
    table = replace(table, state=state, seats=_seated(table, seat, player))
    if table.round is not None:
        admitted = table.round.admit(_movers(game, table, table.state))
        # Only a lone player's round starts afresh, so that coming and going can't stall a real one.
        afresh = len(table.round.members) == 1 < len(admitted.members)
        table = replace(table, round=admitted, lap=table.lap + afresh)
    return _settle(game, table)


def _check_joiner(game: AnyGame, table: Table, joined: Joined, free: list[Seat]) -> Refusal | None:
    if table.seat_of(joined.player) is not None:
        return Refusal("You have a seat in that match already.", "already_seated")
    if not free:
        return Refusal("Every seat is taken. You can watch with OBS.", "full")
    if table.phase == "playing" and not game.late_join:
        return Refusal("That match has started. You can watch with OBS.", "full")
    name = fold(joined.name)
    if any(holder is not None and fold(holder.name) == name for holder in table.seats):
        return Refusal(f"Somebody else in that match is called {joined.name}.", "name_taken")
    return _check_options(game, joined.options, game.join_options)


def _check_options(
    game: AnyGame, given: Mapping[str, str], known: Mapping[str, str]
) -> Refusal | None:
    for option in given:
        if option not in known:
            hint = f" It has {', '.join(known)}." if known else ""
            return Refusal(f"{game.name} has no option called {option}.{hint}", "bad_argument")
    return None


def _begin(game: AnyGame, table: Table) -> Table | Refusal:
    if table.phase != "waiting":
        return Refusal("That match has started already.", "bad_argument")
    if len(table.taken()) < game.min_seats:
        return Refusal(f"{game.name} needs at least {game.min_seats} players.", "not_started")
    return _start(game, table)


def _start(game: AnyGame, table: Table) -> Table | Refusal:
    state, seats = table.state, table.taken()
    for seat in seats:
        state = game.join(state, seat, Joiner(table.player(seat).name))
        if isinstance(state, Refusal):
            return state
    table = replace(table, state=game.start(state, len(seats)), phase="playing", lap=1)
    if game.pacing is Pacing.ROUNDS:
        table = replace(table, round=Round(_movers(game, table, table.state)))
    return _settle(game, table)


def _leave(game: AnyGame, table: Table, seat: Seat, reason: str, key: str = "") -> Table:
    table = replace(table, seats=_seated(table, seat, table.player(seat).having(key)))
    table = _unseat(game, table, seat, reason)
    return _settle(game, table) if table.phase == "playing" else table


def _unseat(game: AnyGame, table: Table, seat: Seat, reason: str) -> Table:
    """Take a player out. If that ends the match, they stay in its record."""
    departed = (*table.departed[1 - KEPT_LEAVERS :], table.player(seat))
    if table.phase == "waiting":
        if seat == 0:
            return _finish(game, table, Outcome(), "abandoned")
        # Close the gap: a game starts with seats 0 to n - 1.
        seats = (*table.seats[:seat], *table.seats[seat + 1 :], None)
        return replace(table, seats=seats, departed=departed)
    others = tuple(other for other in table.taken() if other != seat)
    state = game.leave(table.state, seat)
    if state is None:
        return _finish(game, table, Outcome(others), reason)
    table = replace(table, state=state)
    outcome = game.outcome(state)
    if outcome is not None:
        return _finish(game, table, outcome, "win" if seat in outcome.winners else reason)
    if all(table.player(other).bot for other in others):
        return _finish(game, table, Outcome(), reason)
    barrier = None if table.round is None else table.round.without(seat)
    return replace(table, seats=_seated(table, seat, None), departed=departed, round=barrier)


def _time_out(game: AnyGame, table: Table) -> Table:
    for seat in table.turn:
        state = game.time_out(table.state, seat)
        if state is not None:
            table = replace(table, state=state)
        elif (table := _unseat(game, table, seat, "timeout")).phase == "finished":
            return table
    if table.round is not None:
        return _settle(game, _close_round(game, table, table.round))
    return _settle(game, replace(table, lap=table.lap + 1))


def _settle(game: AnyGame, table: Table) -> Table:
    """Let a complete round happen, then end the match or say whose turn it is."""
    outcome = game.outcome(table.state)
    if outcome is None and table.round is not None and not table.round.awaited:
        table = _close_round(game, table, table.round)
        outcome = game.outcome(table.state)
    if outcome is not None:
        return _finish(game, table, outcome, "win" if outcome.winners else "draw")
    if table.round is not None:
        return replace(table, turn=table.round.awaited)
    turn = _movers(game, table, table.state)
    return table if turn == table.turn else replace(table, turn=turn, lap=table.lap + 1)


def _close_round(game: AnyGame, table: Table, closing: Round) -> Table:
    moves: dict[Seat, Any] = dict.fromkeys(closing.members)
    moves.update((seat, game.parse(text)) for seat, text in closing.sealed)
    table = replace(table, state=game.close_round(table.state, moves), lap=table.lap + 1)
    return replace(table, round=Round(_movers(game, table, table.state)))


def _movers(game: AnyGame, table: Table, state: Any) -> tuple[Seat, ...]:
    named = game.turn(state)
    if named is None:
        return table.taken()
    if len(named) == 1 and table.seats[named[0]] is not None:
        return (named[0],)
    return tuple(seat for seat in named if table.seats[seat] is not None)


def _finish(game: AnyGame, table: Table, outcome: Outcome, reason: str) -> Table:
    winners = tuple(seat for seat in table.taken() if seat in outcome.winners)
    otherwise = 0.5 if reason == "draw" else 0.0
    scores = tuple(
        float(outcome.scores.get(seat, 1.0 if seat in winners else otherwise))
        for seat in range(len(table.seats))
    )
    return replace(
        table,
        state=game.finish(table.state),
        phase="finished",
        turn=(),
        round=None,
        winners=winners,
        scores=scores,
        reason=reason,
    )


def _seated(table: Table, seat: Seat, player: Player | None) -> tuple[Player | None, ...]:
    seats = list(table.seats)
    seats[seat] = player
    return tuple(seats)
