"""The child process that finds strong bots' moves. It ends when its node closes the pipe."""

import logging
import os
import random
import signal
import sys
from collections.abc import Mapping
from pathlib import Path

import msgspec

from tictac.bots.requests import MoveRequest, WorkerConfig, has_open_turns
from tictac.bots.sampled_search import SampledSearch
from tictac.bots.search import HasSearch, best_move
from tictac.plugins import load_games
from tictac.rules.added_names import searches_at_levels
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame
from tictac.rules.random_moves import random_moves
from tictac.rules.sampling import can_resample
from tictac.system import logs, streams
from tictac.system.process import read_frame, take_pipes, write_frame

log = logging.getLogger("tictac.bots")

SEARCH_PLAYOUTS = 20_000


def find_move(games: Mapping[str, AnyGame], request: MoveRequest) -> str | None:
    game = games.get(request.game)
    if game is None:
        return None
    return think(game, request, random.Random(), request.seconds, SEARCH_PLAYOUTS)


def think(
    game: AnyGame, request: MoveRequest, chance: random.Random, seconds: float, playouts: int
) -> str | None:
    """The game's own search or suggestion, or else a search if the state was sent, or else None.

    The blanks of a suggestion are filled by the search, or else at random.
    """
    seat, actions = request.seat, request.actions
    if request.state is not None and searches_at_levels(game):
        state, dice = game.decode(request.state), Chance(chance.randbytes(16))
        if found := game.search_at_level(state, seat, request.level, seconds, dice):
            return found
    action = game.suggest(request.view, seat, actions, Chance(chance.randbytes(16)))
    if action is not None and not action.blanks:
        return action.move
    among, move = [action] if action else [], None
    if request.state is not None:
        state = game.decode(request.state)
        if can_resample(game) and not has_open_turns(game):
            search = SampledSearch(game, state, seat, request.seats, chance)
            move = search.best_move(among or actions, seconds, playouts)
        else:
            move = game.search_state(state, seat, seconds) if isinstance(game, HasSearch) else None
            move = move or best_move(game, state, seat, chance, seconds, playouts, among)
    return move or next(random_moves(among, chance.randrange), None)


def main() -> None:
    requests, replies = take_pipes()
    streams.guard()  # A game may print, and the node's log may have lost its reader.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)
    logs.configure("bot", os.environ.get("TICTAC_LOG_FORMAT", "plain"), "error")
    worker_config = msgspec.msgpack.decode(read_frame(requests), type=WorkerConfig)
    settings = {(game, key): value for game, key, value in worker_config.settings}
    games = load_games(settings, [Path(file) for file in worker_config.files])
    while frame := read_frame(requests):
        try:
            move = find_move(games, msgspec.msgpack.decode(frame, type=MoveRequest))
        except Exception:
            log.exception("A bot failed to think, and plays at random.")
            move = None
        write_frame(replies, msgspec.json.encode(move))


if __name__ == "__main__":
    main()
