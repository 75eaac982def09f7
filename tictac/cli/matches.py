"""`tictac matches`, `end` and `retry`: an operator's commands about the cluster's matches."""

import json
from typing import Annotated

import typer
from msgspec.structs import asdict
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tictac.cli.common import AsJson
from tictac.cli.links import ask, with_link_options
from tictac.cluster.admin import AdminReply, AdminRequest
from tictac.config.settings import Credentials
from tictac.protocol.text import escape

MAX_LISTED = 10_000

Match = Annotated[str, typer.Argument(metavar="MATCH", help="Its id, as tictac matches shows it.")]
Asked = Annotated[
    str, typer.Option("--node", help="Whom to ask. By default, a node on this machine.")
]
Most = Annotated[int, typer.Option(help="How many to list.", min=1, max=MAX_LISTED)]


@with_link_options
def matches(
    credentials: Credentials, node: Asked = "", limit: Most = 50, as_json: AsJson = False
) -> None:
    """List the cluster's matches, private ones too: those set aside, and then the costliest."""
    reply = ask(AdminRequest("matches", limit=limit), node, credentials)
    if as_json:
        entries = [asdict(entry) for entry in reply.matches]
        print(json.dumps({"matches": entries, "total": reply.total, "missing": reply.missing}))
        return
    if reply.matches:
        Console(width=1000).print(_table(reply))
    for entry in reply.matches:
        if entry.cause:
            print(escape(f"{entry.match} is set aside: {entry.cause}."))
    print(f"Matches: {reply.total}. Listed: {len(reply.matches)}.")
    if reply.missing:
        print(f"Not counted, being down or of an earlier release: {', '.join(reply.missing)}.")


@with_link_options
def end(
    credentials: Credentials,
    match: Match,
    node: Asked = "",
    tournament: Annotated[
        bool, typer.Option("--tournament", help="The id is that of a tournament.")
    ] = False,
) -> None:
    """End a match, with no winner, or a tournament. A match that is set aside is discarded."""
    request = AdminRequest("end tournament" if tournament else "end", match=match.lower())
    ask(request, node, credentials)
    print(f"{'Tournament' if tournament else 'Match'} {match} has ended.")


@with_link_options
def retry(credentials: Credentials, match: Match, node: Asked = "") -> None:
    """Start a match that was set aside again, once its game has been mended."""
    ask(AdminRequest("retry", match=match.lower()), node, credentials)
    print(f"Match {match} is started again.")


def _table(reply: AdminReply) -> Table:
    table = Table("match", "node", "game", "phase", box=None, pad_edge=False)
    for column in ("cost", "seq", "connected"):
        table.add_column(column, justify="right")
    table.add_column("players")
    for it in reply.matches:
        phase = f"{it.phase}, private" if it.private else it.phase
        cost = f"{it.seconds:.3f} s" if it.seconds else "-"
        cells = it.match, it.node, it.game, phase, cost, it.seq, it.connected
        table.add_row(*(Text(escape(str(cell))) for cell in (*cells, ",".join(it.players))))
    return table
