"""What a state asks of its viewer: whether to move now, and whether to stay connected."""

from tictac.protocol.forms import State


def awaited(state: State) -> list[str]:
    """Whom the match waits for. One who has accepted go's count may still move, but need not."""
    return state.turn if state.awaited is None else state.awaited


def is_awaited(state: State) -> bool:
    return any(state.seat_numbers.get(player, -1) == state.seat for player in awaited(state))


def holds_fast_seat(state: State) -> bool:
    """Whether the viewer has a seat that they lose by staying away."""
    return state.seat is not None and not (state.terms and state.terms.slow)
