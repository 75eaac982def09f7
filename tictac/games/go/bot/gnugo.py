"""Asks GNU Go for a move, or for the dead stones."""

from collections.abc import Sequence

from tictac.games.go.bot.gtp import converse
from tictac.games.go.handicap import handicap_stones
from tictac.games.go.points import BY_NAME, NAMES, Point, Points, connected, each
from tictac.games.go.rules import playable
from tictac.games.go.state import PASS, GoState
from tictac.games.programs import find_program


def find_gnugo(name: str = "gnugo") -> str | None:
    return find_program(name)


def gnugo_move(
    path: str, state: GoState, levels: Sequence[int], cleans_up: bool, seed: int, seconds: float
) -> Point | None:
    """The move of the last of these levels that answers in time.

    With `cleans_up`, it does not pass until it has captured the dead stones.
    """
    color = "bw"[state.mover]
    thinking = [line for level in levels for line in (f"level {level}", f"reg_genmove {color}")]
    if cleans_up:  # This command also plays its move, so it is asked only once.
        thinking = [f"level {levels[0]}", f"kgs-genmove_cleanup {color}"]
    moves = ask(path, state, thinking, seconds, seed)[1::2]
    if not moves:
        return None
    if moves[-1].upper() == "PASS":
        return PASS
    point = BY_NAME.get(moves[-1].upper())
    return point if point is not None and playable(state) >> point & 1 else None


def gnugo_dead_stones(path: str, state: GoState, seconds: float) -> Points | None:
    answers = ask(path, state, ["level 1", "final_status_list dead"], seconds)
    return None if len(answers) < 2 else groups_named(state, answers[1])


def groups_named(state: GoState, answer: str) -> Points:
    """The groups of which an engine's answer names a stone."""
    named = sum({1 << BY_NAME[name] for name in answer.upper().split() if name in BY_NAME})
    return sum(connected(named, stones) for stones in state.stones)


def ask(
    path: str, state: GoState, commands: Sequence[str], seconds: float, seed: int = 1
) -> list[str]:
    """The answers that come in time to these commands, about the position in `state`."""
    options = state.options
    program = [path, "--mode", "gtp", "--never-resign", "--positional-superko", "--seed", str(seed)]
    program.append("--chinese-rules" if options.rules == "area" else "--japanese-rules")
    setup = position_commands(state)
    return converse(program, [*setup, *commands], seconds)[len(setup) :]


def position_commands(state: GoState) -> list[str]:
    """The GTP commands that give any engine this match so far."""
    options = state.options
    setup = [f"boardsize {options.size}", "clear_board", f"komi {options.komi}"]
    if stones := handicap_stones(options.size, options.handicap):
        setup.append(f"set_free_handicap {' '.join(NAMES[point] for point in each(stones))}")
    setup += [f"play {'bw'[it.seat]} {NAMES.get(it.point, 'pass')}" for it in state.moves()]
    return setup
