"""`tictac status`, `join`, `drain` and `forget`: commands for nodes that are running."""

import asyncio
import contextlib
import functools
import json
import time
from collections.abc import Callable
from typing import Annotated

import typer
from msgspec.structs import asdict
from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from tictac.cli import common
from tictac.cli.common import AsJson, run
from tictac.cli.links import ask, find_node, local_nodes, with_link_options
from tictac.cluster.admin import AdminReply, AdminRequest, send_request
from tictac.config.address import NodeAddress
from tictac.config.settings import Credentials
from tictac.system import streams
from tictac.system.errors import OperatorError

COLORS = {"up": "green", "draining": "yellow", "down": "red"}

Target = Annotated[
    str, typer.Argument(metavar="NODE", help="NAME@HOST[:PORT], or a local node's NAME.")
]


@with_link_options
def status(
    credentials: Credentials,
    node: Target = "",
    as_json: AsJson = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep it current until Ctrl-C.")] = False,
) -> None:
    """Show every node and its load, as one node sees them: by default, one on this machine."""
    fetch = functools.partial(ask, AdminRequest("status"), node, credentials)
    reply = fetch()
    if watch:
        common.exit_on_stop_signal()
        _watch(reply, fetch, as_json)
    elif as_json:
        print(_json(reply))
    else:
        Console().print(Group(_table(reply), *_records(reply)))


@with_link_options
def join(
    credentials: Credentials,
    peer: Annotated[str, typer.Argument(metavar="NODE@HOST", help="A member of the cluster.")],
    node: Annotated[
        str,
        typer.Option("--node", "--name", help="Who joins. By default, the node on this machine."),
    ] = "",
) -> None:
    """Make a running node join another, and through it that one's cluster."""
    target = NodeAddress.parse(peer)
    joiner = run(find_node(node, credentials) if node else _find_joiner(target, credentials))
    reply = run(send_request(AdminRequest("join", str(target)), joiner, credentials))
    print(f"{reply.node} has joined {target}.")


@with_link_options
def drain(credentials: Credentials, node: Target) -> None:
    """Move a node's work elsewhere, so that it can be stopped. SIGTERM does this too."""
    reply = ask(AdminRequest("drain"), node, credentials)
    name = NodeAddress.parse(reply.node).name
    left = sum(report.matches for report in reply.nodes if report.name == name)
    print(f"{reply.node} is drained, and can be stopped.")
    if left:
        print(f"Matches that it still runs, and that will wait while it is away: {left}.")
    if asleep := sum(report.asleep for report in reply.nodes if report.name == name):
        print(f"Sleeping matches, which wait for it too unless its store is shared: {asleep}.")


@with_link_options
def forget(
    credentials: Credentials,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A member that is gone for good.")],
    node: Annotated[
        str, typer.Option("--node", help="Whom to tell. By default, a node on this machine.")
    ] = "",
) -> None:
    """Make the cluster stop counting a retired node as missing."""
    name = NodeAddress.parse(name).name if "@" in name else name
    ask(AdminRequest("forget", name), node, credentials)
    print(f"The cluster has forgotten {name}. Take it out of every node's --peers too.")


async def _find_joiner(target: NodeAddress, credentials: Credentials) -> NodeAddress:
    """The local node that should join `target`. One outside the target's cluster is preferred."""
    others = [node for node in await local_nodes(credentials) if node.name != target.name]
    if not others:
        raise OperatorError(
            f"No node but {target.name} runs on this machine; name one with --node."
        )
    requests = (send_request(AdminRequest("status"), node, credentials) for node in others)
    views = await asyncio.gather(*requests)
    clusters = [{report.name for report in view.nodes if report.state != "down"} for view in views]
    outside = {
        min(c): node for node, c in zip(others, clusters, strict=True) if target.name not in c
    }
    if len(outside) > 1:
        names = ", ".join(node.name for node in others)
        raise OperatorError(f"Several nodes run on this machine ({names}); choose with --node.")
    return next(iter(outside.values()), others[0])


def _watch(reply: AdminReply, fetch: Callable[[], AdminReply], as_json: bool) -> None:
    """Show the status every second until nobody reads it. On a terminal, it is shown in place."""
    console, failure = Console(), ""
    live = Live(console=console, auto_refresh=False)
    with live if console.is_terminal and not as_json else contextlib.nullcontext():
        while True:
            shown = Group(_table(reply), *_records(reply), Text(failure, style="red"))
            if as_json:
                print(json.dumps({"error": failure}) if failure else _json(reply), flush=True)
            elif console.is_terminal:
                live.update(shown, refresh=True)
            else:
                console.print(shown)
            if streams.output_is_lost():
                return
            time.sleep(1)
            try:
                reply, failure = fetch(), ""
            except OperatorError as error:
                failure = str(error)


def _json(reply: AdminReply) -> str:
    name = NodeAddress.parse(reply.node).name
    nodes, records = list(map(asdict, reply.nodes)), reply.records and asdict(reply.records)
    return json.dumps({"node": name, "nodes": nodes, "records": records})


def _records(reply: AdminReply) -> list[Text]:
    """A line about the club's records, if there are any."""
    if (records := reply.records) is None or records.state == "none":
        return []
    where = f"on {records.keeper}" if records.keeper else "in the shared store"
    if records.state == "up":
        return [Text(f"The club's records are {where}.")]
    return [Text(f"The club's records are {where}, and away: no member can log in.", style="red")]


def _table(reply: AdminReply) -> Table:
    table = Table("node", "state", box=None, pad_edge=False)
    for column in ("load", "matches", "connections", "commands", "asleep"):
        table.add_column(column, justify="right")
    table.add_column("clients at")
    for report in reply.nodes:
        counts = report.matches, report.connections, report.commands, report.asleep
        table.add_row(
            report.name,
            f"[{COLORS[report.state]}]{report.state}",
            *(
                "-" if report.state == "down" else str(figure)
                for figure in (f"{report.load}%", *counts)
            ),
            Text(report.address),
        )
    return table
