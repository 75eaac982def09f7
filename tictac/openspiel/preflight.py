"""Trying an operator's parameters in another process, because a bad one can crash OpenSpiel."""

import sys

from tictac.openspiel.bindings import Position, kind_of, load
from tictac.rules.chance import Chance
from tictac.system.process import run_module

SECONDS = 30
"""How long the trial game may take."""
MOVES = 500
"""The trial game stops after this many moves."""


def try_out(spec: str) -> tuple[int, str]:
    """Play `spec` in a child process, and return its number of players and its kind.

    Raises ValueError, with a sentence for the operator, if it can't be played.
    """
    try:
        ran = run_module(__name__, spec.encode(errors="surrogateescape"), SECONDS)
    except TimeoutError:
        raise ValueError(f"OpenSpiel takes over {SECONDS} s to play {spec}.") from None
    if ran.returncode < 0:
        raise ValueError(f"OpenSpiel crashes on {spec}.")
    last_line = ran.stdout.decode(errors="replace").strip().rpartition("\n")[2]
    if ran.returncode:
        raise ValueError(f"OpenSpiel can't play {spec}. {last_line}")
    players, kind = last_line.split()
    return int(players), kind


def _play(spec: str) -> str:
    position, chance = Position.opening(spec, Chance()), Chance()
    if not position.movers:
        raise ValueError("Nobody has a move.")
    while position.movers and position.moves < MOVES:
        for player in (None, *range(position.players)):
            position.observation(player)
        chance = chance.next()
        menus = {player: position.menu(player).moves() for player in position.movers}
        position = position.after({it: chance.choice(list(menu)) for it, menu in menus.items()})
    return f"{position.players} {kind_of(load(spec))}"


if __name__ == "__main__":
    try:
        print(_play(sys.stdin.buffer.read().decode()))
    except Exception as error:
        print(" ".join(str(error).split())[:400])
        sys.exit(1)
