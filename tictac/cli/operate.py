"""`tictac status`, `join` and `drain`: commands for nodes that are running."""

import asyncio
import contextlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict
from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from tictac import tls
from tictac.cli.common import (
    Cookie,
    CookieFile,
    LinkCa,
    LinkCert,
    LinkKey,
    exit_on_stop_signal,
    load_cookie,
    run,
)
from tictac.cluster.address import LINK_PORTS, Address
from tictac.cluster.handshake import Credentials
from tictac.cluster.operating import NobodyThereError, Order, Outcome, give
from tictac.errors import OperatorError
from tictac.listening import interfaces

COLORS = {"up": "green", "draining": "yellow", "down": "red"}
MAX_ADDRESSES = 16

Target = Annotated[
    str, typer.Argument(metavar="NODE", help="NAME@HOST[:PORT], or a local node's NAME.")
]


def status(
    node: Target = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep it current until Ctrl-C.")] = False,
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
    link_cert: LinkCert = None,
    link_key: LinkKey = None,
    link_ca: LinkCa = None,
) -> None:
    """Show every node and its load, as one node sees them: by default, one on this machine."""
    credentials = _credentials(cookie, cookie_file, link_cert, link_key, link_ca)

    async def look() -> Outcome:
        return await give(Order("status"), await _find(node, credentials), credentials)

    outcome = run(look())
    if watch:
        exit_on_stop_signal()
        _watch(outcome, lambda: run(look()), as_json)
    elif as_json:
        print(_json(outcome))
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
    link_cert: LinkCert = None,
    link_key: LinkKey = None,
    link_ca: LinkCa = None,
) -> None:
    """Make a running node join another, and through it that one's cluster."""
    credentials, target = (
        _credentials(cookie, cookie_file, link_cert, link_key, link_ca),
        Address.parse(peer),
    )
    joiner = run(_find(node, credentials) if node else _find_joiner(target, credentials))
    outcome = run(give(Order("join", str(target)), joiner, credentials))
    print(f"{outcome.node} has joined {target}.")


def drain(
    node: Target,
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
    link_cert: LinkCert = None,
    link_key: LinkKey = None,
    link_ca: LinkCa = None,
) -> None:
    """Move a node's work elsewhere, so that it can be stopped. SIGTERM does this too."""
    credentials = _credentials(cookie, cookie_file, link_cert, link_key, link_ca)
    outcome = run(give(Order("drain"), run(_find(node, credentials)), credentials))
    name = Address.parse(outcome.node).name
    left = sum(report.matches for report in outcome.nodes if report.name == name)
    print(f"{outcome.node} is drained, and can be stopped.")
    if left:
        print(f"Matches that it still runs, and that will wait while it is away: {left}.")


def forget(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A member that is gone for good.")],
    node: Annotated[
        str, typer.Option("--node", help="Whom to tell. By default, a node on this machine.")
    ] = "",
    cookie: Cookie = None,
    cookie_file: CookieFile = None,
    link_cert: LinkCert = None,
    link_key: LinkKey = None,
    link_ca: LinkCa = None,
) -> None:
    """Make the cluster stop counting a retired node as missing."""
    credentials = _credentials(cookie, cookie_file, link_cert, link_key, link_ca)
    name = Address.parse(name).name if "@" in name else name
    run(give(Order("forget", name), run(_find(node, credentials)), credentials))
    print(f"The cluster has forgotten {name}. Take it out of every node's --peers too.")


def _credentials(cookie: str | None, cookie_file: Path | None, *files: Path | None) -> Credentials:
    return tls.credentials(load_cookie(cookie, cookie_file), tls.for_links(*files))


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
    """The nodes of this machine that share our cookie."""
    places = _local_places()
    asked = (give(Order("name"), place, credentials) for place in places)
    answers = await asyncio.gather(*asked, return_exceptions=True)
    found: dict[str, Address] = {}
    for place, answer in zip(places, answers, strict=True):
        if isinstance(answer, Outcome):
            name = Address.parse(answer.node).name
            found.setdefault(answer.node, Address(name, place.host, place.port))
    if found:
        return list(found.values())
    for answer in answers:
        if isinstance(answer, BaseException) and not isinstance(answer, NobodyThereError):
            raise answer
    raise OperatorError("No node answers on this machine; start one, or name it as NAME@HOST:PORT.")


def _local_places() -> list[Address]:
    """The default link ports of each address here, after the port in TICTAC_NAME, if any."""
    own = sorted(interfaces(), key=lambda it: (not it.is_loopback, it.version))
    # Debian gives the machine's name 127.0.1.1, which is no interface's address.
    hosts = list(dict.fromkeys([*(str(it.ip) for it in own[:MAX_ADDRESSES]), "127.0.1.1"]))
    named = os.environ.get("TICTAC_NAME")
    ports = dict.fromkeys([*(Address.parse(named).ports if named else ()), *LINK_PORTS])
    return [Address("", host, port) for port in ports for host in hosts]


def _watch(outcome: Outcome, look: Callable[[], Outcome], as_json: bool) -> None:
    """Show the status every second: in place on a terminal, and otherwise one after another."""
    console, trouble = Console(), ""
    live = Live(console=console, auto_refresh=False)
    with live if console.is_terminal and not as_json else contextlib.nullcontext():
        while True:
            shown = Group(_table(outcome), Text(trouble, style="red"))
            if as_json:
                print(json.dumps({"error": trouble}) if trouble else _json(outcome), flush=True)
            elif console.is_terminal:
                live.update(shown, refresh=True)
            else:
                console.print(shown)
            time.sleep(1)
            try:
                outcome, trouble = look(), ""
            except OperatorError as error:
                trouble = str(error)


def _json(outcome: Outcome) -> str:
    name = Address.parse(outcome.node).name
    return json.dumps({"node": name, "nodes": [asdict(report) for report in outcome.nodes]})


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
