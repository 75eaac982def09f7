"""Finds the groups that live in seki, whose eyes are not territory under territory rules.

Players seldom fill every neutral point, so a neutral point beside a group does not show a seki.
What does is that two groups share a liberty, and neither has room for two eyes.
"""

from tictac.games.go.points import Points, beside, diagonal, each, parts

_ALWAYS_TWO_EYES = 7
"""A region of this many points is never one eye only."""


def points_in_seki(
    living: tuple[Points, Points], enclosed: tuple[Points, Points], dead: Points, board: Points
) -> Points:
    """Those of the points that each side has `enclosed` which are eyes of groups in seki."""
    neutral = board & ~(living[0] | living[1] | enclosed[0] | enclosed[1])
    open_space = neutral & ~beside(living[0] | living[1])
    # A camp is a side's stones with all that they could join up with, or make eyes in.
    short_of_eyes = [
        [
            camp
            for camp in parts(living[side] | enclosed[side] | neutral)
            if not camp & open_space
            and _eyes(camp & enclosed[side], living[1 - side], dead, board) < 2
        ]
        for side in (0, 1)
    ]
    shared = neutral
    for side in (0, 1):
        shared &= beside(sum(short_of_eyes[side]) & living[side])
    in_seki = 0
    for side in (0, 1):
        in_seki |= sum(camp for camp in short_of_eyes[side] if camp & shared) & enclosed[side]
    return in_seki


def is_false_eye(eye: Points, other: Points, board: Points) -> bool:
    """Whether the other side holds enough of a point's diagonals to force it to be filled."""
    corners = diagonal(eye) & board
    return (corners & other).bit_count() >= (2 if corners.bit_count() == 4 else 1)


def _eyes(enclosed: Points, other: Points, dead: Points, board: Points) -> int:
    """How many eyes the owner of these regions can make, counting at most two for each."""
    eyes = 0
    for region in parts(enclosed):
        if region.bit_count() == 1:
            eyes += not is_false_eye(region, other, board)
        else:
            eyes += 2 if _holds_two_eyes(region, dead) else 1
    return eyes


def _holds_two_eyes(region: Points, dead: Points) -> bool:
    if region.bit_count() >= _ALWAYS_TWO_EYES:
        return True
    return any(len(list(parts(region ^ 1 << point))) > 1 for point in each(region & ~dead))
