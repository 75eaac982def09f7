"""Checks go's counts against GNU Go, on games that it plays against itself.

    python -m bench.go_counts [--games N] [--messy N] [--write FILE]

GNU Go's moves are played under our rules, and the stones that it calls dead are marked. Our result
must then be its `final_score`. Each game that differs is drawn, with the points in question.
"""

import argparse
import itertools
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tictac.games.go.bot.gnugo import ask, find_gnugo
from tictac.games.go.counting import count
from tictac.games.go.game import Go
from tictac.games.go.points import BY_NAME, NAMES, each
from tictac.testing import FakeTable

LEVEL = 1
SECONDS = 600
"""The most that GNU Go may take over one game."""
SIZES = (9, 9, 9, 11, 9, 9, 13, 9, 9, 10, 9, 9, 9, 9, 19)
HANDICAPS = (0, 0, 2, 0, 0, 4, 3)
RANDOM_MOVES = 50
"""A messy game starts with these. It ends with many dead stones and odd shapes."""
STATUSES = ("dead", "seki", "black_territory", "white_territory")


def settings(games: int, messy: int) -> Iterator[tuple[dict[str, Any], int]]:
    """Each game's options, and with how many random moves it starts."""
    # The lengths of these cycles share no factor, so their values meet in every way.
    cycles = map(itertools.cycle, (SIZES, HANDICAPS, ("area", "territory")))
    for size, handicap, rules in itertools.islice(zip(*cycles, strict=True), games):
        yield {"size": size, "handicap": handicap, "rules": rules}, 0
    yield from [({"size": 9, "handicap": 0, "rules": "territory"}, RANDOM_MOVES)] * messy


def self_play(gnugo: str, options: dict[str, Any], seed: int, scattered: int) -> dict[str, Any]:
    """A game of GNU Go against itself after `scattered` random moves, and its count."""
    table = FakeTable(Go(), options=options)
    turns = range(table.state.mover, table.state.mover + 2 * options["size"] ** 2)
    commands = [f"level {LEVEL}", *(f"genmove {'bw'[turn % 2]}" for turn in turns)]
    moves: list[str] = []
    chance = random.Random(seed)
    for _ in range(scattered):
        moves.append(chance.choice(table.legal(table.turn[0])[:-1]))
        table.play(table.turn[0], moves[-1])
    # It is asked for a few moves at a time, as it thinks just as long over a pass.
    while table.state.stage == "play" and len(moves) < len(turns):
        batch = [commands[0], *commands[1 + len(moves) :][:20]]
        for move in ask(gnugo, table.state, batch, SECONDS, seed)[1:] or sys.exit("No answer."):
            if table.state.stage == "play":
                table.play(table.turn[0], move)
                moves.append(move)
    questions = ["final_score", *(f"final_status_list {status}" for status in STATUSES)]
    result, *lists = ask(gnugo, table.state, questions, SECONDS, seed)
    found = {status: " ".join(it.split()) for status, it in zip(STATUSES, lists, strict=True)}
    return {"seed": seed, "options": options, "moves": " ".join(moves), "result": result, **found}


def counted(game: dict[str, Any]) -> FakeTable:
    """The game under our rules, with GNU Go's dead stones marked."""
    table = FakeTable(Go(), options=game["options"])
    for move in game["moves"].split():
        table.play(table.turn[0], move)
    for name in game["dead"].split():
        if not table.state.dead >> BY_NAME[name] & 1:
            table.play("ana", f"dead {name}")
    return table


def report_difference(game: dict[str, Any]) -> bool:
    """Print how our count differs from GNU Go's. Returns whether it does."""
    table = counted(game)
    ours = count(table.state)
    if ours.result == game["result"].removesuffix(".0"):
        return False
    print(f"Game {game['seed']}, {game['options']}: ours {ours.result}, its {game['result']}")
    print(table.drawing())
    for color, territory in zip(("black", "white"), ours.territory, strict=True):
        mine = {NAMES[point] for point in each(territory & ~table.state.dead)}
        its = set(game[f"{color}_territory"].split())
        print(f"For {color}, only ours {sorted(mine - its)}, only its {sorted(its - mine)}")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--messy", type=int, default=120, help="games with a random start")
    parser.add_argument("--write", type=Path, help="keep the games in this file, one a line")
    arguments = parser.parse_args()
    gnugo = find_gnugo() or sys.exit("GNU Go is not installed.")
    games, differing = [], 0
    for seed, (options, scattered) in enumerate(settings(arguments.games, arguments.messy), 1):
        games.append(self_play(gnugo, options, seed, scattered))
        differing += report_difference(games[-1])
    if arguments.write:
        kept = ("seed", "options", "moves", "dead", "seki", "result")
        lines = (json.dumps({key: game[key] for key in kept}) + "\n" for game in games)
        arguments.write.write_text("".join(lines), encoding="utf-8")
    sekis = sum(bool(game["seki"]) for game in games)
    print(f"{len(games) - differing} of {len(games)} counts agree. {sekis} games have a seki.")


if __name__ == "__main__":
    main()
