"""What has happened and what to do next, in words."""

from collections.abc import Iterator

from tictac.games.go.counting import GoCount
from tictac.games.go.points import NAMES
from tictac.games.go.rules import MOST_RESUMPTIONS, group_at, is_played_out
from tictac.games.go.state import COLORS, PASS, GoState, PastMove

LOGGED_MOVES = 30
"""How far back the log looks for passes and captures."""
LOGGED_TOGGLES = 6
_PLAY_IT_OUT = "Capture the dead stones: two passes now end the match, with every stone alive."


def caption(state: GoState, count: GoCount | None) -> str:
    if count is None:
        return _caption_in_play(state)
    if state.stage == "over":
        return _standing(count, "wins")
    if state.accepted:
        return f"{_standing(count, 'leads')} {_acceptance(state)}"
    return f"{_standing(count, 'leads')} Mark the dead groups, then accept the count."


def log(state: GoState) -> list[str]:
    """The latest passes, captures and resumptions, and then what was done in this count."""
    lines, resumers = [], dict(state.resumptions)
    for move in state.moves(since=max(0, state.move_count - LOGGED_MOVES)):
        if _is_announced(move):
            lines.append(f"Move {move.number}: {_move(move)}")
        if move.number in resumers:
            lines.append(f"{COLORS[resumers[move.number]]} resumes play.")
    toggles = range(len(state.toggles))[-LOGGED_TOGGLES:]
    lines += [_toggle(state, index) for index in toggles]
    return lines + [f"{COLORS[seat]} accepts the count." for seat in state.accepted]


def news(before: GoState, after: GoState) -> Iterator[str]:
    """What a change has done that a glance at the board could miss. A takeback has none."""
    if after.move_count == before.move_count + 1:
        move = after.last_move
        if move is not None and _is_announced(move):
            yield _move(move) + (" Counting begins." if after.stage == "counting" else "")
    elif len(after.resumptions) > len(before.resumptions):
        yield _resumption(after) + (f" {_PLAY_IT_OUT}" if is_played_out(after) else "")


def _caption_in_play(state: GoState) -> str:
    last, sentences = state.last_move, []
    if last is not None:
        sentences.append(_resumption(state) if last.number == state.resumed_at else _move(last))
    sentences.append(f"{COLORS[state.mover]} to play.")
    if is_played_out(state):
        sentences.append(_PLAY_IT_OUT)
    elif state.follows_pass:
        sentences.append("Another pass starts the count.")
    return " ".join(sentences)


def _is_announced(move: PastMove) -> bool:
    return move.point == PASS or move.captured > 0


def _move(move: PastMove) -> str:
    if move.point == PASS:
        return f"{COLORS[move.seat]} passes."
    captures = f" and captures {_amount(move.captured, 'stone')}" if move.captured else ""
    return f"{COLORS[move.seat]} plays {NAMES[move.point]}{captures}."


def _resumption(state: GoState) -> str:
    last = " for the last time" if len(state.resumptions) == MOST_RESUMPTIONS else ""
    return f"{COLORS[state.resumptions[-1][1]]} resumes play{last}."


def _toggle(state: GoState, index: int) -> str:
    seat, point = state.toggles[index]
    group = group_at(state, point)
    is_dead = sum(group >> it & 1 for _, it in state.toggles[: index + 1]) % 2
    stones = f"{_amount(group.bit_count(), 'stone')} at {NAMES[point]}"
    return f"{COLORS[seat]} marks {stones} as {'dead' if is_dead else 'alive'}."


def _acceptance(state: GoState) -> str:
    seat = state.accepted[0]
    return f"{COLORS[seat]} has accepted the count, and waits for {COLORS[1 - seat]}."


def _standing(count: GoCount, verb: str) -> str:
    if count.leader is None:
        return f"It is a tie, at {_amount(count.points[0], 'point')} each."
    return f"{COLORS[count.leader]} {verb} by {_amount(count.margin, 'point')}."


def _amount(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"
