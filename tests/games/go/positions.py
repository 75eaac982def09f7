"""Positions of go for tests: from moves, from diagrams, and from games that GNU Go played."""

import json
from pathlib import Path

from msgspec.structs import replace

from tictac import Refusal, Setup
from tictac.games.go.game import Go
from tictac.games.go.points import BY_NAME, NAMES, each, point_at

GO = Go()
GNUGO_GAMES = {
    game["seed"]: game
    for line in Path(__file__).with_name("gnugo_games.jsonl").read_text().splitlines()
    for game in [json.loads(line)]
}
"""Written by `python -m bench.go_counts --write`."""
WALLS = "E1 F1 E2 F2 E3 F3 E4 F4 E5 F5 E6 F6 E7 F7 E8 F8 E9 F9"
"""On 9x9, Black gets 36 points on the left, and White 27 on the right."""


def opening(**options):
    return GO.setup(Setup({"size": 9, **options}))


def attempt(state, move, seat=None):
    parsed = GO.parse(move)
    seat = GO.turn(state)[0] if seat is None else seat
    return parsed if isinstance(parsed, Refusal) else GO.evaluate(state, seat, parsed)


def play(state, *moves, seat=None):
    for move in moves:
        state = attempt(state, move, seat)
        assert not isinstance(state, Refusal), (move, state)
    return state


def after(moves, **options):
    return play(opening(**options), *moves.split())


def diagram(text, **options):
    """The top rows of a 9x9 board, with Black to move. `x` and `o` are stones marked as dead."""

    def holding(glyphs):
        rows = enumerate(line.split() for line in text.strip().splitlines())
        cells = ((x, 8 - y, glyph) for y, row in rows for x, glyph in enumerate(row))
        return sum(1 << point_at(x, y) for x, y, glyph in cells if glyph in glyphs)

    return replace(opening(**options), stones=(holding("Xx"), holding("Oo")), dead=holding("xo"))


def names(points):
    return {NAMES[point] for point in each(points)}


def points(text):
    return sum(1 << BY_NAME[name] for name in text.split())


def legal(state, seat=None):
    return [it.move for it in GO.legal_moves(state, GO.turn(state)[0] if seat is None else seat)]
