"""Where a contest is played: on a cluster that is named, or on a node in this process."""

import difflib
import logging
import math
import secrets
from contextlib import AsyncExitStack, closing
from pathlib import Path

from tictac.arena.plan import Plan
from tictac.client import Client, Refused
from tictac.config.address import NodeAddress
from tictac.config.settings import Limits, Settings
from tictac.node.node import Node
from tictac.plugins import games_in, load_games
from tictac.store.factory import make_records, make_store
from tictac.system import logs
from tictac.system.errors import OperatorError
from tictac.system.network import host_and_port, interfaces
from tictac.watchdog.launch import monitored


async def connect(address: str, tls: bool, name: str, token: str | None) -> Client:
    """Log in. Raises OperatorError if this login could take part in no contest there."""
    client = await Client.connect(name, address, token=token, ssl=tls)
    try:
        await client.tournaments.find(limit=1)
    except Refused as refusal:
        await client.close()
        older = "runs an older release, which has no tournaments. Upgrade it, or use its release"
        why = {"forbidden": "is for members. Give --name and --token-file", "bad_command": older}
        raise OperatorError(f"{address} {why.get(refusal.code, refusal)}.") from None
    return client


def game_name(plan: Plan) -> str:
    for file in plan.game_files:
        game, *more = games_in(Path(file))
        if more:
            raise OperatorError(f"{file} has several games. Serve it, and name one with --server.")
        return game.name
    if not plan.server and plan.game.lower() not in (games := load_games({})):
        close = difflib.get_close_matches(plan.game.lower(), games, 1)
        hint = "".join(f" Did you mean {it}?" for it in close)
        raise OperatorError(f"There is no installed game called {plan.game}.{hint}")
    return plan.game.lower()


async def open_server(plan: Plan, folder: Path, exits: AsyncExitStack) -> tuple[str, str]:
    """The server's address, for this machine and for others. Our own runs until `exits` closes."""
    if plan.server:
        return plan.server, plan.server
    settings = Settings(
        secrets.token_hex(16),
        NodeAddress("tictac", "127.0.0.1", 0),
        port=plan.port if plan.remote else 0,
        bind=plan.bind,
        game_files=list(map(Path, plan.game_files)),
        data=folder,
        limits=Limits(rule_seconds=max(Limits.rule_seconds, plan.options["clock"])),
        takes_seeds=not plan.remote,
    )
    handler = logging.FileHandler(folder / "node.log", encoding="utf-8", delay=True)
    handler.setFormatter(logs.Formatter("tictac", False, False))
    logging.getLogger().addHandler(exits.enter_context(closing(handler)))
    exits.callback(logging.getLogger().removeHandler, handler)
    store = make_store("sqlite", "tictac", folder, keep=math.inf)
    records = make_records("sqlite", "tictac", folder)
    node = Node(settings, load_games({}, settings.game_files), store, records=records)
    node.watchdog = await exits.enter_async_context(monitored(settings, "plain"))
    plan.port = (await exits.enter_async_context(node)).port
    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(plan.bind, plan.bind)
    outward = (str(it.ip) for it in interfaces() if it.version == 4 and not it.is_loopback)
    shown = here if here == plan.bind else next(outward, here)
    return host_and_port(here, node.port), host_and_port(shown, node.port)
