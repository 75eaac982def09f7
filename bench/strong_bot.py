"""How often the strong bot wins against random seats: python -m bench.strong_bot [FILE]

The bot gets a fixed number of playouts for each move, and no time limit. So the figures are the
same on any machine, however busy it is.
"""

import argparse
import math
import random
from pathlib import Path
from time import process_time

from bench.common import record
from tictac.bots.requests import MoveRequest
from tictac.bots.worker import think
from tictac.engine import referee
from tictac.engine.events import Joined, Played
from tictac.engine.state import MatchState, Player
from tictac.plugins import games_in
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat, Setup
from tictac.rules.random_moves import random_moves

THORNS = Path(__file__).parents[1] / "examples" / "thorns.py"
MAX_MOVES = 10_000


def play(game: AnyGame, seed: int, strong: Seat, playouts: int) -> MatchState:
    """A finished match, in which all seats but one play at random."""
    chance = random.Random(seed)
    match = referee.create(game, "m", Player("0", "0"), Setup({}, Chance(b"%d" % seed)))
    for name in map(str, range(1, game.max_seats)):
        match = referee.apply(game, match, Joined(name, name))
    for _ in range(MAX_MOVES):
        if match.phase == "finished":
            return match
        seat = chance.choice(match.turn)
        actions = list(game.legal_moves(match.state, seat))
        moves = list(random_moves(actions, chance.randrange))
        if seat == strong:
            request = MoveRequest.of(game, match, seat, actions)
            moves.insert(0, think(game, request, chance, math.inf, playouts) or moves[0])
        results = (referee.apply(game, match, Played(seat, move)) for move in moves)
        match = next(it for it in results if isinstance(it, MatchState))
    raise SystemExit(f"Match {seed} was not over after {MAX_MOVES} moves.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=THORNS)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--playouts", type=int, default=60)
    asked = parser.parse_args()
    game, strong_wins, other_wins = games_in(asked.file)[0], 0, 0
    for seed in range(asked.matches):
        strong = seed % game.max_seats
        winners = play(game, seed, strong, asked.playouts).winners
        strong_wins += strong in winners
        other_wins += len(set(winners) - {strong})
    random_wins = other_wins / (game.max_seats - 1)
    figures = {
        "game": game.name,
        "matches": asked.matches,
        "playouts": asked.playouts,
        "strong_wins": strong_wins,
        "wins_of_a_random_seat": round(random_wins, 1),
        "cpu_seconds": round(process_time()),
    }
    record(f"strong_bot_{game.name}", figures)
    if strong_wins < 2 * random_wins:
        raise SystemExit("The strong bot won less than twice as often as a random seat.")


if __name__ == "__main__":
    main()
