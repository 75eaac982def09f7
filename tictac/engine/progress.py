"""Moves a match on after its game's state has changed: the next turn or round, or the ending."""

from typing import Any

from msgspec.structs import replace

from tictac.engine.rounds import Round
from tictac.engine.state import MatchState, Player
from tictac.rules.game import AnyGame, Outcome, Seat


def advance(game: AnyGame, match: MatchState) -> MatchState:
    """Close the round if everybody has moved. Then end the match, or set whose turn it is."""
    outcome = game.outcome(match.state)
    if outcome is None and match.round is not None and not match.round.awaited:
        match = close_round(game, match, match.round)
        outcome = game.outcome(match.state)
    if outcome is not None:
        return finish(game, match, outcome, "win" if outcome.winners else "draw")
    if match.round is not None:
        return replace(match, turn=match.round.awaited)
    turn = movers(game, match, match.state)
    return match if turn == match.turn else replace(match, turn=turn, lap=match.lap + 1)


def close_round(game: AnyGame, match: MatchState, closing: Round) -> MatchState:
    moves: dict[Seat, Any] = dict.fromkeys(closing.members)
    moves.update((seat, game.parse(text)) for seat, text in closing.sealed)
    match = replace(match, state=game.close_round(match.state, moves), lap=match.lap + 1)
    return replace(match, round=Round(movers(game, match, match.state)))


def movers(game: AnyGame, match: MatchState, state: Any) -> tuple[Seat, ...]:
    """The taken seats that the game lets move in `state`."""
    named = game.turn(state)
    if named is None:
        return match.taken()
    if len(named) == 1 and match.seats[named[0]] is not None:
        return (int(named[0]),)
    return tuple(int(seat) for seat in named if match.seats[seat] is not None)


def finish(
    game: AnyGame, match: MatchState, outcome: Outcome, reason: str, drawn: bool = False
) -> MatchState:
    winners = tuple(seat for seat in match.taken() if seat in outcome.winners)
    otherwise = 0.5 if drawn or reason == "draw" else 0.0
    scores = tuple(
        float(outcome.scores.get(seat, 1.0 if seat in winners else otherwise))
        for seat in range(len(match.seats))
    )
    return replace(
        match,
        state=game.finish(match.state),
        phase="finished",
        turn=(),
        round=None,
        winners=winners,
        scores=scores,
        reason=reason,
    )


def with_seat(match: MatchState, seat: Seat, player: Player | None) -> tuple[Player | None, ...]:
    seats = list(match.seats)
    seats[seat] = player
    return tuple(seats)
