"""`tictac status`, `join` and `drain`: commands for nodes that are running."""

import asyncio
import json
from typing import Annotated

import typer
from msgspec.structs import asdict
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tictac.cli.common import Cookie, CookieFile, run
from tictac.cluster import cookie as cookies
from tictac.cluster.address import LINK_PORTS, Address
from tictac.cluster.handshake import Credentials
from tictac.cluster.operating import NobodyThereError, Order, Outcome, give
from tictac.errors import OperatorError

COLORS = {"up": "green", "draining": "yellow", "down": "red"}

Target = Annotated[
    str, typer.Argument(metavar="NODE", help="NAME@HOST[:PORT], or a local node's NAME.")
]


def status(
    node: Target = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
) -> None:
    """Show every node and its load, as one node sees them: by default, one on this machine."""
    credentials = Credentials(cookies.load(cookie, cookie_file))
    outcome = run(give(Order("status"), run(_find(node, credentials)), credentials))
    if as_json:
        name = Address.parse(outcome.node).name
        print(json.dumps({"node": name, "nodes": [asdict(report) for report in outcome.nodes]}))
    else:
        Console().print(_table(outcome))


def join(
    peer: Annotated[str, typer.Argument(metavar="NODE@HOST", help="A member of the cluster.")],
    node: Annotated[
        str,
        typer.Option("--node", "--name", help="Who joins. By default, the node on this machine."),
    ] = "",
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
) -> None:
    """Make a running node join another, and through it that one's cluster."""
    credentials, target = Credentials(cookies.load(cookie, cookie_file)), Address.parse(peer)
    joiner = run(_find(node, credentials) if node else _find_joiner(target, credentials))
    outcome = run(give(Order("join", str(target)), joiner, credentials))
    print(f"{outcome.node} has joined {target}.")


def drain(node: Target, cookie: Cookie = None, cookie_file: CookieFile = None) -> None:
    """Move a node's work elsewhere, so that it can be stopped. SIGTERM does this too."""
    credentials = Credentials(cookies.load(cookie, cookie_file))
    outcome = run(give(Order("drain"), run(_find(node, credentials)), credentials))
    name = Address.parse(outcome.node).name
    left = sum(report.matches for report in outcome.nodes if report.name == name)
    print(f"{outcome.node} is drained, and can be stopped.")
    if left:
        print(f"Matches that it still runs, and that will wait while it is away: {left}.")


async def _find(text: str, credentials: Credentials) -> Address:
    if "@" in text:
        return Address.parse(text)
    for address in await _local_nodes(credentials):
        if text in ("", address.name):
            return address
    raise OperatorError(f"No node called {text} runs on this machine; give NAME@HOST[:PORT].")


async def _find_joiner(target: Address, credentials: Credentials) -> Address:
    others = [node for node in await _local_nodes(credentials) if node.name != target.name]
    if not others:
        raise OperatorError(
            f"No node but {target.name} runs on this machine; name one with --node."
        )
    views = await asyncio.gather(*(give(Order("status"), node, credentials) for node in others))
    clusters = [{report.name for report in view.nodes if report.state != "down"} for view in views]
    outside = {
        min(c): node for node, c in zip(others, clusters, strict=True) if target.name not in c
    }
    if len(outside) > 1:
        names = ", ".join(node.name for node in others)
        raise OperatorError(f"Several nodes run on this machine ({names}); choose with --node.")
    return next(iter(outside.values()), others[0])


async def _local_nodes(credentials: Credentials) -> list[Address]:
    """The nodes that share our cookie, on loopback's default link ports."""
    places = [Address("", "127.0.0.1", port) for port in LINK_PORTS]
    asked = (give(Order("name"), place, credentials) for place in places)
    answers = await asyncio.gather(*asked, return_exceptions=True)
    found = [
        Address(Address.parse(answer.node).name, place.host, place.port)
        for place, answer in zip(places, answers, strict=True)
        if isinstance(answer, Outcome)
    ]
    if found:
        return found
    for answer in answers:
        if isinstance(answer, BaseException) and not isinstance(answer, NobodyThereError):
            raise answer
    raise OperatorError("No node answers on this machine; start one, or name it as NAME@HOST:PORT.")


def _table(outcome: Outcome) -> Table:
    table = Table("node", "state", box=None, pad_edge=False)
    for column in ("load", "matches", "connections", "commands"):
        table.add_column(column, justify="right")
    table.add_column("clients at")
    for report in outcome.nodes:
        figures = (f"{report.load}%", report.matches, report.connections, report.commands)
        table.add_row(
            report.name,
            f"[{COLORS[report.state]}]{report.state}",
            *("-" if report.state == "down" else str(figure) for figure in figures),
            Text(report.address),
        )
    return table
