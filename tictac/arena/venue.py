"""Where a contest is played: on a cluster that is named, or on a node in this process."""

import contextlib
import difflib
import logging
import math
import secrets
import shlex
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path

from tictac import logs
from tictac.arena.dealer import Dealer
from tictac.client import Client, parse_address
from tictac.cluster.address import Address, host_and_port
from tictac.errors import OperatorError
from tictac.listening import interfaces, raise_file_limit
from tictac.plugins import games_in, load_games
from tictac.rules.game import AnyGame


@dataclass(frozen=True)
class Venue:
    """`shown` is the address for other people, and `reopen` the command that serves replays."""

    address: str
    shown: str
    tls: bool = False
    dealer: Dealer | None = None
    reopen: str = ""

    async def connect(self, name: str) -> Client:
        return await Client.connect(name, self.address, ssl=self.tls)


def named_venue(address: str, tls: bool) -> Venue:
    try:
        shown = host_and_port(*parse_address(address))
    except ValueError as error:
        raise OperatorError(str(error)) from None
    return Venue(address, shown, tls)


def is_file(game: str) -> bool:
    return game.endswith(".py") or Path(game).name != game


def game_in(file: Path) -> AnyGame:
    game, *more = games_in(file)
    if more:
        raise OperatorError(f"{file} has several games. Serve it, and name one with --server.")
    return game


def find_game(target: str) -> tuple[AnyGame, dict[str, AnyGame]]:
    """That game, and all that a node with it serves."""
    if is_file(target):
        name, games = game_in(Path(target)).name, load_games({}, [Path(target)])
    else:
        name, games = target.lower(), load_games({})
    if name not in games:
        hint = "".join(f" Did you mean {it}?" for it in difflib.get_close_matches(name, games, 1))
        raise OperatorError(f"There is no installed game called {target}.{hint}")
    return games[name], games


@contextlib.asynccontextmanager
async def own_venue(
    target: str,
    found: tuple[AnyGame, dict[str, AnyGame]],
    folder: Path,
    door: tuple[str, int | None] | None,
) -> AsyncIterator[Venue]:
    """With a `door`, a host and a port, others come in, and deals are left to chance."""
    from tictac.node import Node
    from tictac.settings import Settings
    from tictac.store.choose import make_store

    game, games = found
    bind, port = door or ("127.0.0.1", 0)
    files = [Path(target)] if is_file(target) else []
    address = Address("tictac", "127.0.0.1", 0)
    settings = Settings(secrets.token_hex(16), address, port=port, bind=bind, game_files=files)
    store = make_store("sqlite", node=address.name, data=folder, keep=math.inf)
    reopen = ["tictac", "node", "--data", str(folder), "--keep-finished", "inf"]
    reopen += [f"--game={file}" for file in files]
    raise_file_limit()
    with _logging_to(folder / "node.log"):
        async with Node(settings, games, store) as node:
            here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bind, bind)
            yield Venue(
                host_and_port(here, node.port),
                host_and_port(_seen_from_outside(bind, here), node.port),
                dealer=None if door else Dealer(game),
                reopen=shlex.join(reopen),
            )


@contextlib.contextmanager
def _logging_to(file: Path) -> Iterator[None]:
    handler = logging.FileHandler(file, encoding="utf-8", delay=True)
    handler.setFormatter(logs.Formatter("tictac", False, False))
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()


def _seen_from_outside(bind: str, here: str) -> str:
    outward = (str(it.ip) for it in interfaces() if it.version == 4 and not it.is_loopback)
    return bind if bind == here else next(outward, here)
