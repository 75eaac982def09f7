"""Trying an operator's parameters in another process, because a bad one can crash OpenSpiel."""

import subprocess
import sys

from tictac.openspiel.engine import Position, kind_of, load
from tictac.rules.chance import Chance

SECONDS = 30
MOVES = 500


def try_out(spec: str) -> tuple[int, str]:
    """The number of players and the kind of game, or else a ValueError with a sentence."""
    command = [sys.executable, "-P", "-m", __name__, spec]
    try:
        ran = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"OpenSpiel takes over {SECONDS} s to play {spec}.") from None
    if ran.returncode < 0:
        raise ValueError(f"OpenSpiel crashes on {spec}.")
    last_line = ran.stdout.strip().rpartition("\n")[2]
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
        print(_play(sys.argv[1]))
    except Exception as error:
        print(" ".join(str(error).split())[:400])
        sys.exit(1)
