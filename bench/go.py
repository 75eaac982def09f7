"""A long match of go, whose replay is costly."""

import functools
import random

import pyspiel

from tests.support.players import Player

MOVES = 250


@functools.cache
def go_moves(count: int = MOVES) -> list[int]:
    """The first moves of one legal match, as OpenSpiel numbers them. None is a pass."""
    state, chance, moves = pyspiel.load_game("go").new_initial_state(), random.Random(1), []
    for _ in range(count):
        moves.append(chance.choice(state.legal_actions()[:-1]))
        state.apply_action(moves[-1])
    return moves


def play_everywhere(pair: list[Player], matches: list[str], moves: list[int]) -> None:
    """Make the same moves in each of two players' matches."""
    for number, move in enumerate(moves):
        mover, other = pair[number % 2], pair[1 - number % 2]
        mover.send("\n".join(f"PLA m {match} {move}" for match in matches))
        if any((reply := mover.reply()).kind != "OK" for _ in matches):
            raise SystemExit(f"A move got {reply.text}")
        other.ok("PNG")
        for player in pair:
            player.updates.clear()
            player.heard.clear()


def start_matches(pair: list[Player], game: str, count: int) -> list[str]:
    matches = [pair[0].ok("NEW", game, "clock=0", "grace=86400").match for _ in range(count)]
    for match in matches:
        pair[1].ok("ACC", match)
    return matches
