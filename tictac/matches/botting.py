"""How a seated bot comes to its move."""

import asyncio
import random

from tictac.bots.puzzle import Puzzle
from tictac.matches.sitting import Sitting
from tictac.rules.game import Pacing, Seat

HUMAN_PACE = 0.25
"""Seconds between a bot's moves in a game without turns."""


async def choose(sitting: Sitting, seat: Seat) -> str | None:
    """A move for the seat as the match now stands, or None if it has none."""
    game = sitting.game
    if game.pacing is Pacing.FREE:
        await asyncio.sleep(HUMAN_PACE)
    table = sitting.table
    if seat not in table.turn or not table.player(seat).bot:
        return None
    actions = list(game.legal_moves(table.state, seat))
    if not actions:
        return None
    move = None
    if table.player(seat).bot == "strong":
        searchable = game.open_information and game.pacing is Pacing.TURNS
        state = game.encode(table.state) if searchable else None
        puzzle = Puzzle(game.name, seat, game.view(table.state, seat), actions, state)
        move = await sitting.venue.bots.solve(puzzle)
    return move if any(action.move == move for action in actions) else random.choice(actions).move
