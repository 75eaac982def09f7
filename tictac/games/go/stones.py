"""What placing a stone does to the board, whatever came before."""

from tictac.games.go.points import Points, beside


def place(stone: Points, own: Points, other: Points, board: Points) -> tuple[Points, Points] | None:
    """Both sides' stones after a move on an empty point, or None if that is suicide."""
    own |= stone
    empty = board ^ own ^ other
    touched, captured = beside(stone) & other, 0
    while touched:
        neighbour = touched & -touched
        captured |= _smothered(neighbour, other, empty)
        touched ^= neighbour
    if not captured and _smothered(stone, own, empty):
        return None
    return own, other ^ captured


def _smothered(group: Points, stones: Points, empty: Points) -> Points:
    """The whole group that holds these stones if it has no liberty, and otherwise nothing."""
    while not (around := beside(group)) & empty:
        more = group | around & stones
        if more == group:
            return group
        group = more
    return 0
