"""Looks ahead, in any open game for two. It never loses at tic-tac-toe.

Try it with: tictac arena examples/connect_four.py examples/search_bot.py examples/bots/line_bot.py
"""

from tictac import Action, Seat
from tictac.client import GamePosition, State


def move(state: State, position: GamePosition) -> Action:
    depth = 9 if state.game == "tictactoe" else 4
    middle = len(state.actions) // 2
    # Of moves that are equally good, `max` takes the first, so start from the middle.
    moves = sorted(state.actions, key=lambda it: abs(state.actions.index(it) - middle))
    return max(moves, key=lambda it: worth(position.play(it), state.seat, depth - 1, -99, 99))


def worth(position: GamePosition, me: Seat | None, depth: int, low: int, high: int) -> int:
    """Minimax with alpha-beta pruning. A win is above 0, and the sooner the better."""
    if position.outcome is not None and position.outcome.winners:
        return depth + 1 if me in position.outcome.winners else -depth - 1
    if position.outcome is not None or depth == 0:
        return 0
    mine = position.turn[0] == me
    for action in position.legal_moves():
        value = worth(position.play(action), me, depth - 1, low, high)
        low, high = (max(low, value), high) if mine else (low, min(high, value))
        if low >= high:
            break
    return low if mine else high
