"""The process in which strong bots think. It ends when its node closes the pipe."""

import logging
import os
import random
import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import msgspec

from tictac import logs
from tictac.bots import search
from tictac.bots.puzzle import Briefing, Puzzle
from tictac.plugins import load_games
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame

log = logging.getLogger("tictac.bots")

SEARCH_SECONDS = 0.8
SEARCH_PLAYOUTS = 20_000


def solve(games: Mapping[str, AnyGame], puzzle: Puzzle) -> str | None:
    """The game's own suggestion, or else a search where that is fair, or else None."""
    game = games.get(puzzle.game)
    if game is None:
        return None
    action = game.suggest(puzzle.view, puzzle.seat, puzzle.actions, Chance(os.urandom(16)))
    if action is not None:
        return action.move
    if puzzle.state is None:
        return None
    state = game.decode(puzzle.state)
    if isinstance(game, search.Searching) and (
        move := game.search_state(state, puzzle.seat, SEARCH_SECONDS)
    ):
        return move
    return search.best_move(
        game, state, puzzle.seat, random.Random(), SEARCH_SECONDS, SEARCH_PLAYOUTS
    )


def main() -> None:
    # Keep the pipe to ourselves: a game's `print` must not land in it.
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    logs.configure("bot", os.environ.get("TICTAC_LOG_FORMAT", "plain"), "error")
    briefing = msgspec.msgpack.decode(_read(sys.stdin.buffer), type=Briefing)
    settings = {(game, key): value for game, key, value in briefing.settings}
    games = load_games(settings, [Path(file) for file in briefing.files])
    while frame := _read(sys.stdin.buffer):
        try:
            move = solve(games, msgspec.msgpack.decode(frame, type=Puzzle))
        except Exception:
            log.exception("A bot failed to think, and plays at random.")
            move = None
        answers.write(msgspec.json.encode(move) + b"\n")


def _read(pipe: BinaryIO) -> bytes:
    return pipe.read(int.from_bytes(pipe.read(4)))


if __name__ == "__main__":
    main()
