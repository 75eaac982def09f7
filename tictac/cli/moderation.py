"""`tictac admin`: what moderators do, and making moderators, for whoever has the cookie."""

import csv
import sys
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from tictac.cli.common import run
from tictac.cli.links import ask, find_node, with_link_options
from tictac.cluster.admin import AdminRequest, send_request
from tictac.config.settings import Credentials
from tictac.moderation import inputs
from tictac.moderation.columns import COLUMNS, readable
from tictac.protocol.arguments import MAX_PAGE
from tictac.protocol.club.moderation import ListAction, Moderate, OtherAction, SanctionAction
from tictac.protocol.errors import ProtocolError
from tictac.protocol.listings import table_lines
from tictac.system.errors import OperatorError

app = typer.Typer(help="Moderate a club, with the cookie.")

Via = Annotated[
    str,
    typer.Option("--node", metavar="NODE", help="Whom to ask. By default, a node on this machine."),
]
Reason = Annotated[list[str] | None, typer.Argument(metavar="[REASON]", help="For the log.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, not a table.")]
Most = Annotated[int, typer.Option("--limit", metavar="N", min=0, help="List only the first N.")]


@app.callback(invoke_without_command=True)
def _root(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


def _add_action(action: SanctionAction | OtherAction, what: str, text: str, done: str) -> None:
    """Add a command that takes one argument and a reason, and prints the sentence `done`."""

    def command(
        credentials: Credentials,
        target: Annotated[str, typer.Argument(metavar=what)],
        reason: Reason = None,
        node: Via = "",
    ) -> None:
        _send(Moderate(action, target, " ".join(reason or ())), node, credentials)
        print(done.format(target))

    app.command(action, help=text)(with_link_options(command))


_add_action("grant", "NAME", "Make a member a moderator.", "{} is a moderator.")
_add_action("revoke", "NAME", "Make a moderator an ordinary member.", "{} is not a moderator.")
_add_action("ban", "NAME", "Close a player's connections, and keep them out.", "{} is banned.")
_add_action("unban", "NAME", "Lift a ban.", "{} is not banned.")
_add_action("mute", "NAME", "Stop a player's chat.", "{} is muted.")
_add_action("unmute", "NAME", "Let a player chat again.", "{} is not muted.")
_add_action("abort", "GAMEID", "End a match, with no winner or rating.", "Match {} is aborted.")


@app.command()
@with_link_options
def reset(
    credentials: Credentials,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    reason: Reason = None,
    node: Via = "",
) -> None:
    """Make a one-time link with which a member sets a new password."""
    it = _send(Moderate("reset", name, " ".join(reason or ())), node, credentials)
    until = readable("expires", it["expires"])
    print(f"Until {until}, {it['name']} can set a new password, once.")
    if it["link"].startswith("#"):
        print(f"In a browser, with this after the server's address:  /{it['link']}")
    else:
        print(f"In a browser:  {it['link']}")
    print(f"By telnet, with the password in place of NEW:  {it['command']}")


@app.command()
@with_link_options
def invite(
    credentials: Credentials,
    note: Annotated[list[str] | None, typer.Argument(metavar="[NOTE]", help="Whom for.")] = None,
    uses: Annotated[int, typer.Option(metavar="N", help="How many may register with it.")] = 1,
    days: Annotated[int, typer.Option(metavar="N", help="For how long it works.")] = 7,
    node: Via = "",
) -> None:
    """Make an invitation code, for --signup invite. Only the code goes to standard output."""
    it = _send(Moderate("invite", "", " ".join(note or ()), uses, days), node, credentials)
    print(it["code"], flush=True)
    people, until = "1 person" if uses == 1 else f"{uses} people", readable("at", it["expires"])
    lines = [
        f"Until {until}, {people} can register with this code. It can't be shown again.",
        *[f"In a browser:  {it['link']}"] * (not it["link"].startswith("#")),
        f"By telnet, after CON and a name:  REG 1 password=P invite={it['code']}",
    ]
    if it["signup"] != "invite":
        lines.append(f"It has no effect while the node has --signup {it['signup']}.")
    print(*lines, sep="\n", file=sys.stderr)


_add_action("withdraw", "CODE|ID", "Withdraw an invitation.", "The invitation is withdrawn.")
_add_action("close", "ID", "Close a report.", "Report {} is closed.")


@app.command()
@with_link_options
def reports(
    credentials: Credentials,
    closed: Annotated[bool, typer.Option("--closed", help="List those that are closed.")] = False,
    as_csv: AsCsv = False,
    limit: Most = 0,
    node: Via = "",
) -> None:
    """List the players' open reports, newest first."""
    order = Moderate("reports", "closed" if closed else "open")
    _print(order.action, _rows(order, limit, node, credentials), as_csv)


def _add_list(action: ListAction, text: str) -> None:
    def command(
        credentials: Credentials, as_csv: AsCsv = False, limit: Most = 0, node: Via = ""
    ) -> None:
        _print(action, _rows(Moderate(action), limit, node, credentials), as_csv)

    app.command(action, help=text)(with_link_options(command))


_add_list("members", "List the members.")
_add_list("sanctions", "List who is banned or muted.")
_add_list("invitations", "List the invitations that can still be used.")
_add_list("log", "List what moderators and the operator have done, newest first.")


def _send(order: Moderate, node: str, credentials: Credentials) -> dict[str, Any]:
    try:
        request = AdminRequest("moderate", order=inputs.checked(order))
    except ProtocolError as error:
        raise OperatorError(error.sentence) from None
    return ask(request, node, credentials).answer


def _rows(order: Moderate, most: int, node: str, credentials: Credentials) -> Iterator[list[str]]:
    """The cells of the first `most` rows, or of all for 0."""
    address, left = run(find_node(node, credentials)), most or sys.maxsize
    while left:
        request = AdminRequest("moderate", order=replace(order, limit=min(left, MAX_PAGE)))
        page = run(send_request(request, address, credentials)).answer
        for row in page[order.action]:
            yield [readable(column, row[column]) for column in COLUMNS[order.action]]
        left = left - len(page[order.action]) if "next" in page else 0
        order = replace(order, after=page.get("next", ""))


def _print(kind: str, found: Iterator[list[str]], as_csv: bool) -> None:
    rows = list(found)  # So that a failure leaves no half of a list.
    if as_csv:
        writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows([COLUMNS[kind], *(map(_not_a_formula, row) for row in rows)])
    elif rows:
        print(*(line.rstrip() for line in table_lines([list(COLUMNS[kind]), *rows])), sep="\n")
    else:
        print("There are none.")


def _not_a_formula(cell: str) -> str:
    """A spreadsheet runs a cell that starts with one of these signs, even a quoted one."""
    is_formula = unicodedata.normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
