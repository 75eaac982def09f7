"""Plays games on virtual time, and prints all that crosses the network and all that is stored."""

import asyncio
import itertools
import json
import logging
from random import Random

import msgspec

from scotland.rules import ScotlandYard
from tests.compiled.odd_games import GAMES, Plain
from tests.sleep.club import Club
from tests.support.virtual import run_virtually
from tictac.games.go import games as go_games
from tictac.games.tictactoe import TicTacToe
from tictac.system.build import is_compiled

CASES = [
    *[(game, "") for game in (Plain, *GAMES, TicTacToe, ScotlandYard)],
    (TicTacToe, "clock=60 grace=30"),
    (TicTacToe, "clock.bank=60 clock.increment=2"),
    (TicTacToe, "match.for=bob"),
    (TicTacToe, "match.slow=yes clock=86400"),
    (lambda: next(iter(go_games())), "size=9"),
]


async def play(game, options):
    """Two players on two nodes make up to eight moves, with an observer in each mode."""
    club, random = Club(), Random(0)
    for node in "ab":
        await club.start(node, game)
    ana, bob = await club.log_in("ana", "a", "json"), await club.log_in("bob", "b", "json")
    match = (await ana.ok("NEW", game().name, options)).match
    observers = [await club.log_in(mode, "a", mode) for mode in ("text", "json", "board")]
    for observer in observers:
        await observer.ask("OBS", match)
    await bob.ok("ACC", match)
    await ana.ask("BGN", match)
    for person in itertools.islice(itertools.cycle([ana, bob]), 8):
        await person.ask("PLA", match, "nonsense")
        state = await person.ok("OBS", match)
        if moves := [it["move"] for it in state.fields.get("actions", ())]:
            await person.ok("PLA", match, random.choice(moves))
    await bob.ask("OFR", match, "draw")
    bob.leave()
    await asyncio.sleep(10)
    for verb, words in [
        ("OBS", (match,)),
        ("LSG", ()),
        ("PLA", (match, "resign")),
        ("HIS", (match,)),
    ]:
        await ana.ask(verb, *words)
    await asyncio.sleep(1)
    chapters = [await store.read(match) for store in club.stores.values()]
    stored = [repr(msgspec.msgpack.encode(it.events)) for it in chapters if it]
    wire = list(club.environment.network.trace)
    await asyncio.gather(*map(club.stop, "ab"))
    return [*wire, *stored]


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    played = {f"{game().name} {it}": run_virtually(play(game, it)) for game, it in CASES}
    print(json.dumps({"compiled": is_compiled(), "games": played}))
