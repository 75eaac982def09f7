"""Which moves are allowed, in play and in counting, and what they do.

A match can't be dragged out for ever. A count has only so many toggles, and play can be resumed
only so often. After the last resumption there is no count to agree on: two passes end the match,
with every stone on the board alive. So a player who is refused a fair count can always get one, by
resuming and capturing the dead stones.
"""

from msgspec.structs import replace

from tictac import Refusal, Seat
from tictac.games.go.moves import GoMove
from tictac.games.go.points import NAMES, Point, Points, beside, connected, each
from tictac.games.go.state import BLACK, PASS, GoState
from tictac.games.go.stones import place

MOST_MOVES = 1500
"""After this many moves, a player can only pass."""
MOST_TOGGLES = 50
"""For each player, in one count."""
MOST_RESUMPTIONS = 4


def apply(state: GoState, seat: Seat, move: GoMove) -> GoState | Refusal:
    if move.point != PASS and not state.board >> move.point & 1:
        corner = NAMES[state.board.bit_length() - 1]
        return Refusal(f"{NAMES[move.point]} is off the board, which goes from A1 to {corner}.")
    if state.stage == "play":
        if move.verb != "play":
            return Refusal("Counting starts when both players have passed. Play a point, or pass.")
        return _pass(state) if move.point == PASS else _play(state, move.point)
    match move.verb:
        case "dead":
            return _toggle(state, seat, move.point)
        case "accept":
            return _accept(state, seat)
        case "resume":
            return _resume(state, seat)
    return Refusal(
        "Both players have passed. Mark a dead group as in dead D4, accept the count,"
        " or resume to play on."
    )


def playable(state: GoState) -> Points:
    """Where the player who is to move may place a stone."""
    if state.move_count >= MOST_MOVES:
        return 0
    empty = state.board ^ state.occupied
    doubtful = empty & (state.cleared | ~beside(empty))
    for point in each(doubtful):
        stones = _stones_after(state, point)
        if stones is None or state.moves_before(stones) is not None:
            empty ^= 1 << point
    return empty


def toggles_left(state: GoState, seat: Seat) -> int:
    return MOST_TOGGLES - sum(who == seat for who, _ in state.toggles)


def is_played_out(state: GoState) -> bool:
    """Whether play has been resumed for the last time."""
    return len(state.resumptions) >= MOST_RESUMPTIONS


def group_at(state: GoState, point: Point) -> Points:
    return sum(connected(1 << point, stones) for stones in state.stones)


def _play(state: GoState, point: Point) -> GoState | Refusal:
    name, seat = NAMES[point], state.mover
    if state.move_count >= MOST_MOVES:
        return Refusal(f"A match has at most {MOST_MOVES} moves, so you can only pass.")
    if state.occupied >> point & 1:
        return Refusal(f"There is a stone on {name} already.")
    if (stones := _stones_after(state, point)) is None:
        return Refusal(f"{name} is suicide: it captures nothing, and leaves your stone no liberty.")
    if (earlier := state.moves_before(stones)) is not None:
        if earlier == state.move_count - 1:
            return Refusal(f"{name} takes the ko straight back. Play somewhere else first.")
        return Refusal(f"{name} repeats the position after move {earlier}, which superko forbids.")
    captured = state.stones[1 - seat] ^ stones[1 - seat]
    count, (black, white) = captured.bit_count(), state.prisoners
    return replace(
        state,
        stones=stones,
        history=state.history_with(point, count),
        cleared=state.cleared | captured,
        prisoners=(black + count, white) if seat == BLACK else (black, white + count),
    )


def _stones_after(state: GoState, point: Point) -> tuple[Points, Points] | None:
    seat = state.mover
    after = place(1 << point, state.stones[seat], state.stones[1 - seat], state.board)
    return after if after is None or seat == BLACK else (after[1], after[0])


def _pass(state: GoState) -> GoState:
    passed = replace(state, history=state.history_with(PASS, 0))
    if not state.follows_pass:
        return passed
    return replace(passed, stage="over" if is_played_out(state) else "counting")


def _toggle(state: GoState, seat: Seat, point: Point) -> GoState | Refusal:
    if not (group := group_at(state, point)):
        return Refusal(f"There is no stone on {NAMES[point]}.")
    if not toggles_left(state, seat):
        return Refusal(
            f"You have changed this count {MOST_TOGGLES} times. Accept it, or resume to play on."
        )
    toggles = (*state.toggles, (seat, point))
    return replace(state, dead=state.dead ^ group, toggles=toggles, accepted=())


def _accept(state: GoState, seat: Seat) -> GoState:
    if seat in state.accepted:
        return state
    stage = "over" if state.accepted else "counting"
    return replace(state, accepted=(*state.accepted, seat), stage=stage)


def _resume(state: GoState, seat: Seat) -> GoState:
    resumptions = (*state.resumptions, (state.move_count, seat))
    return replace(state, stage="play", resumptions=resumptions, dead=0, toggles=(), accepted=())
