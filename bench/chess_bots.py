"""Plays each level of the chess bots against the next weaker one, and prints the scores.

python -m bench.chess_bots --games 10 --seconds 0.1 --stockfish off
"""

import argparse
import itertools
import time

from tictac import Chance, Setup
from tictac.games.chess.rules import Chess
from tictac.games.chess.state import ChessState

MAX_PLIES = 400
"""A longer game counts as a draw."""


def play(game: Chess, levels: tuple[str, str], seconds: float, seed: int) -> tuple[float, float]:
    """White's score, and the seconds that the slowest move took."""
    state, chance, slowest = game.setup(Setup()), Chance(b"%d" % seed), 0.0
    for _ in range(MAX_PLIES):
        assert isinstance(state, ChessState)
        if outcome := game.outcome(state):
            return (1 - outcome.winners[0] if outcome.winners else 0.5), slowest
        seat, chance, started = state.seat, chance.next(), time.monotonic()
        if levels[seat] == "random":
            move = chance.choice(game.legal_moves(state, seat)).move
        else:
            move = game.search_at_level(state, seat, levels[seat], seconds, chance)
        slowest = max(slowest, time.monotonic() - started)
        state = game.evaluate(state, seat, move)
    return 0.5, slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=0.1, help="for a move")
    parser.add_argument("--stockfish", help="a program, or off")
    given, game = parser.parse_args(), Chess()
    if given.stockfish:
        game.configure("stockfish", given.stockfish)
    for weaker, stronger in itertools.pairwise(["random", *game.bot_levels, "strong"]):
        points = slowest = 0.0
        for seed in range(given.games):
            levels = (weaker, stronger) if seed % 2 else (stronger, weaker)
            white, seconds = play(game, levels, given.seconds, seed)
            points, slowest = points + (1 - white if seed % 2 else white), max(slowest, seconds)
        score = f"{points:g} of {given.games}"
        print(f"{stronger} against {weaker}: {score}; slowest move {slowest:.3f} s", flush=True)


if __name__ == "__main__":
    main()
